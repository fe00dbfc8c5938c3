import type { Fence } from '../../access/fence.ts';
import type { PageKey } from '../../contract/calls/activity.ts';
import type { Fact, Heading, TimelineEntry } from '../../markdown/parsed-page.ts';

export interface PageSummary extends PageKey {
  /** From the source's folder, with forward slashes and the extension, as the disk spells it. */
  path: string;
  title: string;
  type: string;
  tags: string[];
  date: string | null;
  updatedAt: number;
}

export interface Page extends PageSummary {
  /** The visible text, as the disk holds it now. For a PDF, its extracted text. */
  text: string;
  /** `revisionOf` the visible text, so that it says nothing of hidden rows. */
  revision: string;
  format: 'markdown' | 'pdf';
  quarantined: boolean;
  aliases: string[];
  properties: Record<string, unknown>;
  headings: Heading[];
  facts: Fact[];
  timeline: TimelineEntry[];
}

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

export interface Hit extends PageSummary {
  score: number;
  snippet: string;
}

export interface LinkRow {
  from: PageSummary;
  to: PageSummary;
  type: string;
  context: string;
}

export interface FactRow extends Fact {
  page: PageSummary;
}

export interface Counted {
  name: string;
  pages: number;
}

export interface Overview {
  sources: { source: string; pages: number; folders: Counted[] }[];
  tags: Counted[];
  types: Counted[];
  properties: Counted[];
}

/** A link as it is written in one file, and the page that it leads to. */
export interface WrittenLink {
  path: string;
  target: string;
  leadsTo: string;
}

/**
 * What the index worker answers. A call that takes a fence answers as if private pages, and pages
 * outside the fence, did not exist; it applies the fence before any limit.
 */
export interface PageIndex {
  /** By exact slug, else by GBrain's simplified one; several when ambiguous. It consults the disk. */
  read(fence: Fence, slug: string, source?: string): Promise<Page[]>;
  /** By title, alias or file name. */
  named(fence: Fence, name: string): Promise<PageSummary[]>;
  search(
    fence: Fence,
    query: string,
    filter: PageFilter,
    slice: Slice,
    snippetChars?: number,
  ): Promise<Hit[]>;
  list(
    fence: Fence,
    filter: PageFilter,
    sort: 'updated_desc' | 'updated_asc' | 'created_desc' | 'slug',
    slice: Slice,
  ): Promise<PageSummary[]>;
  overview(fence: Fence, filter: Pick<PageFilter, 'source' | 'folder'>): Promise<Overview>;
  count(fence: Fence): Promise<{ source: string; pages: number }[]>;
  links(fence: Fence, page: PageKey, direction: 'out' | 'in', slice: Slice): Promise<LinkRow[]>;
  /** Newest first. With `words`, only facts whose claim holds one of them, best first. */
  facts(
    fence: Fence,
    filter: { words?: string | undefined; since?: string | undefined; includeRetired?: boolean | undefined },
    slice: Slice,
  ): Promise<FactRow[]>;
  /** The image or PDF that a path or bare name leads to, if the fence admits it and no hidden page embeds it. */
  attachment(fence: Fence, name: string, source?: string): Promise<{ source: string; path: string } | null>;

  /** The images and PDFs that `attachment` would give, by path; with `page`, only those that it links or embeds. */
  attachments(
    fence: Fence,
    filter: { source?: string | undefined; page?: PageKey | undefined },
    slice: Slice,
  ): Promise<{ source: string; path: string }[]>;
  /**
   * Whether the fence admits a path, which need not exist yet, both as it is spelled and where it
   * leads on the disk. It says nothing of privacy. Throws `source_unavailable`.
   */
  reaches(fence: Fence, source: string, path: string): Promise<boolean>;

  /** Unfenced, for moves: every link to and from the file, hidden pages' too. */
  linksTouching(source: string, path: string): Promise<WrittenLink[]>;
  /** Unfenced, for moves: the file that each target would lead to from `fromPath`. */
  resolve(source: string, fromPath: string, targets: string[]): Promise<(string | null)[]>;
  /** Brings these files, present or gone, up to date. The next search finds them. */
  refresh(source: string, paths: string[]): Promise<void>;
}
