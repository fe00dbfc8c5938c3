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
  baseBlocks?: boolean | undefined;
}

export interface Slice {
  offset: number;
  limit: number;
}
