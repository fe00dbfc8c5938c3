import { foldPath } from '../../access/fence.ts';
import { atOrBelow, type FileRow, rangeBelow } from '../catalog/catalog.ts';
import type { Place } from '../catalog/config.ts';
import type { CatalogParts } from '../catalog/parts.ts';
import { statOf } from '../sync/disk.ts';

/** One text for all spellings of a place. */
export const foldedPlace = ({ source, path }: Place): string => `${source}/${foldPath(path)}`;

export const isSamePlace = (one: Place, other: Place): boolean => foldedPlace(one) === foldedPlace(other);

export function statAt({ sources }: CatalogParts, { source, path }: Place): ReturnType<typeof statOf> {
  const root = sources.get(source)?.folder;
  return root === undefined ? null : statOf(root, path);
}

export const isGone = (parts: CatalogParts, place: Place): boolean => statAt(parts, place) === null;

export function filesAt({ catalog }: CatalogParts, places: Place[]): FileRow[] {
  return places.flatMap(({ source, path }) => catalog.at(source, path) ?? []);
}

/** The file at a place, or those in the folder there. `condition` is SQL over `files`. */
export function idsWithin({ sql }: CatalogParts, { source, path }: Place, condition = 'true'): number[] {
  const select = `SELECT id FROM files WHERE source = ?1 AND ${atOrBelow('folded')} AND (${condition})`;
  return sql.column(select, source, foldPath(path), ...rangeBelow(foldPath(path)));
}
