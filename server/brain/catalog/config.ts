import type { DailyNaming } from '../daily-note.ts';
import type { SearchEngine } from '../search/engine.ts';

export interface IndexedSource {
  id: string;
  folder: string;
  /** In a Logseq graph, a tag is also a link. */
  logseq: boolean;
  /** The further formats that it shares. */
  formats: readonly string[];
  templateFolder: string | null;
  daily: DailyNaming;
  released: readonly { slug: string; cause: string }[];
  /** Every folder that is hidden from anyone. */
  hidden: string[];
  /** Those of them that are hidden from everyone. */
  neverShared: string[];
}

export interface IndexStart {
  home: string;
  /** The last worker met a damaged database. */
  afterDamage: boolean;
}

/** All that the index worker knows of the owner's settings. */
export interface IndexConfig {
  sources: IndexedSource[];
  semantic: Parameters<SearchEngine['configure']>[0];
}

/** A file or folder in a source. */
export interface Place {
  source: string;
  path: string;
}

export interface FolderMove {
  from: Place;
  to: Place;
}
