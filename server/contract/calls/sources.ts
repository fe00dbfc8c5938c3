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
  /** Whether a citation's public page may name its note, in a link to Obsidian or Logseq. */
  opensInEditor: z.boolean(),
});
export type SourceSettings = z.infer<typeof SourceSettings>;

/** Where new pages go. */
export type Places = Omit<SourceSettings, 'hiddenFolders' | 'formats' | 'opensInEditor'>;

export interface SettingsPreview {
  inboxFolder: string;
  /** The path of today's note. */
  dailyNote: string;
  /** A sentence for each setting that cannot work. */
  faults: string[];
}

export interface Source extends SourceSettings {
  id: string;
  /** The folder's own name, and where it lies if another source's folder has that name too. */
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
  /** Files that are shared with their secrets masked. */
  maskedFiles: number;
}

export interface AddedSource extends Source {
  /** Its notes were a source before, and the settings from then are back. */
  restored: boolean;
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
  /** Set when it cannot be listed, so that its count says nothing. */
  unreadable?: true;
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
  /** Set when the file is shared, and only these are kept back. */
  secrets?: MaskedSecret[];
}

export interface MaskedSecret {
  kind: string;
  line: number;
  /** What stands before it on its line. */
  lead: string;
}

const OfSource = z.object({ id: SourceId });

/** A folder of a source, as it was typed: from the source's top or in full, in quotes or with `~`. */
const TypedFolder = z.string().max(1024);
const TypedPlaces = z
  .object({
    inboxFolder: TypedFolder,
    dailyFolder: TypedFolder,
    dailyFormat: SourceSettings.shape.dailyFormat,
    templateFolder: TypedFolder.nullable(),
  })
  .partial();

export const sourceCalls = {
  'sources.list': takes(z.void()).gives<Source[]>(),
  /** `create` makes the folder, with a welcome page. Without an id the first is `default`. */
  'sources.add': takes(
    z.object({
      id: SourceId.optional(),
      folder: z.string().min(1),
      create: z.boolean().optional(),
      hiddenFolders: z.array(TypedFolder).optional(),
    }),
  ).gives<AddedSource>(),
  /** Points a source at the folder where its notes now are. */
  'sources.move': takes(OfSource.extend({ folder: z.string().min(1) })).gives<Source>(),
  'sources.update': takes(
    SourceSettings.partial().extend({
      ...TypedPlaces.shape,
      id: SourceId,
      hiddenFolders: z.array(TypedFolder).optional(),
    }),
  ).gives<Source>(),
  /** What `sources.update` would make of these settings. */
  'sources.preview': takes(TypedPlaces.extend(OfSource.shape)).gives<SettingsPreview>(),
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
  /** The slugs of the files that were released, and the folders, which end in a slash. */
  'sources.released': takes(OfSource).gives<string[]>(),
  /** Takes back what was released of a file, or in a folder, and gives those names. */
  'sources.withhold': takes(OfSource.extend({ path: FolderPath })).gives<string[]>(),
  /** Obsidian vaults on this computer, and where a new brain would go. */
  'sources.suggest': takes(z.void()).gives<{
    vaults: { name: string; folder: string }[];
    newFolder: string;
  }>(),
} as const;
