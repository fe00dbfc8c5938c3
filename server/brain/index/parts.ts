import type { Problem } from '../../contract/calls/sources.ts';
import type { SearchEngine } from '../search/engine.ts';
import type { CacheDb } from '../catalog/cache-db.ts';
import type { Catalog } from '../catalog/catalog.ts';
import type { FolderMove, IndexedSource } from '../catalog/config.ts';
import type { Facets } from '../catalog/facets.ts';
import type { KnownFolders } from '../sync/known-folders.ts';
import type { Masks } from '../gate/masks.ts';
import type { Orders } from '../catalog/orders.ts';
import type { Scanner } from '../sync/scanner.ts';
import type { Updater } from '../sync/updater.ts';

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

/** What the pieces of the index worker share. */
export interface IndexParts {
  sources: ReadonlyMap<string, IndexedSource>;
  sql: CacheDb;
  catalog: Catalog;
  masks: Masks;
  orders: Orders;
  facets: Facets;
  engine: SearchEngine;
  folders: KnownFolders;
  updater: Updater;
  scanners: ReadonlyMap<string, Scanner>;
}
