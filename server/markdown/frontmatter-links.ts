import { isScalar, isSeq, type ParsedNode } from 'yaml';
import type { Frontmatter } from './frontmatter.ts';
import { scanInline } from './inline.ts';
import type { Link } from './parsed-page.ts';

/** In these GBrain takes a plain value for the name of a page. */
const NAMING_KEY =
  /^(?:company|companies|founded|key_people|partner|investors|lead|attendees|sources?|related|see_also):/m;

/** Its brackets are YAML's own, as in `tags: [work, home]`. */
const LIST_OF_WORDS = /^[\w-]+: \[[\p{L}\p{N}_/, -]{0,500}\]$/gmu;

export function mightHoldLinks(yaml: string): boolean {
  return yaml.replaceAll(LIST_OF_WORDS, '').includes('[') || NAMING_KEY.test(yaml);
}

export function frontmatterLinks(text: string, { start, end, map }: Frontmatter): Link[] {
  if (!map) return scanInline(text.slice(start, end), start).links;
  return map.items.flatMap(({ key, value }) => {
    if (!isScalar(key) || !value) return [];
    const type = String(key.value);
    const written = text.slice(start + value.range[0], start + value.range[1]);
    const links = written.includes('[') ? scanInline(written, start + value.range[0], type).links : [];
    // Inside single quotes, YAML doubles an apostrophe.
    for (const link of links) link.target = link.target.replaceAll("''", "'");
    if (!NAMING_KEY.test(`${type}:`)) return links;
    const items = isSeq(value) ? value.items : [value];
    return links.concat(items.flatMap((item) => namedPage(text, start, item as ParsedNode, type) ?? []));
  });
}

function namedPage(text: string, offset: number, node: ParsedNode, type: string): Link | null {
  if (!isScalar(node) || typeof node.value !== 'string' || !/^[^[\]:\n]{1,200}$/.test(node.value))
    return null;
  const start = offset + node.range[0] + (node.type === 'PLAIN' ? 0 : 1);
  if (!text.startsWith(node.value, start)) return null;
  return {
    start,
    end: start + node.value.length,
    syntax: 'property',
    target: node.value,
    embed: false,
    type,
  };
}
