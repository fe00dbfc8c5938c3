import { z } from 'zod';
import { takes } from '../call.ts';
import { FolderPath, SourceId } from '../grant.ts';

export const SourceSettings = z.object({
  inboxFolder: FolderPath,
  dailyFolder: FolderPath,
  /** A Moment.js pattern, as Obsidian stores it. */
  dailyFormat: z.string().min(1).max(100),
  templateFolder: FolderPath.nullable(),
  /** Never shared with any client. */
  hiddenFolders: z.array(FolderPath),
  /** The further formats that it shares, by name. `all` stands for every one. */
  formats: z.array(z.string()),
});
export type SourceSettings = z.infer<typeof SourceSettings>;

export interface Source extends SourceSettings {
  id: string;
  /** The folder's own name. */
  name: string;
  folder: string;
  kind: 'obsidian' | 'logseq' | 'markdown';
  /** False while the folder cannot be found, as when its drive is unplugged. */
  available: boolean;
  pages: number;
  privatePages: number;
  quarantinedPages: number;
  /** Quarantined pages among them. */
  withheldFiles: number;
}

export interface Problem {
  source: string;
  path: string;
  reason: string;
}

export interface FolderCount {
  path: string;
  /** Pages in the folder and all below it. */
  pages: number;
  hasFolders: boolean;
}

export interface FormatCount {
  name: string;
  label: string;
  files: number;
}

export interface Progress {
  done: number;
  total: number;
}

export type SemanticState =
  | { status: 'off' }
  | ({ status: 'downloading' | 'embedding' | 'waiting_for_power' } & Progress)
  | { status: 'ready' }
  | { status: 'failed'; message: string; remedy: string };

export interface IndexStatus {
  /** Private and quarantined pages too. */
  pages: number;
  indexing: boolean;
  progress: Progress | null;
  problems: Problem[];
  semantic: SemanticState;
}

export interface PrivatePage {
  source: string;
  slug: string;
  title: string;
}

/** A file that may be private, and waits for the owner's decision. */
export interface WithheldFile {
  source: string;
  path: string;
  reason: string;
  /** The folder above it that the reason is about, if it is about one. */
  folder?: string;
}

const OfSource = z.object({ id: SourceId });

export const sourceCalls = {
  'sources.list': takes(z.void()).gives<Source[]>(),
  /** `create` makes the folder, with a welcome page. Without an id the first is `default`. */
  'sources.add': takes(
    z.object({
      id: SourceId.optional(),
      folder: z.string().min(1),
      create: z.boolean().optional(),
      hiddenFolders: z.array(FolderPath).optional(),
    }),
  ).gives<Source>(),
  'sources.update': takes(SourceSettings.partial().extend(OfSource.shape)).gives<Source>(),
  'sources.remove': takes(OfSource).gives(),
  /** Answers when every change made so far has been indexed. */
  'sources.indexed': takes(z.void()).gives(),
  'sources.rescan': takes(z.void()).gives(),
  /** Every further format, shared or not. */
  'sources.formats': takes(OfSource).gives<FormatCount[]>(),
  /** The folders directly inside `parent`. */
  'sources.folders': takes(OfSource.extend({ parent: FolderPath })).gives<FolderCount[]>(),
  'sources.private': takes(OfSource).gives<PrivatePage[]>(),
  'sources.withheld': takes(OfSource).gives<WithheldFile[]>(),
  /** Shares a withheld file, or those in a folder, and gives their paths. */
  'sources.release': takes(OfSource.extend({ path: FolderPath })).gives<string[]>(),
  /** Obsidian vaults on this computer, and where a new brain would go. */
  'sources.suggest': takes(z.void()).gives<{
    vaults: { name: string; folder: string }[];
    newFolder: string;
  }>(),
} as const;
