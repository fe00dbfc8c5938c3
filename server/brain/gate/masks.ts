import { LRUCache } from 'lru-cache';
import { admits, type Fence } from '../../access/fence.ts';
import type { Mask } from '../search/engine.ts';
import type { CacheDb } from '../catalog/cache-db.ts';
import { atOrBelow, type FileRow, rangeBelow } from '../catalog/catalog.ts';
import type { IndexedSource } from '../catalog/config.ts';
import { slugOf } from '../formats/file-kind.ts';

const KEPT_MASKS = 48;

/** Quarantined pages are listed, but not searched. */
export type Purpose = 'list' | 'search';
type Marked = Pick<FileRow, 'id' | 'source' | 'path' | 'state'>;

export interface Masks {
  /** Shared between calls: copy it before changing it. */
  of(fence: Fence, purpose: Purpose): Mask;
  /** Brings one file up to date in every mask. */
  note(file: Marked): void;
  clear(): void;
}

export function isQuarantined(file: Marked, source: IndexedSource | undefined): boolean {
  return file.state === 'quarantined' && !source?.released.includes(slugOf(file.path));
}

export function createMasks(sql: CacheDb, sources: ReadonlyMap<string, IndexedSource>): Masks {
  const kept = new LRUCache<string, { fence: Fence; purpose: Purpose; mask: Mask }>({ max: KEPT_MASKS });

  const belongs = (file: Marked, fence: Fence, purpose: Purpose): boolean =>
    (file.state === 'page' || file.state === 'quarantined') &&
    (purpose === 'list' || !isQuarantined(file, sources.get(file.source))) &&
    admits(fence, file.source, file.path);

  function build(fence: Fence, purpose: Purpose): Mask {
    const mask = new Uint8Array(
      sql.get<{ size: number }>('SELECT ifnull(max(id), 0) + 1 AS size FROM files')?.size ?? 0,
    );
    const pagesIn = (source: string, folder: string): number[] =>
      sql.column(
        `SELECT id FROM files WHERE source = ?1 AND ${atOrBelow('folded')} AND (state = 'page' OR state = 'quarantined')`,
        source,
        folder,
        ...rangeBelow(folder),
      );
    for (const { source, allow, deny } of fence) {
      for (const folder of allow) for (const id of pagesIn(source, folder)) mask[id] = 1;
      for (const folder of deny) for (const id of pagesIn(source, folder)) mask[id] = 0;
    }
    for (const file of sql.all<Marked>(
      "SELECT id, source, path, state FROM files WHERE state = 'quarantined'",
    )) {
      mask[file.id] = Number(belongs(file, fence, purpose));
    }
    return mask;
  }

  return {
    of(fence, purpose) {
      const key = purpose + JSON.stringify(fence);
      const entry = kept.get(key) ?? { fence, purpose, mask: build(fence, purpose) };
      kept.set(key, entry);
      return entry.mask;
    },
    note(file) {
      for (const entry of kept.values()) {
        if (file.id >= entry.mask.length) {
          const longer = new Uint8Array(file.id + 1024);
          longer.set(entry.mask);
          entry.mask = longer;
        }
        entry.mask[file.id] = Number(belongs(file, entry.fence, entry.purpose));
      }
    },
    clear: () => kept.clear(),
  };
}
