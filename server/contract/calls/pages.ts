import { z } from 'zod';
import { takes } from '../call.ts';
import type { Failure } from '../errors.ts';
import { type Account, type FolderRule, Grant } from '../grant.ts';

export interface PreviewHit {
  source: string;
  slug: string;
  title: string;
  snippet: string;
}

export interface CitedPage {
  source: string;
  slug: string;
  title: string;
  properties: Record<string, unknown>;
  /** Without its frontmatter, unless that is invalid. */
  text: string;
  form: 'markdown' | 'text' | 'image';
  /** The absolute path, for the owner's editor. */
  file: string;
}

export interface EditorLink {
  editor: 'Obsidian' | 'Logseq';
  url: string;
}

export type Verb = 'add' | 'edit' | 'move' | 'delete';

/** What calls with a grant can do at this moment. */
export interface Abilities {
  /** Why every call is refused for now. The rest holds once that is over. */
  stopped: Failure | null;
  /** Without `whoami`, which every connection has. */
  tools: string[];
  reads: FolderRule[];
  /** How many pages it can read. */
  pages: number;
  writes:
    | { kind: 'inbox'; folders: FolderRule[]; dailyNote: boolean }
    | { kind: 'pages'; folders: FolderRule[]; verbs: Verb[] };
  /** Whether a write beyond that waits for the owner. */
  asks: boolean;
  /** What it may do without asking all the same: update tasks, and create and edit pages in these folders. */
  unasked: { tasks: boolean; folders: FolderRule[] };
  accounts: Account[];
}

/** A grant, saved or not, and the connection that would hold it. With none, a new app would. */
const Trial = z.object({ grant: Grant, connectionId: z.string().optional() });
export type Trial = z.infer<typeof Trial>;

export const pageCalls = {
  'pages.abilities': takes(Trial).gives<Abilities>(),
  /** What the `search` tool would give. Empty when that call would be refused. */
  'pages.preview': takes(Trial.extend({ query: z.string() })).gives<PreviewHit[]>(),
  /** The page behind a citation link, `/p/REF`. */
  'pages.cited': takes(z.object({ ref: z.string() })).gives<CitedPage>(),
  /** Each of that page's link targets that leads to a file, with the file's ref. */
  'cited.links': takes(z.object({ ref: z.string(), targets: z.array(z.string()).max(2000) })).gives<
    [target: string, ref: string][]
  >(),
  /** An image by its ref, as a `data:` URL. */
  'cited.image': takes(z.object({ ref: z.string() })).gives<string>(),
} as const;
