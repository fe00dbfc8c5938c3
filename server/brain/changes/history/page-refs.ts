import { createHmac } from 'node:crypto';
import type { Database } from '../../../platform/sqlite.ts';
import type { PageKey } from '../../../contract/calls/activity.ts';
import { slugOf } from '../../formats/slug.ts';
import type { Place } from '../../catalog/config.ts';

/**
 * A ref names one page for as long as it lives, wherever it moves. It is a keyed hash of where the page
 * was first seen, so it reveals nothing, and comes out the same again if its row was never saved.
 */
export interface PageRefs {
  refOf(file: Place): string;
  /** Undefined for a page whose ref was never kept. */
  keptRefOf(file: Place): string | undefined;
  /** Lets `locate` find the ref. */
  keep(ref: string, file: Place): void;
  /** Undefined for a ref that was never kept; null for a page that is gone for good. */
  locate(ref: string): Place | null | undefined;
  /** Where the page that an id names is now. */
  pageOf(id: { ref: string; atFirst?: PageKey }): PageKey | null;
  /** Puts the page at `path`, in place of any that was there. */
  place(ref: string, source: string, path: string | null): void;
  /** Does nothing when the ref has moved already. */
  follow(source: string, from: string, to: string): void;
}

const REF_CHARS = 16;

export function pageRefs(db: Database, key: string): PageRefs {
  const byPath = db.prepare('SELECT ref FROM page_refs WHERE source = ? AND path = ?');
  const byRef = db.prepare('SELECT source, path FROM page_refs WHERE ref = ?');
  const insert = db.prepare('INSERT OR IGNORE INTO page_refs VALUES (?, ?, ?)');
  const vacate = db.prepare('UPDATE page_refs SET path = NULL WHERE source = ? AND path = ?');
  const replace = db.prepare('REPLACE INTO page_refs VALUES (?, ?, ?)');

  function place(ref: string, source: string, path: string | null): void {
    vacate.run(source, path);
    replace.run(ref, source, path);
  }

  function locate(ref: string): Place | null | undefined {
    const row = byRef.get(ref);
    return row && (row.path === null ? null : { source: row.source, path: row.path });
  }

  const keptRefOf = ({ source, path }: Place): string | undefined => byPath.get(source, path)?.ref;

  return {
    keptRefOf,
    refOf({ source, path }) {
      const kept = keptRefOf({ source, path });
      if (kept) return kept;
      // Earlier pages at this path took their refs with them.
      for (let generation = 0; ; generation++) {
        const hash = createHmac('sha256', key).update(JSON.stringify([source, path, generation]));
        const ref = hash.digest('base64url').slice(0, REF_CHARS);
        if (!byRef.get(ref)) return ref;
      }
    },
    keep(ref, { source, path }) {
      if (!byRef.get(ref)) insert.run(ref, source, path);
    },
    locate,
    pageOf({ ref, atFirst }) {
      const file = locate(ref);
      if (file === undefined) return atFirst ?? null;
      return file && { source: file.source, slug: slugOf(file.path) };
    },
    place,
    follow(source, from, to) {
      const kept = byPath.get(source, from);
      if (kept) place(kept.ref, source, to);
    },
  };
}
