import { FILE_FACETS } from '../catalog/file-facets.ts';
import type { PageFilter } from '../catalog/page-filter.ts';
import type { Sight } from '../gate/sight.ts';
import { filteredMask, narrowed, withoutTemplates } from './filter.ts';
import type { IndexParts } from './parts.ts';
import {
  checkedCount,
  confirmAll,
  type Counted,
  hearChanges,
  tally,
  type Witnessed,
} from './select/counting.ts';
import { countOf } from './select/each-page.ts';

/** The commonest names, and how many there are in all. */
export interface Names {
  commonest: Counted[];
  total: number;
}

export interface Overview {
  sources: { source: string; pages: number; folders: Names }[];
  tags: Names;
  types: Names;
  properties: Names;
  languages: Counted[];
}

const MOST_NAMES = 200;

/** Folders are those directly inside the filter's, by their whole path, with all the pages below each. */
export async function overview(parts: IndexParts, sight: Sight, filter: PageFilter): Promise<Overview> {
  const { facets, engine } = parts;
  const isInStep = await hearChanges(parts, sight);
  const mask = filteredMask(parts, sight, filter, 'list');
  await checkedCount(parts, sight, mask, isInStep);

  const witnesses = new Set<number>();
  function namesOf(counts: Witnessed[]): Names {
    const shown = counts.slice(0, MOST_NAMES);
    for (const { witness } of shown) witnesses.add(witness);
    return { commonest: shown.map(({ name, pages }) => ({ name, pages })), total: counts.length };
  }

  const depth = (filter.folder ?? '').split('/').filter(Boolean).length;
  function folderInside(folder: string): string[] {
    const segments = folder.split('/', depth + 1).filter(Boolean);
    return segments.length > depth ? [segments.join('/')] : [];
  }

  const sources = [];
  for (const { source } of narrowed(sight.fence, filter)) {
    const own = filteredMask(parts, sight, { ...filter, source }, 'list');
    const folders = await tally(own, facets.column(FILE_FACETS.folder), folderInside);
    sources.push({ source, pages: countOf(own), folders: namesOf(folders) });
  }
  const notes = withoutTemplates(parts, sight, mask, filter);
  const tags = namesOf(await tally(notes, facets.column(FILE_FACETS.tags), (names) => names));
  const types = namesOf(await tally(notes, facets.column(FILE_FACETS.types), (names) => names));
  const properties = namesOf(await tally(notes, facets.column(FILE_FACETS.propertyNames), (names) => names));
  await confirmAll(parts, sight, [...witnesses]);
  return { sources, tags, types, properties, languages: engine.languagesIn(mask) };
}

export async function count(parts: IndexParts, sight: Sight): Promise<{ source: string; pages: number }[]> {
  const isInStep = await hearChanges(parts, sight);
  const counts = [];
  for (const { source } of sight.fence) {
    const mask = filteredMask(parts, sight, { source }, 'list');
    counts.push({ source, pages: await checkedCount(parts, sight, mask, isInStep) });
  }
  return counts;
}
