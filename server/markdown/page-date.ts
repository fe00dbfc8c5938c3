import { posix } from 'node:path';
import { type Properties, valuesOf } from './property-values.ts';

const DATE_KEYS = ['event_date', 'date', 'published'];
const DATED_FOLDER = /(?:^|\/)(?:daily|meetings)\//i;
const YEAR_FIRST = /^(?:\[\[)?(\d{4})([-_/.])(\d\d?)\2(\d\d?)(?!\d)/;
const MONTH_NAMED =
  /^(?:\[\[)?(?:\p{L}+,? )?(?:(\p{L}{3,9})\.? (\d\d?)(?:st|nd|rd|th)?|(\d\d?)[ -](\p{L}{3,9})),?[ -](\d{4})/u;

export const MONTHS =
  'January February March April May June July August September October November December'.split(' ');

/** From 1 to 12, by the first three letters of its English name, or else 0. */
export function monthNumberOf(name: string): number {
  return MONTHS.findIndex((month) => month.toLowerCase().startsWith(name.slice(0, 3).toLowerCase())) + 1;
}

/** In GBrain's order: the properties, then the file's name, which comes first for daily notes and meetings. */
export function pageDate(properties: Properties, path: string): string | null {
  const stated = DATE_KEYS.flatMap((key) => valuesOf(properties, key));
  const name = posix.basename(path);
  const candidates = DATED_FOLDER.test(path) ? [name, ...stated] : [...stated, name];
  return candidates.map(dayOf).find((day) => day !== null) ?? null;
}

/** YYYY-MM-DD, if the text starts with a real day in a form that can be read only one way. */
export function dayOf(text: string): string | null {
  const numeric = YEAR_FIRST.exec(text);
  if (numeric) return realDay(Number(numeric[1]), Number(numeric[3]), Number(numeric[4]));
  const named = MONTH_NAMED.exec(text);
  if (!named) return null;
  return realDay(Number(named[5]), monthNumberOf(named[1] ?? named[4] ?? ''), Number(named[2] ?? named[3]));
}

function realDay(year: number, month: number, day: number): string | null {
  const date = new Date(Date.UTC(year, month - 1, day));
  const exists = date.getUTCFullYear() === year && date.getUTCMonth() === month - 1;
  return exists ? date.toISOString().slice(0, 10) : null;
}
