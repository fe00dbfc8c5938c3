import moment from 'moment';
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from '../../contract/limits.ts';
import type { DateValue, Duration } from './values.ts';

const ISO_DATE = /^(\d{4}-\d\d-(\d\d))(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/;

export const dateAt = (ms: number, hasTime = true): DateValue => ({ type: 'date', ms, hasTime });

/** Without a zone, a time is the owner's local one. */
export function parseDate(text: string): DateValue | null {
  const [, day, dayOfMonth, time, zone = ''] = ISO_DATE.exec(text) ?? [];
  if (day === undefined) return null;
  // JavaScript reads February 30 as a day in March.
  if (Number(dayOfMonth) > 28 && new Date(day).getUTCDate() !== Number(dayOfMonth)) return null;
  const ms = Date.parse(`${day}T${time ?? '00:00'}${zone}`);
  return Number.isNaN(ms) ? null : dateAt(ms, time !== undefined);
}

export const startOfDay = (ms: number): DateValue => dateAt(new Date(ms).setHours(0, 0, 0, 0), false);

export function dateText({ ms, hasTime }: DateValue): string {
  return moment(ms).format(hasTime ? 'YYYY-MM-DD[T]HH:mm:ss' : 'YYYY-MM-DD');
}

export function durationOf(months: number, days: number, ms: number): Duration {
  return { type: 'duration', months, days, ms };
}

const UNITS: [name: RegExp, one: Duration][] = [
  [/^(?:y|years?)$/, durationOf(12, 0, 0)],
  [/^(?:M|mo|months?)$/, durationOf(1, 0, 0)],
  [/^(?:w|weeks?)$/, durationOf(0, 7, 0)],
  [/^(?:d|days?)$/, durationOf(0, 1, 0)],
  [/^(?:h|hours?)$/, durationOf(0, 0, HOUR_MS)],
  [/^(?:m|min|minutes?)$/, durationOf(0, 0, MINUTE_MS)],
  [/^(?:s|seconds?)$/, durationOf(0, 0, SECOND_MS)],
];
const AMOUNT = /([+-]?\d{1,9}(?:\.\d{1,9})?) ?([a-zM]{1,7})/g;
const AMOUNTS = new RegExp(`^(?:${AMOUNT.source},? ?){1,7}$`);

export function scaled({ months, days, ms }: Duration, factor: number): Duration {
  return durationOf(months * factor, days * factor, ms * factor);
}

export function sumOf(a: Duration, b: Duration): Duration {
  return durationOf(a.months + b.months, a.days + b.days, a.ms + b.ms);
}

/** Reads `1d`, `2 weeks` and `1h 30m`. */
export function parseDuration(text: string): Duration | null {
  if (!AMOUNTS.test(text.trim())) return null;
  let sum = durationOf(0, 0, 0);
  for (const [, count, unit = ''] of text.matchAll(AMOUNT)) {
    const [, one] = UNITS.find(([name]) => name.test(unit)) ?? [];
    if (!one) return null;
    sum = sumOf(sum, scaled(one, Number(count)));
  }
  return sum;
}

export function shifted(date: DateValue, { months, days, ms }: Duration): DateValue {
  const wholeDays = Math.trunc(days);
  const rest = ms + (days - wholeDays) * DAY_MS;
  const day = moment(date.ms).add(months, 'months').add(wholeDays, 'days');
  return dateAt(day.valueOf() + rest, date.hasTime || rest !== 0);
}

export const MONTH_MS = (365.2425 / 12) * DAY_MS;

export const lengthMs = ({ months, days, ms }: Duration): number => months * MONTH_MS + days * DAY_MS + ms;

const wallClockMs = (ms: number): number => ms - new Date(ms).getTimezoneOffset() * MINUTE_MS;

/** From one plain day to another is a whole number of days, even where the clocks change between them. */
export function between(from: DateValue, to: DateValue): Duration {
  if (from.hasTime || to.hasTime) return durationOf(0, 0, to.ms - from.ms);
  return durationOf(0, Math.round((wallClockMs(to.ms) - wallClockMs(from.ms)) / DAY_MS), 0);
}

export const durationText = (duration: Duration): string => moment.duration(lengthMs(duration)).humanize();
