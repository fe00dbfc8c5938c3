import { z } from 'zod';
import { dayNamed, daysLater, localDay } from '../../../brain/local-day.ts';
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from '../../../contract/limits.ts';

type Direction = 'back' | 'ahead';

const UNITS: [spelling: RegExp, ms: number][] = [
  [/^(?:s|secs?|seconds?)$/, SECOND_MS],
  [/^(?:m|mins?|minutes?)$/, MINUTE_MS],
  [/^(?:h|hrs?|hours?)$/, HOUR_MS],
  [/^(?:d|days?)$/, DAY_MS],
  [/^(?:w|wks?|weeks?)$/, 7 * DAY_MS],
  [/^(?:mos?|months?)$/, 30 * DAY_MS],
  [/^(?:y|yrs?|years?)$/, 365 * DAY_MS],
];
const SPAN = /^(in |\+)?(\d{1,4}) ?([a-z]+)( ago)?$/;
const BARE_M = /\d ?m\b/i;
const DAY_CHARS = 'YYYY-MM-DD'.length;

/** The milliseconds from now, which are negative for the past. `in 3d` and `3d ago` name their own direction. */
function spanOf(text: string, direction: Direction): { ms: number; wholeDays: boolean } | undefined {
  const [, ahead, count, unit = '', ago] = SPAN.exec(text.toLowerCase()) ?? [];
  const [, unitMs] = UNITS.find(([spelling]) => spelling.test(unit)) ?? [];
  if (!unitMs) return undefined;
  const isBack = ago || (!ahead && direction === 'back');
  return { ms: Number(count) * unitMs * (isBack ? -1 : 1), wholeDays: unitMs >= DAY_MS };
}

function isTime(text: string): boolean {
  if (dayNamed(text, 0) || spanOf(text, 'back')) return true;
  return z.iso.date().safeParse(text.slice(0, DAY_CHARS)).success && Number.isFinite(Date.parse(text));
}

/** A day, an ISO time or a span, in which `m` is minutes as GBrain's memory protocol says. */
export const time = z
  .string()
  .trim()
  .refine(isTime, 'use YYYY-MM-DD, an ISO time, today, or a span such as 12h, 7d or 3mo')
  .optional();

/** As `time`, where nothing says what `m` is. Resolve either with `dayOf` or `timeOf`. */
export const day = time.refine(
  (text) => !text || !BARE_M.test(text),
  '"m" may be minutes or months: write 3min or 3mo',
);

/** YYYY-MM-DD by the owner's clock. */
export function dayOf(
  given: string | undefined,
  now: number,
  direction: Direction = 'back',
): string | undefined {
  if (!given) return undefined;
  const span = spanOf(given, direction);
  if (!span) return dayNamed(given, now) ?? given.slice(0, DAY_CHARS);
  return span.wholeDays ? daysLater(now, span.ms / DAY_MS) : localDay(now + span.ms);
}

/** A day starts at the owner's midnight, and a time with no zone is the owner's too. */
export function timeOf(
  given: string | undefined,
  now: number,
  direction: Direction = 'back',
): number | undefined {
  if (!given) return undefined;
  const span = spanOf(given, direction);
  if (span) return now + span.ms;
  return Date.parse(given.length > DAY_CHARS ? given : `${dayOf(given, now)}T00:00`);
}
