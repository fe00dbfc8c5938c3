// Writes a YAML value in the style of the one that it replaces.
import { isDeepStrictEqual } from 'node:util';
import {
  Document,
  isMap,
  isScalar,
  isSeq,
  type Node,
  Pair,
  Scalar,
  type ScalarTag,
  stringify,
  YAMLMap,
  YAMLSeq,
} from 'yaml';
import { lineBefore, withLineEnding } from './lines.ts';
import type { Properties } from './property-values.ts';

/** Each new item is compared with each old one. In a longer list, it takes the style of the one at its place. */
const MOST_MATCHED = 500;

/** YAML as its owner wrote it. Written from its value, `007` would become `7`. */
class Spelling {
  /** `column` is that of the key or the dash that the text stood after. */
  constructor(
    readonly text: string,
    readonly column = 0,
    readonly isItem = false,
  ) {}
}

const SPELLING: ScalarTag = {
  tag: '!spelling',
  default: true,
  identify: (value) => value instanceof Spelling,
  resolve: (text) => text,
  stringify({ value }, { indent, indentStep }) {
    const { text, column, isItem } = value as Spelling;
    const margin = indent.slice(isItem ? '- '.length : indentStep.length);
    return withLineEnding(text, '\n')
      .replace(/\n *$/, '')
      .replaceAll(new RegExp(`\n(?=.) {0,${column}}`, 'g'), `\n${margin}`);
  },
};

const isRecord = (value: unknown): value is Properties =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Each scalar in a value, with its key. */
const leavesOf = (value: unknown, key = ''): string[] =>
  typeof value === 'object' && value !== null
    ? Object.entries(value).flatMap(([name, entry]) => leavesOf(entry, name))
    : [JSON.stringify([key, value])];

const marksOf = (value: unknown): string[] => [JSON.stringify(value), ...leavesOf(value)];

/** For each new item, the place of the old one that is most like it, or -1. */
function oldPlaces(oldItems: unknown[], items: unknown[]): number[] {
  if (Math.max(oldItems.length, items.length) > MOST_MATCHED) return [...items.keys()];
  const oldMarks = oldItems.map(marksOf);
  const pairs = items.flatMap((item, at) => {
    const marks = new Set(marksOf(item));
    return oldMarks.map((old, place) => ({
      at,
      place,
      shared: old.filter((mark) => marks.has(mark)).length,
    }));
  });
  const places = items.map(() => -1);
  for (const { at, place, shared } of pairs.sort((a, b) => b.shared - a.shared))
    if (shared > 0 && places[at] === -1 && !places.includes(place)) places[at] = place;
  return places;
}

/** The text from `start` to the end of an entry of `parent`, which has no brackets, and of that entry's comments. */
function copyOf(yaml: string, parent: Node, start: number | undefined, entry: Node): Scalar {
  const first = parent.range?.[0] ?? 0;
  const column = first - lineBefore(yaml, first + 1).start;
  return new Scalar(
    new Spelling(yaml.slice(start, entry.range?.[2]).replace(/^ /, ''), column, isSeq(parent)),
  );
}

function listLike(yaml: string, old: YAMLSeq<Node>, had: unknown[], values: unknown[]): Node {
  const list = new YAMLSeq<Node>();
  list.flow = old.flow || values.length === 0;
  list.items = oldPlaces(had, values).map((place, at) => {
    const item = old.items[place];
    const isCopied =
      isScalar(item) && item.value !== null && !item.tag && !old.flow && had[place] === values[at];
    const node = isCopied
      ? copyOf(yaml, old, item.range?.[0], item)
      : inStyleOf(yaml, item, had[place], values[at]);
    const { anchor, commentBefore, spaceBefore } = (item ?? {}) as Scalar;
    return Object.assign(node, { anchor, commentBefore, spaceBefore: spaceBefore && at > 0 });
  });
  return list;
}

function mapLike(yaml: string, old: YAMLMap<Node, Node | null>, had: Properties, values: Properties): Node {
  const map = new YAMLMap();
  const rest = new Map(Object.entries(values));
  for (const { key, value } of old.items) {
    const name = String(key);
    if (!rest.delete(name)) continue;
    const isCopied = value && !old.flow && isDeepStrictEqual(had[name], values[name]);
    const node = isCopied
      ? copyOf(yaml, old, yaml.indexOf(':', key.range?.[1]) + 1, value)
      : inStyleOf(yaml, value, had[name], values[name]);
    map.items.push(new Pair(inStyleOf(yaml, key, name, name), node));
  }
  for (const [name, added] of rest) map.items.push(new Pair(name, added));
  map.flow = old.flow || map.items.length === 0;
  return map;
}

function nodeLike(yaml: string, old: Node, had: unknown, value: unknown): Node {
  if (isSeq<Node>(old) && Array.isArray(had) && Array.isArray(value)) return listLike(yaml, old, had, value);
  if (isMap<Node, Node | null>(old) && isRecord(had) && isRecord(value))
    return mapLike(yaml, old, had, value);
  if (had === value && !old.tag) return new Scalar(new Spelling(yaml.slice(old.range?.[0], old.range?.[1])));
  const node = new Document().createNode(value);
  const isOneLine = typeof value === 'string' && !value.includes('\n');
  if (isOneLine && isScalar(old) && old.type?.startsWith('QUOTE')) (node as Scalar).type = old.type;
  return node;
}

/**
 * At any depth, the entries that stay keep their brackets or dashes, their spelling and their comments.
 * `old` is a node of `yaml`, and `had` is its value.
 */
export function inStyleOf(yaml: string, old: Node | null | undefined, had: unknown, value: unknown): Node {
  if (!old) return new Document().createNode(value);
  const { anchor, comment, commentBefore, spaceBefore, type } = old as Scalar;
  // Blank lines at a block's end could not be told from those that follow it.
  if (type?.startsWith('BLOCK') && typeof value === 'string' && /\n.*\S\n?$/.test(value)) {
    const block = stringify({ key: Object.assign(new Scalar(value), { type: 'BLOCK_LITERAL', comment }) });
    return Object.assign(new Scalar(new Spelling(block.slice('key: '.length))), { anchor });
  }
  return Object.assign(nodeLike(yaml, old, had, value), { anchor, comment, commentBefore, spaceBefore });
}

export function pairText(key: string, value: unknown, listIndent = 2): string {
  const document = new Document(new Map([[key, value]]), { customTags: [SPELLING] });
  const yaml = document.toString({
    indent: Math.max(2, listIndent),
    indentSeq: listIndent > 0,
    lineWidth: 0,
    blockQuote: false,
    flowCollectionPadding: false,
    doubleQuotedMinMultiLineLength: Infinity,
  });
  return yaml.replace(/\n+$/, '');
}
