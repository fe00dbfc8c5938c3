import type { Problem } from '../../contract/calls/sources.ts';
import type { FolderMove } from '../catalog/config.ts';
import type { CatalogParts } from '../catalog/parts.ts';
import type { KnownFolders } from './known-folders.ts';
import type { Scanner } from './scanner.ts';
import type { Updater } from './updater.ts';

export type FileMove = [source: string, fromPath: string, toPath: string];

/** What the index worker tells the main thread. */
export interface IndexHost {
  /** Resolves once the folder is hidden at its new place, and that is saved. */
  hide(move: FolderMove): Promise<void>;
  filesMoved(moves: FileMove[]): void;
  problemsFound(problems: Problem[]): void;
  statusChanged(): void;
  damaged(): void;
}

export interface SyncParts extends CatalogParts {
  folders: KnownFolders;
  updater: Updater;
  scanners: ReadonlyMap<string, Scanner>;
}
