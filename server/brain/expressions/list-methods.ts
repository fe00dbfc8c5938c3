import { compareKeys, equals, isUnderTag, sortKeyOf } from './compare.ts';
import { textOf, weigh } from './convert.ts';
import { extreme } from './functions.ts';
import { type Methods, wholeNumber } from './method.ts';
import type { Evaluate, Item, Run } from './run.ts';
import { flattened, is, isTruthy, typeOf, type Value } from './values.ts';

function contains(run: Run, list: Value[], wanted: Value = null): boolean {
  const tag = typeof wanted === 'string' ? wanted.replace(/^#/, '') : null;
  return list.some((item) =>
    tag !== null && is('tag', item) ? isUnderTag(item.name, tag, run) : equals(item, wanted, run),
  );
}

function sorted(run: Run, list: Value[]): Value[] {
  run.spend(list.length * Math.log2(list.length + 1));
  const keyed = list.map((item) => ({ item, key: sortKeyOf(item, run) }));
  return keyed.sort((a, b) => compareKeys(a.key, b.key)).map(({ item }) => item);
}

/** Obsidian keeps two links to one file apart when they are written differently. */
function unique(run: Run, list: Value[]): Value[] {
  const byText = new Map(list.map((item) => [`${typeOf(item)} ${textOf(item, run)}`, item]));
  return [...byText.values()];
}

function joined(run: Run, list: Value[], separator: Value = ','): string {
  const between = textOf(separator, run);
  run.spendOnText(list.length * between.length);
  return list.map((item) => textOf(item, run)).join(between);
}

const numbersIn = (list: Value[]): number[] => list.filter((item) => typeof item === 'number');
const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0);
const mean = (numbers: number[]): number | null =>
  numbers.length > 0 ? sum(numbers) / numbers.length : null;

function median(numbers: number[]): number | null {
  const middle = (numbers.length - 1) / 2;
  return mean(numbers.sort((a, b) => a - b).slice(Math.floor(middle), Math.ceil(middle) + 1));
}

export const LIST_METHODS: Methods<Value[]> = {
  contains,
  containsAll: (run, list, ...wanted) => flattened(wanted).every((each) => contains(run, list, each)),
  containsAny: (run, list, ...wanted) => flattened(wanted).some((each) => contains(run, list, each)),
  flat: (run, list) => flattened(weigh(list, run)),
  join: joined,
  reverse: (_, list) => list.toReversed(),
  slice: (_, list, start, end) => list.slice(wholeNumber(start), wholeNumber(end)),
  sort: sorted,
  unique,
  sum: (_, list) => sum(numbersIn(list)),
  mean: (_, list) => mean(numbersIn(list)),
  median: (_, list) => median(numbersIn(list)),
  max: (run, list) => extreme(list, 1, run),
  min: (run, list) => extreme(list, -1, run),
};

function forItem(run: Run, body: Evaluate, item: Item): Value {
  const outer = run.item;
  run.item = item;
  const result = body(run);
  run.item = outer;
  return result;
}

type Loop = (run: Run, list: Value[], body: Evaluate, start: Value) => Value;

/** The methods whose first argument is worked out anew for each item. */
export const LOOPS = new Map(
  Object.entries<Loop>({
    filter: (run, list, body) =>
      list.filter((value, index) => isTruthy(forItem(run, body, { value, index, acc: run.item.acc }))),
    map: (run, list, body) =>
      list.map((value, index) => weigh(forItem(run, body, { value, index, acc: run.item.acc }), run)),
    reduce: (run, list, body, start) =>
      list.reduce<Value>((acc, value, index) => forItem(run, body, { value, index, acc }), start),
  }),
);
