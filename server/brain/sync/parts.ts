import type { Problem, WithheldFile } from '../../contract/calls/sources.ts';
import type { FileRow } from '../catalog/catalog.ts';
import type { FolderMove, IndexedSource, Place } from '../catalog/config.ts';
import type { CatalogParts } from '../catalog/parts.ts';
import type { KnownFolders } from './known-folders.ts';
import type { Loaded } from './load-file.ts';
import type { Scanner } from './scanner.ts';
import type { Updater } from './updater.ts';

export type FileMove = [source: string, fromPath: string, toPath: string];

/** What a file turned out to be, and what the catalog had for it. */
export interface Update extends Place {
  known: FileRow | undefined;
  loaded: Loaded;
}

/** Follows one write to the catalog. */
export interface Follower {
  /** Runs inside its transaction, after the rows are written. */
  written(): void;
  failed(): void;
}

/** The gate's part in every change to the catalog. */
export interface Screening {
  /** Whether the update takes the mark off a private page. */
  wouldUncover(update: Update): boolean;
  /** Asked while the catalog still has the old rows. */
  before(source: string, updates: Update[], moves: FileMove[]): Follower;
  /** Learns of the hidden files that only the former index knew, before a scan meets them under new names. */
  recallHidden(source: IndexedSource): void;
  /** Follows the dropping of a removed source's rows. */
  purged: Follower;
  /** Tells the owner what has newly been withheld. */
  announce(): void;
}

/** What the index worker tells the main thread. */
export interface IndexHost {
  /** Resolves once the folder is hidden at its new place, and that is saved. */
  hide(move: FolderMove): Promise<void>;
  filesMoved(moves: FileMove[]): void;
  problemsFound(problems: Problem[]): void;
  withheldFound(files: WithheldFile[]): void;
  statusChanged(): void;
  damaged(): void;
}

export interface SyncParts extends CatalogParts {
  folders: KnownFolders;
  updater: Updater;
  scanners: ReadonlyMap<string, Scanner>;
}
