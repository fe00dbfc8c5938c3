/** One byte for each page id: 1 where the caller may find the page. */
export type Mask = Uint8Array;

/** Awaited between the steps of long work, so that other calls get their turn. */
export type Pause = () => Promise<void> | undefined;

export interface Scored {
  id: number;
  score: number;
}

export interface Neighbour {
  id: number;
  title: string;
  /** The page links to it, and is not just linked from it. */
  cited: boolean;
}

export interface PageWords {
  title: string;
  frontmatter: string;
  body: string;
}

/** What ranking asks of the catalog. Ids are the catalog's small integers. */
export interface Catalog {
  /** Pages whose title, alias or file name equals one of these phrases, whatever the letter case. */
  named(phrases: string[], mask: Mask): { id: number; phrase: string }[];
  /** Pages that link to this one, or that it links to. */
  neighbours(id: number, mask: Mask): Neighbour[];
  /** Templates rank last. */
  isTemplate(id: number): boolean;
  /** The visible text as it was indexed, or null while the file is gone or has other text. */
  page(id: number): PageWords | null;
}
