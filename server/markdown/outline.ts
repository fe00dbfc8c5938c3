// In an outline, as Logseq writes it, a heading is a block, and what lies under it are that block's children.
import { isBlockProperty } from './blocks.ts';
import { asBlock, type Line, lineBefore, linesOf } from './lines.ts';
import type { Heading } from './parsed-page.ts';
import { readBody } from './prose.ts';

export interface OutlineBlock {
  /** The lines between the heading and its first child. */
  ownLines: Line[];
  /** After the last line of its last descendant. */
  end: number;
  childIndent: string;
}

const BULLET = /^([ \t]*)((?:[-+*]|\d{1,9}[.)])(?: |\t|$))/;

const indentOf = (line: string): string => /^[ \t]*/.exec(line)?.[0] ?? '';
const widthOf = (line: string): number => indentOf(line).replaceAll('\t', '    ').length;

/** `prose` is the text with its code blanked out. */
function isBullet(prose: string, line: Line): boolean {
  return BULLET.test(line.text) && prose[line.start + indentOf(line.text).length] !== '\0';
}

/**
 * Null for an ordinary heading. Logseq also writes a top-level heading without a bullet, and then indents its
 * children. `limit` is where the section ends.
 */
export function outlineBlock(
  text: string,
  prose: string,
  heading: Heading,
  { isOutline, limit }: { isOutline: boolean; limit: number },
): OutlineBlock | null {
  const first = lineBefore(text, heading.end);
  // A heading on a later line of its block stands two spaces further in than the bullet.
  const [, indent = indentOf(first.text).slice(0, -2), marker] = BULLET.exec(first.text) ?? [];
  if (marker === undefined && !isOutline) return null;

  const ownLines: Line[] = [];
  let childIndent: string | undefined;
  let end = first.next;
  for (const line of linesOf(text, first.next, limit)) {
    if (line.text.trim() === '') continue;
    const isOwnProperty = childIndent === undefined && isBlockProperty(line.text);
    const isInCode = prose[line.start - 1] === '\0';
    if (widthOf(line.text) <= widthOf(indent) && !isOwnProperty && !isInCode) {
      if (marker === undefined && childIndent === undefined) return null;
      break;
    }
    if (childIndent === undefined && isBullet(prose, line)) childIndent = indentOf(line.text);
    if (childIndent === undefined) ownLines.push(line);
    end = line.next;
  }
  const step = /^ +- /m.test(text) && !/^\t+- /m.test(text) ? ' '.repeat(marker?.length ?? 2) : '\t';
  return { ownLines, end, childIndent: childIndent ?? indent + step };
}

/** Makes list items of whatever is not in one yet, and indents them all. */
export function asBullets(block: string, indent = '', marker = '- '): string {
  const outer = indentOf(block);
  const text = block.replaceAll(new RegExp(`^${outer}`, 'gm'), '');
  const { prose } = readBody(text, 0);
  let state: 'start' | 'item' | 'text' = 'start';
  const lines = Array.from(linesOf(text), (line) => {
    if (line.text.trim() === '') return line.text && indent + line.text;
    const isIndented = indentOf(line.text) !== '';
    if (isBullet(prose, line) && !isIndented) state = 'item';
    else if (state === 'text') return `${indent}  ${line.text}`;
    else if (!isIndented) {
      state = 'text';
      return indent + marker + line.text;
    }
    return indent + line.text;
  });
  return asBlock(lines.join('\n'));
}
