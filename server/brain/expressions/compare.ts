import { foldPath, isWithin } from '../../access/fence.ts';
import { fileIn, numberOf, textOf } from './convert.ts';
import type { Run } from './run.ts';
import { parseDate, parseDuration } from './time.ts';
import { is, linkValue, listOf, tagValue, typeOf, type TypeName, type Value } from './values.ts';

/** A nested tag also counts as each tag above it. */
export function isUnderTag(tag: string, wanted: string, run: Run): boolean {
  return wanted !== '' && isWithin(run.foldPath(wanted), run.foldPath(tag));
}

/** Text that is set against a date, number, link or the like is read as one. */
function readLike(other: Value, text: string, run: Run): Value {
  run.spendOnText(text.length);
  switch (typeOf(other)) {
    case 'number':
      return numberOf(text) ?? text;
    case 'date':
      return run.parseDate(text) ?? text;
    case 'duration':
      return parseDuration(text) ?? text;
    case 'tag':
      return tagValue(text);
    case 'link':
    case 'file':
      return linkValue(text, run.self ?? run.row);
    default:
      return text;
  }
}

const leadsToFile = (value: Value): boolean => is('link', value) || is('file', value);

/** Links are equal when they lead to one file, or lead nowhere and have one target. */
function isSameFile(a: Value, b: Value, run: Run): boolean {
  const [first, second] = [fileIn(a, run), fileIn(b, run)];
  if (first !== undefined || second !== undefined) return first === second;
  return is('link', a) && is('link', b) && foldPath(a.target) === foldPath(b.target);
}

export function equals(left: Value, right: Value, run: Run): boolean {
  run.spend(1);
  if (left === null || right === null) return left === right;
  if (typeof left === 'string' && typeof right === 'string') {
    run.spendOnText(Math.min(left.length, right.length));
    return left === right || left.normalize() === right.normalize();
  }
  if (Array.isArray(left) || Array.isArray(right)) {
    const [a, b] = [listOf(left), listOf(right)];
    return a.length === b.length && a.every((item, at) => equals(item, b[at] ?? null, run));
  }
  const a = typeof left === 'string' ? readLike(right, left, run) : left;
  const b = typeof right === 'string' ? readLike(left, right, run) : right;
  if (leadsToFile(a) && leadsToFile(b)) return isSameFile(a, b, run);
  if (is('tag', a) && is('tag', b)) return foldPath(a.name) === foldPath(b.name);
  const number = numberOf(a);
  if (number !== null) return number === numberOf(b);
  return typeOf(a) === typeOf(b) && textOf(a, run) === textOf(b, run);
}

/** Negative, zero or positive, for `<` and its kin. NaN for two values that have no order, so that each is false. */
export function difference(left: Value, right: Value, run: Run): number {
  if (typeof left === 'number' && typeof right === 'number') return left - right;
  if (left === null || right === null) return Number.NaN;
  if (typeof left === 'string' && typeof right === 'string')
    return Number(left > right) - Number(left < right);
  const [first, second] = [dateInLink(left), dateInLink(right)];
  const a = numberOf(typeof first === 'string' ? readLike(second, first, run) : first);
  const b = numberOf(typeof second === 'string' ? readLike(first, second, run) : second);
  if (a !== null && b !== null) return a - b;
  run.fail(`a ${typeOf(left)} cannot be compared with a ${typeOf(right)}`);
  return Number.NaN;
}

/** A link to a daily note, such as `[[2026-03-01]]`, stands for that day. */
export function dateInLink(value: Value): Value {
  return is('link', value) ? (parseDate(value.target) ?? value) : value;
}

/** Numbers, dates and the like sort by their number, and before all that sorts by its text. Null is empty. */
export type SortKey = number | string | null;

const BY_NUMBER = new Set<TypeName>(['number', 'boolean', 'date', 'duration']);

export function sortKeyOf(given: Value, run: Run): SortKey {
  const value = dateInLink(given);
  if (value === null) return null;
  if (Array.isArray(value) && value.length === 1) return sortKeyOf(value[0] ?? null, run);
  if (!BY_NUMBER.has(typeOf(value))) return textOf(value, run).replaceAll(/\[\[|\]\]/g, '') || null;
  const number = numberOf(value);
  return Number.isNaN(number) ? null : number;
}

const collator = new Intl.Collator('en', { numeric: true });

/** Empty values come last in either direction. */
export function compareKeys(a: SortKey, b: SortKey, isDescending = false): number {
  if (a === b) return 0;
  if (a === null || b === null) return a === null ? 1 : -1;
  const sign = isDescending ? -1 : 1;
  if (typeof a === 'number') return sign * (typeof b === 'number' ? a - b : -1);
  return sign * (typeof b === 'number' ? 1 : collator.compare(a, b));
}
