import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { openSearchEngine } from '../search/engine.ts';
import { catalogWriter } from '../sync/catalog-writer.ts';
import { createCatalog } from '../catalog/catalog.ts';
import type { IndexConfig, IndexedSource, IndexStart } from '../catalog/config.ts';
import { redate } from '../catalog/daily-dates.ts';
import { createFacets } from '../catalog/facets.ts';
import { openFoldersDb, openKnownFolders } from '../sync/known-folders.ts';
import { openGate } from '../gate/gate.ts';
import { createOrders } from '../catalog/orders.ts';
import { createResolutions } from '../catalog/resolutions.ts';
import type { IndexParts } from '../queries/parts.ts';
import type { IndexHost } from '../sync/parts.ts';
import { foldersAbove } from '../paths.ts';
import { rankingCatalog } from '../queries/ranking-catalog.ts';
import { type Scanner, startScanner } from '../sync/scanner.ts';
import { secretKeyIn } from '../catalog/secrets.ts';
import { openIndexDb } from '../catalog/tables.ts';
import { createUpdater } from '../sync/updater.ts';
import { hasLongWork } from '../sync/walk.ts';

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
  const foldersDb = openFoldersDb(start);
  const catalogParts = {
    sources,
    secretKey: secretKeyIn(foldersDb),
    sql,
    catalog,
    orders: createOrders(sql),
    facets: createFacets(sql),
    resolutions: createResolutions(catalog),
  };
  const gate = openGate({ ...catalogParts, scanners }, foldersDb, host);
  const { masks, screening } = gate;
  const engine = openSearchEngine({
    db: sql.db,
    catalog: rankingCatalog(catalogParts),
    onSemanticChange: () => host.statusChanged(),
    isBusy: hasLongWork,
  });
  const folders = openKnownFolders(foldersDb, sources, {
    hide: (move) => host.hide(move),
    moved: screening.folderMoved,
  });
  const write = catalogWriter(catalogParts, engine);
  const updater = createUpdater({
    ...catalogParts,
    folders,
    scanners,
    engine,
    write,
    screening,
    host,
    closing: closing.signal,
  });
  const parts: IndexParts = { ...gate, engine, folders, updater };

  function drop(id: string): void {
    // What a purge that is cut short leaves behind is purged at the next start.
    const gone = Promise.allSettled([scanners.get(id)?.stop(), updater.purge(id)]);
    leaving.add(gone);
    void gone.then(() => leaving.delete(gone));
    scanners.delete(id);
  }

  /** The catalog and the known folders stay, so a hidden folder that was renamed on the way is recognised. */
  function followFolder(id: string): void {
    // What the old scanner was still reading may overwrite what the new one finds.
    const stopped = Promise.allSettled([scanners.get(id)?.stop()]).then(() => scanners.get(id)?.rescan());
    leaving.add(stopped);
    void stopped.then(() => leaving.delete(stopped));
    scanners.delete(id);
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
        if (!isDeepStrictEqual(source, before.get(source.id))) masks.clear();
        redate(catalogParts, source);
        if (!isDeepStrictEqual(source.formats, before.get(source.id)?.formats))
          scanners.get(source.id)?.rescan();
        if (scanners.has(source.id) && source.folder !== before.get(source.id)?.folder)
          followFolder(source.id);
        if (!scanners.has(source.id))
          scanners.set(source.id, startScanner(source, { ...parts, screening, host }));
      }
      engine.configure(config.semantic);

      for (const source of config.sources) {
        const known = before.get(source.id)?.hidden ?? [];
        const added = source.hidden.filter((path) => path !== '' && !known.includes(path));
        await folders.meet(
          source,
          added.flatMap((path) => [...foldersAbove(path), path]),
        );
        await screening.learnHidden(source);
        await updater.remask(source);
      }
    },
    async close() {
      closing.abort();
      const stopped = [...scanners.values()].map((scanner) => scanner.stop());
      await Promise.all([updater.close(), ...stopped, ...leaving]);
      await engine.close();
      foldersDb.db.close();
      sql.db.close();
    },
  };
}
