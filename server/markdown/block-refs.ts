import { bodyStartOf } from './frontmatter-place.ts';
import { type Line, linesOf } from './lines.ts';
import type { Range } from './parsed-page.ts';

const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/.source;
const REFERENCE = new RegExp(`\\(\\(${UUID}\\)\\)`, 'gi');
const ID_PROPERTY = new RegExp(`id:: (${UUID})`, 'gi');
const ITEM = /^[ \t>]*(?:[-+*]|\d{1,9}[.)])(?:[ \t]|$)/;
const HEADING = /^#{1,6}[ \t]/;

/** Logseq's `((uuid))`, and where it is written. */
export interface BlockRef {
  name: string;
  start: number;
}

export function isBlockRef(text: string): boolean {
  return text.match(REFERENCE)?.[0] === text;
}

export function blockRefsIn(prose: string): BlockRef[] {
  if (!prose.includes('((')) return [];
  return [...prose.matchAll(REFERENCE)].map((match) => ({ name: match[0], start: match.index }));
}

/** The names by which other pages can refer to this one's blocks, each as `((uuid))`. */
export function blockNamesIn(prose: string): string[] {
  if (!prose.includes('id:: ')) return [];
  return [...prose.matchAll(ID_PROPERTY)].map(([, uuid]) => `((${uuid}))`);
}

const isBlank = (line: Line | undefined): boolean => !line || line.text.trim() === '';

/** In columns, counting the marks of a quote. */
function indentOf({ text }: Line): number {
  return text.slice(0, text.search(/[^ \t>]|$/)).replaceAll('\t', '    ').length;
}

/** The list item that holds a line, with the items below it; or else the line's paragraph, quote or table. */
function blockAround(lines: Line[], at: number, withChildren: boolean): Range {
  const textAt = (index: number): string => lines[index]?.text ?? '';
  const startsBlock = (index: number): boolean =>
    ITEM.test(textAt(index)) ||
    isBlank(lines[index - 1]) ||
    HEADING.test(textAt(index)) ||
    HEADING.test(textAt(index - 1));
  let first = at;
  while (!startsBlock(first)) first--;
  // Logseq writes a block that is a heading without a bullet, and its `id::` on the next line.
  if (textAt(first).startsWith('id:: ') && HEADING.test(textAt(first - 1))) first--;
  const head = lines[first] as Line;
  let end = lines[at]?.end ?? head.end;
  for (const line of ITEM.test(head.text) || HEADING.test(head.text) ? lines.slice(at + 1) : []) {
    if (isBlank(line)) continue;
    if (indentOf(line) <= indentOf(head) || (!withChildren && ITEM.test(line.text))) break;
    end = line.end;
  }
  return { start: head.start, end };
}

/** The block that Obsidian's `^id` or Logseq's `((uuid))` names. `prose` is the text with its code blanked out. */
export function findBlock(text: string, prose: string, name: string, withChildren = true): Range | undefined {
  const ending = (isBlockRef(name) ? `id:: ${name.slice(2, -2)}` : name).toLowerCase();
  const lines = [...linesOf(text, bodyStartOf(text))];
  const written = (line: Line): string => prose.slice(line.start, line.end).trim().toLowerCase();
  const at = lines.findIndex((line) => written(line).endsWith(ending));
  const marked = lines[at];
  if (!marked) return undefined;
  if (written(marked) !== name.toLowerCase()) return blockAround(lines, at, withChildren);

  // An id on a line of its own names the whole list, table or quote above it.
  let first = lines.findLastIndex((line, index) => index < at && !isBlank(line));
  while (!isBlank(lines[first - 1]) && !HEADING.test(lines[first - 1]?.text ?? '')) first--;
  return { start: lines[first]?.start ?? marked.start, end: marked.end };
}
