import { foldPath, isWithin } from '../../access/fence.ts';
import { KB } from '../../contract/limits.ts';
import type { CacheDb } from '../catalog/cache-db.ts';
import { rangeBelow } from '../catalog/catalog.ts';
import type { IndexedSource, Place } from '../catalog/config.ts';
import { bytesIfStill, headOf, statOf } from './disk.ts';
import { walk } from './walk.ts';

const NAMESAKES = `SELECT value ->> 0 AS path, size, digest
  FROM json_each(?) CROSS JOIN hidden_files ON source = ? AND folded = value ->> 1`;

/**
 * A copy arrives in blocks of at least this size. Comparing just the bytes that have come would let a client
 * that writes guesses spell out a hidden page one letter at a time.
 */
const BLOCK_BYTES = 4 * KB;

export interface Fingerprint {
  path: string;
  size: number;
  /** Null for a file whose bytes are not read. */
  digest: string | null;
}

/** Sync programs, git and moves between drives make a new folder and fill it with the same files. */
export interface Lookalikes {
  /** The hidden folders that this one seems to be a copy of, and whether it may yet become one as it fills. */
  of(source: IndexedSource, folder: string): Promise<{ originals: Place[]; isFilling: boolean }>;
  /** Remembers those that lie in a hidden folder, to know a copy of the folder by. */
  noteFiles: (source: IndexedSource, files: Fingerprint[]) => void;
  forgetFilesIn(folder: Place): void;
}

export function createLookalikes(
  sql: CacheDb,
  sources: ReadonlyMap<string, IndexedSource>,
  isGone: (folder: Place) => boolean,
): Lookalikes {
  function hiddenApartFrom(place: Place): Place[] {
    return [...sources.values()]
      .flatMap(({ id, hidden }) => hidden.map((path) => ({ source: id, path })))
      .filter(({ path }) => path !== '')
      .filter(
        ({ source, path }) => source !== place.source || !isWithin(foldPath(path), foldPath(place.path)),
      );
  }

  async function firstBlockOf({ source, path }: Place): Promise<Buffer | null> {
    const root = sources.get(source)?.folder;
    const head = root === undefined ? null : await headOf(root, path, BLOCK_BYTES);
    return head?.length === BLOCK_BYTES ? head : null;
  }

  async function beginAlike(copy: Place, original: Place): Promise<boolean> {
    const block = await firstBlockOf(copy);
    return block !== null && (await firstBlockOf(original))?.equals(block) === true;
  }

  return {
    async of({ id, folder: root }, folder) {
      const candidates = hiddenApartFrom({ source: id, path: folder });
      const sizes = new Map<string, number | undefined>();
      if (candidates.length > 0)
        await walk(root, folder, { file: (path) => sizes.set(path, statOf(root, path)?.size) });
      const isCopy = ({ path, size, digest }: Fingerprint): boolean =>
        size > 0 &&
        size === sizes.get(path) &&
        (digest === null || bytesIfStill(root, path, digest) !== null);

      const originals: Place[] = [];
      let isFilling = false;
      for (const hidden of candidates) {
        const originalOf = (path: string): Place => ({
          ...hidden,
          path: hidden.path + path.slice(folder.length),
        });
        const asHidden = [...sizes.keys()].map((path) => [path, foldPath(originalOf(path).path)]);
        const namesakes = sql.all<Fingerprint>(NAMESAKES, JSON.stringify(asHidden), hidden.source);
        const cutShort = namesakes.filter(({ path, size }) => (sizes.get(path) ?? 0) < size);
        isFilling ||= cutShort.length > 0;

        const isRemade = namesakes.length > 0 && namesakes.length * 2 >= sizes.size && isGone(hidden);
        let isAlike = isRemade || namesakes.some(isCopy);
        for (const { path } of cutShort) isAlike ||= await beginAlike({ source: id, path }, originalOf(path));
        if (isAlike) originals.push(hidden);
      }
      return { originals, isFilling: isFilling && originals.length === 0 };
    },
    noteFiles(source, files) {
      const hidden = source.hidden.map(foldPath);
      if (hidden.length === 0) return;
      const inside = files
        .map(({ path, size, digest }) => [foldPath(path), size, digest] as const)
        .filter(([folded]) => hidden.some((folder) => isWithin(folder, folded)));
      if (inside.length === 0) return;
      sql.run(
        'INSERT OR REPLACE INTO hidden_files SELECT ?, value ->> 0, value ->> 1, value ->> 2 FROM json_each(?)',
        source.id,
        JSON.stringify(inside),
      );
    },
    forgetFilesIn({ source, path }) {
      const below = 'DELETE FROM hidden_files WHERE source = ? AND folded >= ? AND folded < ?';
      sql.run(below, source, ...rangeBelow(foldPath(path)));
    },
  };
}
