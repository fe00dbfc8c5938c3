import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Mask } from '../search/engine.ts';
import type { PageFilter } from '../catalog/page-filter.ts';
import type { IndexParts } from './parts.ts';
import type { Sight } from '../gate/sight.ts';
import { IS_ATTACHMENT } from '../catalog/tables.ts';
import { takingTurns } from '../sync/walk.ts';
import { filteredMask, narrowed } from './filter.ts';

export interface Counted {
  name: string;
  pages: number;
}

export interface Overview {
  sources: { source: string; pages: number; folders: Counted[] }[];
  tags: Counted[];
  types: Counted[];
  properties: Counted[];
}

const PAGES_AT_ONCE = 500;
/** Beyond this many, the watcher is trusted for as long as it is in step. */
const MOST_ALWAYS_CHECKED = 5000;

function idsIn(mask: Mask): number[] {
  const ids: number[] = [];
  for (let id = mask.indexOf(1); id >= 0; id = mask.indexOf(1, id + 1)) ids.push(id);
  return ids;
}

async function inBatches(ids: number[], work: (some: number[]) => void | Promise<void>): Promise<void> {
  const pause = takingTurns();
  for (let at = 0; at < ids.length; at += PAGES_AT_ONCE) {
    await work(ids.slice(at, at + PAGES_AT_ONCE));
    await pause();
  }
}

/** A count says something of every page in it, so each is checked against the disk. */
async function checkedIds(parts: IndexParts, sight: Sight, filter: PageFilter): Promise<number[]> {
  const inSight = (ids: number[]): number[] => {
    const mask = filteredMask(parts, sight, filter, 'list');
    return ids.filter((id) => mask[id]);
  };
  // Lets the watcher hear what the system has already told it.
  await nextTurn();
  const ids = idsIn(filteredMask(parts, sight, filter, 'list'));
  const isWatched =
    ids.length > MOST_ALWAYS_CHECKED &&
    sight.fence.every(({ source }) => parts.scanners.get(source)?.isInStep());
  const doubted = isWatched
    ? inSight(parts.sql.column(`SELECT id FROM files INDEXED BY files_attached WHERE ${IS_ATTACHMENT}`))
    : ids;
  await inBatches(doubted, (some) => sight.confirm(parts.catalog.byIds(some)));
  return inSight(ids);
}

/** Counts names whatever their letter case, under the first spelling met. */
function tally(): { add(names: string[]): void; counted(): Counted[] } {
  const counts = new Map<string, Counted>();
  return {
    add(names) {
      for (const name of names) {
        const count = counts.get(name.toLowerCase());
        if (count) count.pages++;
        else counts.set(name.toLowerCase(), { name, pages: 1 });
      }
    },
    counted: () => [...counts.values()].sort((a, b) => b.pages - a.pages || (a.name < b.name ? -1 : 1)),
  };
}

type Tallied = [source: string, path: string, type: string, tags: string[], properties: string[]];

const TALLIED = `
  SELECT json_group_array(json_array(source, f.path, f.type, json(tags), json(property_keys))) AS json
  FROM json_each(?) wanted CROSS JOIN files f ON f.id = wanted.value`;

/** Folders are those directly inside the filter's, by their whole path, with all the pages below each. */
export async function overview(parts: IndexParts, sight: Sight, filter: PageFilter): Promise<Overview> {
  const depth = (filter.folder ?? '').split('/').filter(Boolean).length;
  const sources = new Map(
    narrowed(sight.fence, filter).map(({ source }) => [source, { pages: 0, folders: tally() }]),
  );
  const [tags, types, properties] = [tally(), tally(), tally()];
  await inBatches(await checkedIds(parts, sight, filter), (ids) => {
    // A page may have turned private since the last batch.
    const mask = filteredMask(parts, sight, filter, 'list');
    const pages = parts.sql.gathered<Tallied>(TALLIED, JSON.stringify(ids.filter((id) => mask[id])));
    for (const [id, path, type, pageTags, keys] of pages) {
      const source = sources.get(id);
      if (source) source.pages++;
      const segments = path.split('/', depth + 2);
      if (segments.length > depth + 1) source?.folders.add([segments.slice(0, -1).join('/')]);
      tags.add(pageTags);
      types.add([type]);
      properties.add(keys);
    }
  });
  return {
    sources: [...sources].map(([source, { pages, folders }]) => ({
      source,
      pages,
      folders: folders.counted(),
    })),
    tags: tags.counted(),
    types: types.counted(),
    properties: properties.counted(),
  };
}

export async function count(parts: IndexParts, sight: Sight): Promise<{ source: string; pages: number }[]> {
  const counts = [];
  for (const { source } of sight.fence)
    counts.push({ source, pages: (await checkedIds(parts, sight, { source })).length });
  return counts;
}
