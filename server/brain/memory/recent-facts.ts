import { DAY_MS } from '../../contract/limits.ts';
import type { FactRow } from '../queries/facts.ts';
import { localDay } from '../local-day.ts';
import type { BrainView } from '../view/view.ts';

interface Wanted {
  words?: string | undefined;
  since: number | undefined;
  includeRetired?: boolean;
  limit: number;
  keep(row: FactRow): boolean;
}

/** The best or newest facts of the whole brain that `keep` accepts, however far down they lie. */
export async function recentFacts(view: BrainView, wanted: Wanted): Promise<FactRow[]> {
  const { words, since, includeRetired, limit } = wanted;
  // The index compares days, and a row's day may be that of another time zone.
  const filter = { words, includeRetired, since: since === undefined ? undefined : localDay(since - DAY_MS) };
  for (let asked = limit; ; asked *= 8) {
    const rows = await view.facts(filter, { offset: 0, limit: asked });
    const kept = rows.filter((row) => wanted.keep(row));
    if (kept.length >= limit || rows.length < asked) return kept.slice(0, limit);
  }
}
