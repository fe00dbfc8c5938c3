import { namedPage } from '../../markdown/named-page.ts';
import { dayOf } from '../../markdown/page-date.ts';
import type { StoredSource } from '../../state/sources.ts';
import { dailyNotePath } from './daily-note.ts';
import { dayNamed } from '../local-day.ts';

/** Where each source keeps the note of the day that a text names: `today`, `yesterday`, `tomorrow` or YYYY-MM-DD. */
export function dailyNotesNamed(
  given: string,
  sources: readonly StoredSource[],
  now: number,
): { source: string; path: string }[] {
  const { target } = namedPage(given);
  const day = dayOf(target) === target ? target : dayNamed(target, now);
  if (!day) return [];
  return sources.map((source) => ({
    source: source.id,
    path: dailyNotePath(source, Date.parse(`${day}T12:00`)),
  }));
}
