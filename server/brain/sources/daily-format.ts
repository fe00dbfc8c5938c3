import moment from 'moment';
import { DAY_MS } from '../../contract/limits.ts';

const MOMENT_TOKENS: Record<string, string> = {
  yyyy: 'YYYY',
  yy: 'YY',
  dd: 'DD',
  d: 'D',
  do: 'Do',
  EEEE: 'dddd',
  EEE: 'ddd',
  EE: 'ddd',
  E: 'ddd',
};

/** Translates a pattern as Logseq and most programs spell it, `yyyy-MM-dd`. Text in brackets stays. */
export function toMomentFormat(format: string): string {
  return format.replaceAll(/\[[^\]]*\]|do|y+|d+|E+/g, (token) => MOMENT_TOKENS[token] ?? token);
}

/** Whether the pattern gives one name all day, and another on each day of more than a year. */
export function namesEachDay(format: string): boolean {
  const nameAt = (time: number): string => moment.utc(time).format(format);
  const days = Array.from({ length: 400 }, (_, day) => Date.UTC(2026, 0, 1) + day * DAY_MS);
  const isSteady = days.every((midnight) => nameAt(midnight) === nameAt(midnight + DAY_MS - 1));
  return isSteady && new Set(days.map(nameAt)).size === days.length;
}
