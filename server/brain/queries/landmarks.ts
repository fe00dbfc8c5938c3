import { foldPath } from '../../access/fence.ts';
import type { Landmarks } from '../../state/sources.ts';
import { rangeBelow } from '../catalog/catalog.ts';
import type { IndexParts } from './parts.ts';

const SAMPLE = 60;
const SAMPLE_OF_HIDDEN = 5;

// Ordered by digest, a sample is spread over all the files.
const FILES = 'SELECT path, digest FROM files WHERE source = ? AND digest IS NOT NULL AND size > 0';
const SOME = 'ORDER BY digest LIMIT ?';

type KnownFile = Landmarks['notes'][number];

/** For the owner: no fence applies. */
export function landmarks({ sql, folders }: IndexParts, source: string, hiddenFolders: string[]): Landmarks {
  function someIn(folder: string): KnownFile[] {
    const depth = folder.split('/').length;
    return sql
      .all<KnownFile>(
        `${FILES} AND folded >= ? AND folded < ? ${SOME}`,
        source,
        ...rangeBelow(foldPath(folder)),
        SAMPLE_OF_HIDDEN,
      )
      .map(({ path, digest }) => ({ path: path.split('/').slice(depth).join('/'), digest }));
  }
  return {
    identity: folders.rootIdentity(source) ?? null,
    notes: sql.all<KnownFile>(`${FILES} ${SOME}`, source, SAMPLE),
    folders: folders.sampleOf(source, SAMPLE),
    hidden: hiddenFolders.filter((folder) => folder !== '').flatMap(someIn),
  };
}
