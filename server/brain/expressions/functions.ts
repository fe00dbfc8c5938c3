import { dateInLink } from './compare.ts';
import { fileIn, linkToFile, numberOf, textOf } from './convert.ts';
import type { Run } from './run.ts';
import { dateAt, parseDate, parseDuration, startOfDay } from './time.ts';
import { fileValue, is, isEmpty, isTruthy, linkValue, listOf, typeOf, type Value } from './values.ts';

type Call = (run: Run, ...args: Value[]) => Value;

function date(run: Run, given: Value = null): Value {
  if (isEmpty(given)) return null;
  if (typeof given === 'number') return dateAt(given);
  const value = typeof given === 'string' ? parseDate(given.trim()) : dateInLink(given);
  return is('date', value) ? value : run.fail('date() takes YYYY-MM-DD, with or without HH:mm:ss');
}

function duration(run: Run, given: Value = null): Value {
  if (given === null || is('duration', given)) return given;
  return parseDuration(textOf(given, run)) ?? run.fail('duration() takes text such as "2 weeks" or "3h"');
}

function link(run: Run, to: Value = null, label: Value = null): Value {
  if (to === null) return null;
  const text = textOf(label, run);
  if (is('file', to)) return linkToFile(to.id, run, text ? () => text : undefined);
  const plain = is('link', to) ? to : linkValue(textOf(to, run), run.self ?? run.row);
  return text ? { ...plain, written: () => `${plain.written().split('|', 1)[0]}|${text}` } : plain;
}

export function file(run: Run, given: Value = null): Value {
  const id = fileIn(given, run);
  return id === undefined ? null : fileValue(id);
}

function number(run: Run, given: Value = null): Value {
  if (isEmpty(given)) return null;
  return numberOf(given) ?? run.fail(`number() cannot read a ${typeOf(given)} that is no number`);
}

/** The value whose number is the greatest once multiplied by `sign`. Dates have numbers too. */
export function extreme(values: Value[], sign: 1 | -1, run: Run): Value {
  run.spend(values.length);
  const rank = (value: Value): number => sign * (numberOf(value) ?? -sign * Infinity);
  return values.reduce((best, value) => (rank(value) > rank(best) ? value : best), null);
}

const asText: Call = (run, given = null) => (given === null ? null : textOf(given, run));

const HTML_ESCAPES: Record<string, string> = { '&': 'amp', '<': 'lt', '>': 'gt', '"': 'quot', "'": '#39' };

/** The functions that are called by name alone, but for `if`. */
export const FUNCTIONS = new Map(
  Object.entries<Call>({
    date,
    duration,
    file,
    link,
    number,
    list: (_, given = null) => listOf(given),
    max: (run, ...values) => extreme(values.flat(), 1, run),
    min: (run, ...values) => extreme(values.flat(), -1, run),
    now: (run) => dateAt(run.now),
    today: (run) => startOfDay(run.now),
    random: () => Math.random(),
    escapeHTML: (run, given = null) =>
      textOf(given, run).replaceAll(/[&<>"']/g, (mark) => `&${HTML_ESCAPES[mark]};`),
    html: asText,
    icon: asText,
    image: asText,
    // Bases that Obsidian 1.9.0 wrote still have these two.
    not: (_, given = null) => !isTruthy(given),
    empty: (_, given = null) => isEmpty(given),
  }),
);
