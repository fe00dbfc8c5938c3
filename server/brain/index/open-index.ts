import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { foldPath } from '../../access/fence.ts';
import { openSearchEngine } from '../search/engine.ts';
import { catalogWriter } from '../catalog/catalog-writer.ts';
import { createCatalog, rangeBelow } from '../catalog/catalog.ts';
import type { IndexConfig, IndexedSource, IndexStart } from '../catalog/config.ts';
import { statOf } from '../sync/disk.ts';
import { createFacets } from '../catalog/facets.ts';
import { openKnownFolders } from '../sync/known-folders.ts';
import type { Fingerprint } from '../sync/lookalikes.ts';
import { createMasks } from '../gate/masks.ts';
import { createOrders } from '../catalog/orders.ts';
import { createResolutions } from '../catalog/resolutions.ts';
import type { IndexParts } from '../queries/parts.ts';
import type { IndexHost } from '../sync/parts.ts';
import { foldersAbove } from '../paths.ts';
import { rankingCatalog } from '../queries/ranking-catalog.ts';
import { type Scanner, startScanner } from '../sync/scanner.ts';
import { openIndexDb } from '../catalog/tables.ts';
import { createUpdater } from '../sync/updater.ts';

export interface OpenIndex {
  parts: IndexParts;
  /** Takes effect at once, and resolves when the hidden folders are known well enough to follow. */
  configure: (config: IndexConfig) => Promise<void>;
  close: () => Promise<void>;
}

export function openIndex(start: IndexStart, host: IndexHost): OpenIndex {
  const sources = new Map<string, IndexedSource>();
  const scanners = new Map<string, Scanner>();
  const closing = new AbortController();
  const leaving = new Set<Promise<unknown>>();

  const sql = openIndexDb(join(start.home, 'index.db'));
  const catalog = createCatalog(sql);
  const masks = createMasks(sql, sources);
  const orders = createOrders(sql);
  const facets = createFacets(sql);
  const resolutions = createResolutions(catalog);
  const engine = openSearchEngine({
    db: sql.db,
    catalog: rankingCatalog({ sql, catalog, sources }),
    onSemanticChange: () => host.statusChanged(),
  });
  const folders = openKnownFolders(start, sources, (move) => host.hide(move));
  const write = catalogWriter({ sql, catalog, engine, masks, orders, facets, resolutions });
  const updater = createUpdater({ sources, sql, catalog, folders, write, host, closing: closing.signal });
  const parts: IndexParts = {
    sources,
    sql,
    catalog,
    masks,
    orders,
    facets,
    resolutions,
    engine,
    folders,
    updater,
    scanners,
  };

  function drop(id: string): void {
    // What a purge that is cut short leaves behind is purged at the next start.
    const gone = Promise.allSettled([scanners.get(id)?.stop(), updater.purge(id)]);
    leaving.add(gone);
    void gone.then(() => leaving.delete(gone));
    scanners.delete(id);
  }

  async function learnHidden(source: IndexedSource, hidden: string): Promise<void> {
    const select = 'SELECT path, size, digest FROM files WHERE source = ? AND folded >= ? AND folded < ?';
    const files = sql.all<Fingerprint>(select, source.id, ...rangeBelow(foldPath(hidden)));
    // The catalog may still hold the files of another folder that had this name.
    folders.noteFiles(
      source,
      files.filter(({ path }) => statOf(source.folder, path)),
    );
    await folders.meet(source, [...foldersAbove(hidden), hidden]);
  }

  return {
    parts,
    async configure(config) {
      const before = new Map(sources);
      sources.clear();
      for (const source of config.sources) sources.set(source.id, source);
      const stored =
        before.size > 0 ? [...before.keys()] : sql.column<string>('SELECT DISTINCT source FROM files');
      for (const id of stored) if (!sources.has(id)) drop(id);
      folders.forgetRemovedSources();

      for (const source of config.sources) {
        if (!isDeepStrictEqual(source.released, before.get(source.id)?.released)) masks.clear();
        if (!scanners.has(source.id)) scanners.set(source.id, startScanner(source, { ...parts, host }));
      }
      engine.configure(config.semantic);

      for (const source of config.sources) {
        const known = before.get(source.id)?.hidden ?? [];
        for (const hidden of source.hidden)
          if (hidden !== '' && !known.includes(hidden)) await learnHidden(source, hidden);
      }
    },
    async close() {
      closing.abort();
      const stopped = [...scanners.values()].map((scanner) => scanner.stop());
      await Promise.all([updater.close(), ...stopped, ...leaving]);
      await engine.close();
      folders.close();
      sql.db.close();
    },
  };
}
