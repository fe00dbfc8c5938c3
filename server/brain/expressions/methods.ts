import moment from 'moment';
import { isWithin } from '../../access/fence.ts';
import { propertyKey } from '../../markdown/typed-properties.ts';
import { equals, isUnderTag } from './compare.ts';
import { DATE_STEPS, fileIn, linkToFile, textOf, weigh } from './convert.ts';
import { file } from './functions.ts';
import { LIST_METHODS } from './list-methods.ts';
import { type Method, type Methods, wholeNumber } from './method.ts';
import type { Run } from './run.ts';
import { PATTERN_METHODS, TEXT_METHODS } from './text-methods.ts';
import { lengthMs, startOfDay } from './time.ts';
import {
  type DateValue,
  type FileValue,
  flattened,
  is,
  isEmpty,
  isTruthy,
  type Link,
  type ObjectValue,
  typeOf,
  type TypeName,
  type Value,
} from './values.ts';

const MOST_DIGITS = 20;
const digitsIn = (argument?: Value): number => Math.min(Math.max(wholeNumber(argument) ?? 0, 0), MOST_DIGITS);

const NUMBER_METHODS: Methods<number> = {
  abs: (_, number) => Math.abs(number),
  ceil: (_, number) => Math.ceil(number),
  floor: (_, number) => Math.floor(number),
  round: (_, number, digits) => Math.round(number * 10 ** digitsIn(digits)) / 10 ** digitsIn(digits),
  toFixed: (_, number, digits) => number.toFixed(digitsIn(digits)),
};

function format(run: Run, { ms }: DateValue, pattern: Value = null): string {
  const text = textOf(pattern, run);
  run.spend(DATE_STEPS + text.length);
  return moment(ms).format(text);
}

const DATE_METHODS: Methods<DateValue> = {
  date: (_, { ms }) => startOfDay(ms),
  format,
  time: (run, date) => format(run, date, 'HH:mm:ss'),
  relative(run, { ms }) {
    run.spend(DATE_STEPS);
    return moment(ms).from(run.now);
  },
};

function hasLink(run: Run, id: number | undefined, to: Value): boolean {
  if (id === undefined) return false;
  const wanted = fileIn(to, run);
  if (wanted !== undefined && id === run.row && wanted !== id) return run.isBacklink(id, wanted);
  return weigh(run.vault.links(id), run).some((link) =>
    wanted === undefined ? equals(link, to, run) : run.resolve(link) === wanted,
  );
}

const FILE_METHODS: Methods<FileValue> = {
  asLink: (run, { id }, label = null) => linkToFile(id, run, label ? () => textOf(label, run) : undefined),
  hasLink: (run, { id }, to = null) => hasLink(run, id, to),
  hasProperty(run, { id }, name = null) {
    const wanted = propertyKey(textOf(name, run));
    return run.vault.propertyNames(id).some((each) => propertyKey(each) === wanted);
  },
  hasTag(run, { id }, ...names) {
    const tags = run.vault.tags(id);
    return flattened(names).some((name) => {
      run.spend(tags.length);
      const wanted = textOf(name, run).replace(/^#/, '');
      return tags.some((tag) => isUnderTag(tag, wanted, run));
    });
  },
  inFolder(run, { id }, folder = null) {
    const wanted = textOf(folder, run).replaceAll(/^\/|\/$/g, '');
    return isWithin(run.foldPath(wanted), run.foldPath(run.vault.fact(id, 'folder')));
  },
};

const LINK_METHODS: Methods<Link> = {
  asFile: file,
  linksTo: (run, link, to = null) => hasLink(run, fileIn(link, run), to),
  // A property often holds one link on some pages and a list of links on others.
  contains: (run, link, part = null) =>
    typeof part === 'string'
      ? callMethod(run, textOf(link, run), 'contains', [part])
      : equals(link, part, run),
};

const OBJECT_METHODS: Methods<ObjectValue> = {
  keys: (_, { entries }) => [...entries.keys()],
  values: (_, { entries }) => [...entries.values()],
};

const ANY_METHODS: Methods<Value> = {
  isEmpty: (_, value) => isEmpty(value),
  isTruthy: (_, value) => isTruthy(value),
  isType(run, value, name = null) {
    const wanted = textOf(name, run).toLowerCase();
    return wanted === typeOf(value) || (wanted === 'string' && is('tag', value));
  },
  toString: (run: Run, value: Value) => textOf(value, run),
};

const BY_TYPE = {
  null: {},
  boolean: {},
  tag: {},
  duration: {},
  number: NUMBER_METHODS,
  string: TEXT_METHODS,
  list: LIST_METHODS,
  date: DATE_METHODS,
  file: FILE_METHODS,
  link: LINK_METHODS,
  regexp: PATTERN_METHODS,
  object: OBJECT_METHODS,
} satisfies Record<TypeName, object>;

const METHODS = new Map(
  Object.entries(BY_TYPE).map(([type, own]) => [
    type,
    new Map(Object.entries({ ...ANY_METHODS, ...own }) as [string, Method<Value>][]),
  ]),
);

export const METHOD_NAMES = new Set([...METHODS.values()].flatMap((methods) => [...methods.keys()]));

/** A link, tag or date also has the methods of its text, and a duration those of its milliseconds. */
function plainer(value: Value, run: Run): Value {
  if (is('duration', value)) return lengthMs(value);
  return is('link', value) || is('tag', value) || is('date', value) ? textOf(value, run) : value;
}

const methodOf = (value: Value, name: string): Method<Value> | undefined =>
  METHODS.get(typeOf(value))?.get(name);

export function callMethod(run: Run, value: Value, name: string, args: Value[]): Value {
  const own = methodOf(value, name);
  const subject = own ? value : plainer(value, run);
  const method = own ?? methodOf(subject, name);
  if (!method) return value === null ? null : run.fail(`a ${typeOf(value)} has no ${name}()`);
  if (typeof subject === 'string') run.spendOnText(subject.length);
  else if (Array.isArray(subject) && name !== 'isEmpty') run.spend(subject.length);
  return method(run, subject, ...args);
}
