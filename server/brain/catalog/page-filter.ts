export interface PageFilter {
  source?: string | undefined;
  folder?: string | undefined;
  types?: string[] | undefined;
  tag?: string | undefined;
  /** The page's date, else its update time, as YYYY-MM-DD; both ends count. */
  since?: string | undefined;
  until?: string | undefined;
  updatedAfter?: number | undefined;
  openTasks?: boolean | undefined;
  /** Without `value`, any page that has the key. */
  property?: { key: string; value?: string | undefined } | undefined;
}

export interface Slice {
  offset: number;
  limit: number;
}
