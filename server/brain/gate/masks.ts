import { LRUCache } from 'lru-cache';
import { admits, type Fence } from '../../access/fence.ts';
import type { FileRow } from '../catalog/catalog.ts';
import { IS_JUDGED } from '../catalog/tables.ts';
import type { Mask } from '../search/engine.ts';
import type { Evidence } from './parts.ts';
import { idsWithin } from './places.ts';
import { isOfSharedFormat, isOpen, isQuarantined } from './verdict.ts';

const KEPT_MASKS = 48;

/** Quarantined pages are listed, but not searched. `place` is every page inside the fence, withheld or not. */
export type Purpose = 'list' | 'search' | 'place';

/** The verdict on every page at once, for each fence that was lately used. */
export interface Masks {
  /** Shared between calls: copy it before changing it. */
  of(fence: Fence, purpose: Purpose): Mask;
  /** Brings one file up to date in every mask. */
  note(file: FileRow): void;
  remove(id: number): void;
  clear(): void;
}

const IS_READABLE = "state = 'page' OR state = 'quarantined'";

export function createMasks(evidence: Evidence): Masks {
  const { sql, catalog, scanners, ties } = evidence;
  const kept = new LRUCache<string, { fence: Fence; purpose: Purpose; mask: Mask }>({ max: KEPT_MASKS });

  function belongs(file: FileRow, fence: Fence, purpose: Purpose): boolean {
    if (file.state !== 'page' && file.state !== 'quarantined') return false;
    if (purpose === 'place') return isOfSharedFormat(evidence, file) && admits(fence, file.source, file.path);
    return (purpose === 'list' || !isQuarantined(evidence, file)) && isOpen(evidence, file, fence);
  }

  const pagesAt = (source: string, path: string): number[] =>
    idsWithin(evidence, { source, path }, IS_READABLE);

  /** The fence alone settles nearly every page, and the rest are judged one by one. */
  function build(fence: Fence, purpose: Purpose): Mask {
    const size = sql.get<{ size: number }>('SELECT ifnull(max(id), 0) + 1 AS size FROM files')?.size ?? 0;
    const mask = new Uint8Array(size);
    for (const { source, allow, deny } of fence) {
      for (const folder of allow) for (const id of pagesAt(source, folder)) mask[id] = 1;
      for (const folder of deny) for (const id of pagesAt(source, folder)) mask[id] = 0;
    }
    const judged = [
      ...sql.column<number>(`SELECT id FROM files INDEXED BY files_judged WHERE ${IS_JUDGED}`),
      ...ties.all().flatMap(({ source, path }) => pagesAt(source, path)),
    ];
    for (const file of catalog.byIds(judged.filter((id) => mask[id]))) {
      mask[file.id] = Number(belongs(file, fence, purpose));
    }
    return mask;
  }

  return {
    of(fence, purpose) {
      // Attachments join a mask when their source has been read to its end.
      const caughtUp =
        purpose === 'place' ? [] : fence.map(({ source }) => scanners.get(source)?.hasCaughtUp());
      const key = JSON.stringify([purpose, fence, caughtUp]);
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
    remove(id) {
      for (const { mask } of kept.values()) mask[id] = 0;
    },
    clear: () => kept.clear(),
  };
}
