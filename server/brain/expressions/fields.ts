import { foldPath } from '../../access/fence.ts';
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from '../../contract/limits.ts';
import { slugOf } from '../formats/slug.ts';
import { nameOf } from '../paths.ts';
import { linkToFile, weigh } from './convert.ts';
import type { Run } from './run.ts';
import { dateAt, lengthMs, MONTH_MS, parseDate } from './time.ts';
import { fileValue, is, type ObjectValue, tagValue, typeOf, type Value } from './values.ts';

const fullName = (id: number, run: Run): string => nameOf(run.nameOf(id, 'path'));
const basename = (id: number, run: Run): string => fullName(id, run).replace(/\.[^.]*$/, '');
const extension = (id: number, run: Run): string => run.vault.fact(id, 'path').split('.').at(-1) ?? '';

export function propertiesOf(id: number, run: Run): ObjectValue {
  const names = weigh(run.vault.propertyNames(id), run);
  return { type: 'object', entries: new Map(names.map((name) => [name, run.property(id, name)])) };
}

/** The targets that lead nowhere, each once. */
function unresolved(id: number, run: Run): string[] {
  const broken = weigh(run.vault.links(id), run).filter((link) => run.vault.isBroken(link));
  return [...new Map(broken.map(({ target }) => [foldPath(target), target])).values()];
}

/** What follows `file.`. The last five are not Obsidian's. */
export const FILE_FIELDS = new Map(
  Object.entries<(id: number, run: Run) => Value>({
    file: fileValue,
    path: (id, run) => run.nameOf(id, 'path'),
    name: (id, run) => fullName(id, run).replace(/\.md$/i, ''),
    fullname: fullName,
    basename,
    ext: extension,
    folder: (id, run) => run.vault.fact(id, 'folder'),
    size: (id, run) => run.vault.fact(id, 'size'),
    ctime: (id, run) => dateAt(run.vault.fact(id, 'ctime')),
    mtime: (id, run) => dateAt(run.vault.fact(id, 'mtime')),
    properties: propertiesOf,
    tags: (id, run) => weigh(run.vault.tags(id), run).map(tagValue),
    links: (id, run) => weigh(run.vault.links(id), run),
    embeds: (id, run) => weigh(run.vault.embeds(id), run),
    backlinks: (id, run) =>
      weigh(run.vault.backlinks(id), run).map((from) => linkToFile(from, run, () => basename(from, run))),
    unresolved,
    slug: (id, run) => slugOf(run.nameOf(id, 'path')),
    title: (id, run) => run.nameOf(id, 'title'),
    type: (id, run) => run.vault.fact(id, 'type'),
    date: (id, run) => parseDate(run.vault.fact(id, 'date') ?? ''),
  }),
);

const DATE_FIELDS = new Map(
  Object.entries<(date: Date) => number>({
    year: (date) => date.getFullYear(),
    month: (date) => date.getMonth() + 1,
    day: (date) => date.getDate(),
    hour: (date) => date.getHours(),
    minute: (date) => date.getMinutes(),
    second: (date) => date.getSeconds(),
    millisecond: (date) => date.getMilliseconds(),
  }),
);

const UNIT_MS = new Map(
  Object.entries({
    years: 12 * MONTH_MS,
    months: MONTH_MS,
    weeks: 7 * DAY_MS,
    days: DAY_MS,
    hours: HOUR_MS,
    minutes: MINUTE_MS,
    seconds: SECOND_MS,
    milliseconds: 1,
  }),
);

/** `value.name` and `value[name]`. A file's other names are its properties, so that `this.topics` works. */
export function fieldOf(value: Value, name: Value, run: Run): Value {
  if (value === null) return null;
  if (typeof name === 'number') {
    if (Array.isArray(value)) return value.at(name) ?? null;
    return typeof value === 'string' ? (value.at(name) ?? null) : null;
  }
  if (typeof name !== 'string') return null;
  if (Array.isArray(value) || typeof value === 'string') {
    if (name === 'length') return value.length;
  } else if (is('object', value)) {
    return value.entries.get(name) ?? null;
  } else if (is('file', value)) {
    return FILE_FIELDS.get(name)?.(value.id, run) ?? run.property(value.id, name);
  } else if (is('date', value)) {
    const part = DATE_FIELDS.get(name);
    if (part) return part(new Date(value.ms));
  } else if (is('duration', value)) {
    const unitMs = UNIT_MS.get(name);
    if (unitMs) return lengthMs(value) / unitMs;
  }
  return run.fail(`a ${typeOf(value)} has no such field`);
}
