import type { Column } from '../../catalog/facets.ts';
import type { Sight } from '../../gate/sight.ts';
import type { Mask } from '../../search/engine.ts';
import { hearEvents, takingTurns } from '../../sync/walk.ts';
import type { IndexParts } from '../parts.ts';
import { countOf, eachPage, idsIn } from './each-page.ts';

/** Beyond this many, the watcher is trusted for as long as it is in step. */
const MOST_ALWAYS_CHECKED = 200;
const PAGES_AT_ONCE = 500;

/**
 * Takes in the changes that the watcher has heard of, unless a scan is under way, which may be long.
 * True when the catalog is then in step with the disk.
 */
export async function hearChanges({ scanners }: IndexParts, { fence }: Sight): Promise<boolean> {
  await hearEvents();
  for (const { source } of fence) {
    const scanner = scanners.get(source);
    if (scanner?.isBusy() && scanner.hasCaughtUp() && scanner.progress().length === 0)
      await scanner.catchUp();
  }
  return fence.every(({ source }) => scanners.get(source)?.isInStep());
}

export async function confirmAll({ catalog }: IndexParts, sight: Sight, ids: number[]): Promise<void> {
  const pause = takingTurns();
  for (let at = 0; at < ids.length; at += PAGES_AT_ONCE) {
    await sight.confirm(catalog.byIds(ids.slice(at, at + PAGES_AT_ONCE)));
    await pause();
  }
}

/** A count says something of every page in it, so each is checked against the disk. */
export async function checkedCount(
  parts: IndexParts,
  sight: Sight,
  mask: Mask,
  isInStep: boolean,
): Promise<number> {
  const count = countOf(mask);
  if (count <= MOST_ALWAYS_CHECKED || !isInStep) await confirmAll(parts, sight, idsIn(mask));
  return count;
}

export interface Counted {
  name: string;
  pages: number;
}

/** `witness` is one page that has the name. Checking it shows that the name may be given. */
export interface Witnessed extends Counted {
  witness: number;
}

/** How many pages have each name, whatever its letter case, commonest first. The column's values must be shared. */
export async function tally<Value>(
  mask: Mask,
  column: Column<Value>,
  namesIn: (value: Value) => string[],
): Promise<Witnessed[]> {
  const byValue = new Map<Value, { pages: number; witness: number }>();
  // Pages that lie side by side often have the same value.
  let lastValue: Value | undefined;
  let count = { pages: 0, witness: 0 };
  await eachPage(mask, (id) => {
    const value = column(id);
    if (value === undefined) return;
    if (value !== lastValue) {
      lastValue = value;
      count = byValue.get(value) ?? { pages: 0, witness: id };
      if (count.pages === 0) byValue.set(value, count);
    }
    count.pages++;
  });

  const byName = new Map<string, Witnessed>();
  for (const [value, { pages, witness }] of byValue) {
    for (const name of namesIn(value)) {
      const known = byName.get(name.toLowerCase()) ?? { name, pages: 0, witness };
      // The spelling must not depend on the order in which the pages were indexed.
      const first = name < known.name ? { name, witness } : known;
      byName.set(name.toLowerCase(), { ...first, pages: known.pages + pages });
    }
  }
  return [...byName.values()].sort((a, b) => b.pages - a.pages || (a.name < b.name ? -1 : 1));
}
