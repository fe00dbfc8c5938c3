import moment from 'moment';
import { RRule } from 'rrule';

export const DAY = 'YYYY-MM-DD';

const WHEN_DONE = / when done$/i;
const PLAIN_PERIOD = /^every (?:(\d+) )?(month|year)s?$/i;
const TIMESTAMP = /<(\d{4}-\d\d-\d\d)(?: \p{L}+)?(?: (\d\d?:\d\d))? (\.\+|\+\+|\+)([1-9]\d{0,3})([hdwmy])>/gu;
const UNITS = { h: 'hours', d: 'days', w: 'weeks', m: 'months', y: 'years' } as const;

function dayAfter(day: string, rule: string): string | undefined {
  const start = moment.utc(day);
  // By RFC 5545 a month after January 31 is March 31. The Tasks plugin takes the last day of February.
  const [, count = 1, period] = PLAIN_PERIOD.exec(rule) ?? [];
  if (period) return start.add(Number(count), period as 'month' | 'year').format(DAY);
  try {
    const options = RRule.parseText(rule);
    if (options?.freq === undefined || options.freq > RRule.DAILY) return undefined;
    const next = new RRule({ ...options, dtstart: start.toDate() }).after(start.endOf('day').toDate());
    return next ? moment.utc(next).format(DAY) : undefined;
  } catch {
    return undefined;
  }
}

/**
 * How many days after `day` a task of the Tasks plugin comes again, by a rule such as `every week on Monday`.
 * Undefined when the rule is not understood, or has ended.
 */
export function daysToNext(rule: string, day: string, today: string): number | undefined {
  const next = dayAfter(WHEN_DONE.test(rule) ? today : day, rule.replace(WHEN_DONE, ''));
  return next === undefined ? undefined : moment.utc(next).diff(moment.utc(day), 'days');
}

export const repeatsInLogseq = (text: string): boolean => text.search(TIMESTAMP) !== -1;

/** Moves on each of Logseq's repeating timestamps: `+` by one step, `++` by steps into the future, `.+` from now. */
export function withRepeatsAdvanced(text: string, now: number): string {
  return text.replaceAll(TIMESTAMP, (_, day, time, kind, count, letter: keyof typeof UNITS) => {
    const unit = UNITS[letter];
    const start = kind === '.+' ? moment(now).format(DAY) : day;
    const next =
      kind === '.+' && unit === 'hours' ? moment(now) : moment(`${start} ${time ?? '0:00'}`, `${DAY} H:mm`);
    const missed = kind === '++' ? Math.max(0, Math.floor(moment(now).diff(next, unit) / count)) : 0;
    next.add((missed + 1) * count, unit);
    const clock = unit === 'hours' ? next.format('HH:mm') : time;
    return `<${[next.format(`${DAY} ddd`), clock, kind + count + letter].filter(Boolean).join(' ')}>`;
  });
}
