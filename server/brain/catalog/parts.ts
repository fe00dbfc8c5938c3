import type { CacheDb } from './cache-db.ts';
import type { Catalog } from './catalog.ts';
import type { IndexedSource } from './config.ts';
import type { Facets } from './facets.ts';
import type { Orders } from './orders.ts';
import type { Resolutions } from './resolutions.ts';

/** What the index knows of the files. Each layer above adds its own parts. */
export interface CatalogParts {
  sources: ReadonlyMap<string, IndexedSource>;
  sql: CacheDb;
  /** What releases name a secret by. See `secrets.ts`. */
  secretKey: string;
  catalog: Catalog;
  orders: Orders;
  facets: Facets;
  resolutions: Resolutions;
}
