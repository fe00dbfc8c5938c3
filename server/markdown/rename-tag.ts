import { isScalar, visit } from 'yaml';
import { AppError } from '../contract/errors.ts';
import { bodyStartOf } from './frontmatter-place.ts';
import { type Frontmatter, readFrontmatter } from './frontmatter.ts';
import { scanInline } from './inline.ts';
import { spelledAsTag, tagLinks } from './logseq-tags.ts';
import type { Dialect } from './parse-page.ts';
import type { Range } from './parsed-page.ts';
import { readBody } from './prose.ts';
import { setProperties } from './set-properties.ts';
import { splice } from './splice.ts';

export interface TagRename {
  from: string;
  to: string;
}

const TAGS_KEY = /^tags?$/i;
const TAGS_LINE = /^([ \t-]{0,99}tags?:: )(.{1,2000})/gim;
/** One name of `a, [[b c]], #d #e`. */
const LISTED_NAME = /\[\[([^[\]]+)\]\]|([^\s\0,，#[\]](?:(?!\s+(?:#|\[\[))[^\0,，[\]])*)/dgu;

const folded = (name: string): string => name.normalize().toLowerCase();

/** Whether this is the tag, or one nested in it. */
export const isTagOrBelow = (tag: string, name: string): boolean =>
  `${folded(name)}/`.startsWith(`${folded(tag)}/`);

function listedNames(list: string, offset: number): Range[] {
  return Array.from(list.matchAll(LISTED_NAME), ({ indices, 1: bracketed, 2: bare = '' }) => {
    const start = offset + (indices?.[bracketed ? 1 : 2]?.[0] ?? 0);
    return { start, end: start + (bracketed ?? bare).trimEnd().length };
  });
}

/** The YAML parser is slow, so frontmatter that names no tags is not given to it. */
function frontmatterWithTags(text: string): Frontmatter | null {
  return /tag/i.test(text.slice(0, bodyStartOf(text))) ? readFrontmatter(text) : null;
}

function namesInFrontmatter(text: string): Range[] {
  const { map, start = 0 } = frontmatterWithTags(text) ?? {};
  const names: Range[] = [];
  for (const { key, value } of map?.items ?? []) {
    if (!isScalar(key) || !TAGS_KEY.test(String(key.value))) continue;
    visit(value, {
      Scalar(_, { range, type, value: written }) {
        if (!range || written === null) return;
        const quote = type?.startsWith('QUOTE') ? 1 : 0;
        const from = start + range[0] + quote;
        names.push(...listedNames(text.slice(from, start + range[1] - quote), from));
      },
    });
  }
  return names;
}

/** Where each tag's name is written, in the page's order. */
function tagNames(text: string, { logseq }: Dialect): Range[] {
  const { prose } = readBody(text, bodyStartOf(text));
  const listed = Array.from(
    prose.includes(':: ') ? prose.matchAll(TAGS_LINE) : [],
    ({ index, 1: key = '', 2: list = '' }) => listedNames(list, index + key.length),
  );
  // Of two readings that start at one place, the later counts: to Logseq, `#v1.2` is one tag.
  const readings = [listed.flat(), scanInline(prose).tagNames, logseq ? tagLinks(prose) : []];
  const byStart = new Map(
    [...namesInFrontmatter(text), ...readings.flat()].map((name) => [name.start, name]),
  );
  return [...byStart.values()].sort((a, b) => a.start - b.start);
}

/** A list that had both the old tag and the new one keeps the new one once. */
function withoutDoubles(text: string, tag: string): string {
  const lists = Object.entries(frontmatterWithTags(text)?.properties ?? {}).flatMap(([key, list]) => {
    if (!TAGS_KEY.test(key) || !Array.isArray(list)) return [];
    const names = list.map((item) => folded(String(item).replace(/^#/, '')));
    const isDouble = (name: string, at: number): boolean =>
      isTagOrBelow(tag, name) && names.indexOf(name) < at;
    return [[key, list.filter((_, at) => !isDouble(names[at] ?? '', at))]];
  });
  return setProperties(text, Object.fromEntries(lists));
}

/** Renames a tag and those nested in it, in any letter case. Code, addresses and longer tags stay. */
export function renameTag(text: string, { from, to }: TagRename, dialect: Dialect = {}): string {
  const names = tagNames(text, dialect).map(({ start, end }) => {
    const old = text.slice(start, end);
    const nested = old.split('/').slice(from.split('/').length);
    return { start, end, old, name: isTagOrBelow(from, old) ? [to, ...nested].join('/') : old };
  });
  const splices = names
    .filter(({ old, name }) => old !== name)
    .map(({ start, end, name }) => {
      const mayNeedBrackets = dialect.logseq && text[start - 1] === '#';
      return { start, end, insert: mayNeedBrackets ? spelledAsTag(name, true) : name };
    });
  if (splices.length === 0) return text;

  const renamed = splice(text, splices);
  const reread = tagNames(renamed, dialect).map(({ start, end }) => renamed.slice(start, end));
  if (names.every(({ name }, at) => reread[at] === name)) return withoutDoubles(renamed, to);
  throw new AppError(
    'invalid_params',
    `"${to}" would not be read as a tag where the old one stands.`,
    'Use letters, digits, _, - and /, with at least one letter.',
  );
}
