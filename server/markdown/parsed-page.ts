import type { BlockRef } from './block-refs.ts';
import type { FoundSecret } from './secrets/mask.ts';
import type { Task } from './tasks.ts';

/** Offsets into a string, in UTF-16 code units; `end` is exclusive. */
export interface Range {
  start: number;
  end: number;
}

/** The range covers the heading's own line. */
export interface Heading extends Range {
  level: number;
  text: string;
  /** Where its section ends, if it stands in a list item. */
  scopeEnd?: number;
}

/** The range covers the target alone, so that a rewrite keeps alias, anchor and `!`. */
export interface Link extends Range {
  /** `property` is a plain name under one of GBrain's keys, such as `company: Acme`. `tag` is Logseq's. */
  syntax: 'wiki' | 'markdown' | 'property' | 'tag';
  /** Decoded, without anchor or alias. Links to other sites are left out. */
  target: string;
  embed: boolean;
  /** The frontmatter key that holds it, else `mentions`. */
  type: string;
}

/** A world-visible row of GBrain's facts table. */
export interface Fact {
  number: number;
  claim: string;
  kind: string;
  confidence: number | null;
  validFrom: string | null;
  validUntil: string | null;
  provenance: string;
  context: string;
  retired: boolean;
}

export interface TimelineEntry {
  date: string;
  summary: string;
  detail: string;
  source: string;
}

/** A page as a client may know it: every field but `private` and `secrets` comes from the visible text. */
export interface ParsedPage {
  /** The file's text less private rows and takes, with its secrets masked. Every range points into this. */
  text: string;
  /** Where the text after the frontmatter begins. */
  bodyStart: number;
  private: boolean;
  /** Why it is scraper junk, or null. */
  quarantine: string | null;
  /** What the owner should mend, though the page can be read. */
  problem: string | null;
  title: string;
  type: string;
  aliases: string[];
  tags: string[];
  /** YYYY-MM-DD, from the frontmatter or the file's name. */
  date: string | null;
  properties: Record<string, unknown>;
  /** As queries see them: with the body's inline fields, and with numbers and lists read from their text. */
  typedProperties: Record<string, unknown>;
  headings: Heading[];
  links: Link[];
  facts: Fact[];
  timeline: TimelineEntry[];
  tasks: Task[];
  /** The `((uuid))` of each Logseq block that has one. */
  blockNames: string[];
  blockRefs: BlockRef[];
  /** For the owner alone. */
  secrets: FoundSecret[];
}
