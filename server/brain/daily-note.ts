import { posix } from 'node:path';
import moment from 'moment';
import { foldPath, isWithin } from '../access/fence.ts';
import { namedPage } from '../markdown/named-page.ts';
import { dayOf } from '../markdown/page-date.ts';
import type { StoredSource } from '../state/sources.ts';
import { dayNamed } from './local-day.ts';

export type DailyNaming = Pick<StoredSource, 'dailyFolder' | 'dailyFormat'>;

/** Today's note by the owner's clock, named as Obsidian names it. The format may hold folders. */
export function dailyNotePath({ dailyFolder, dailyFormat }: DailyNaming, now: number): string {
  return posix.join(dailyFolder, `${moment(now).format(dailyFormat)}.md`);
}

/** The day, as YYYY-MM-DD, whose note this path is. */
export function dayOfDailyNote(source: DailyNaming, path: string): string | undefined {
  // Every file of a source is asked about, and most are spared the parsing.
  if (!/\d/.test(path) || !isWithin(foldPath(source.dailyFolder), foldPath(path))) return undefined;
  const name = posix
    .relative(foldPath(`/${source.dailyFolder}`), foldPath(`/${path}`))
    .slice(0, -'.md'.length);
  const day = moment(name, source.dailyFormat);
  const isNote = day.isValid() && foldPath(dailyNotePath(source, day.valueOf())) === foldPath(path);
  return isNote ? day.format('YYYY-MM-DD') : undefined;
}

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
