// Writes a YAML value in the style of the one that it replaces.
import {
  Document,
  isMap,
  isScalar,
  isSeq,
  type Node,
  Pair,
  Scalar,
  type ScalarTag,
  YAMLMap,
  YAMLSeq,
} from 'yaml';

/** A scalar as its owner spelled it. Written from its value, `007` would become `7`. */
class Spelling {
  text = '';
}

const SPELLING: ScalarTag = {
  tag: '!spelling',
  default: true,
  identify: (value) => value instanceof Spelling,
  resolve: (text) => text,
  stringify: ({ value }) => (value as Spelling).text,
};

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const entriesOf = (value: unknown): string[] =>
  typeof value === 'object' && value !== null
    ? Object.entries(value).map((entry) => JSON.stringify(entry))
    : [];

/** For each new item, the place of an old one that is equal to it, or else has an entry in common with it. */
function oldPlaces(oldItems: unknown[], items: unknown[]): number[] {
  const places = items.map(() => -1);
  const free = new Set(oldItems.keys());
  for (const marksOf of [(value: unknown) => [JSON.stringify(value)], entriesOf]) {
    const marked = [...free].flatMap((place) => marksOf(oldItems[place]).map((mark) => ({ mark, place })));
    const byMark = new Map(marked.map(({ mark }): [string, number[]] => [mark, []]));
    for (const { mark, place } of marked) byMark.get(mark)?.push(place);
    for (const [at, item] of items.entries()) {
      if (places[at] !== -1) continue;
      const alike = marksOf(item).map((mark) => byMark.get(mark)?.shift() ?? -1);
      const place = alike.find((each) => free.has(each)) ?? -1;
      places[at] = place;
      free.delete(place);
    }
  }
  return places;
}

function nodeLike(yaml: string, old: Node, had: unknown, value: unknown): Node {
  if (isSeq<Node>(old) && Array.isArray(had) && Array.isArray(value)) {
    const list = new YAMLSeq();
    list.flow = old.flow || value.length === 0;
    list.items = oldPlaces(had, value).map((place, at) =>
      inStyleOf(yaml, old.items[place], had[place], value[at]),
    );
    return list;
  }
  if (isMap<Node, Node | null>(old) && isRecord(had) && isRecord(value)) {
    const map = new YAMLMap();
    const rest = new Map(Object.entries(value));
    for (const pair of old.items) {
      const name = String(pair.key);
      if (rest.has(name))
        map.items.push(new Pair(pair.key, inStyleOf(yaml, pair.value, had[name], rest.get(name))));
      rest.delete(name);
    }
    for (const [name, added] of rest) map.items.push(new Pair(name, added));
    map.flow = old.flow || map.items.length === 0;
    return map;
  }
  if (!isScalar(old) || old.value !== value) return new Document().createNode(value);
  const [start, end] = old.range ?? [];
  const text = yaml.slice(start, end);
  if (old.tag || text === '' || /[\r\n]/.test(text)) return old.clone() as Scalar;
  const gap = /^[ \t]+(?=#)/.exec(yaml.slice(end))?.[0] ?? '';
  return new Scalar(Object.assign(new Spelling(), { text: text + gap }));
}

/**
 * At any depth, the entries that stay keep their brackets or dashes, their spelling and their comments.
 * `old` is a node of `yaml`, and `had` is its value.
 */
export function inStyleOf(yaml: string, old: Node | null | undefined, had: unknown, value: unknown): Node {
  if (!old) return new Document().createNode(value);
  const { anchor, comment, commentBefore, spaceBefore } = old as Scalar;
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
  return yaml.replace(/\n$/, '');
}
