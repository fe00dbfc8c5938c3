import moment from 'moment';
import { DAY_MS } from '../../contract/limits.ts';

/** Whether the pattern gives one name all day, and another on each day of more than a year. */
export function namesEachDay(format: string): boolean {
  const nameAt = (time: number): string => moment.utc(time).format(format);
  const days = Array.from({ length: 400 }, (_, day) => Date.UTC(2026, 0, 1) + day * DAY_MS);
  const isSteady = days.every((midnight) => nameAt(midnight) === nameAt(midnight + DAY_MS - 1));
  return isSteady && new Set(days.map(nameAt)).size === days.length;
}
