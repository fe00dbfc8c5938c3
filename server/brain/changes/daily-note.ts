import { posix } from 'node:path';
import moment from 'moment';
import { foldPath } from '../../access/fence.ts';
import type { StoredSource } from '../../state/sources.ts';

/** Today's note by the owner's clock, named as Obsidian names it. The format may hold folders. */
export function dailyNotePath({ dailyFolder, dailyFormat }: StoredSource, now: number): string {
  return posix.join(dailyFolder, `${moment(now).format(dailyFormat)}.md`);
}

/** The day, as YYYY-MM-DD, whose note this path is. */
export function dayOfDailyNote(source: StoredSource, path: string): string | undefined {
  const name = posix
    .relative(foldPath(`/${source.dailyFolder}`), foldPath(`/${path}`))
    .slice(0, -'.md'.length);
  const day = moment(name, source.dailyFormat);
  const isNote = day.isValid() && foldPath(dailyNotePath(source, day.valueOf())) === foldPath(path);
  return isNote ? day.format('YYYY-MM-DD') : undefined;
}
