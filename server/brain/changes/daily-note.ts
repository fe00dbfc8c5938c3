import { posix } from 'node:path';
import moment from 'moment';
import type { StoredSource } from '../../state/sources.ts';

/** Today's note by the owner's clock, named as Obsidian names it. The format may hold folders. */
export function dailyNotePath({ dailyFolder, dailyFormat }: StoredSource, now: number): string {
  return posix.join(dailyFolder, `${moment(now).format(dailyFormat)}.md`);
}
