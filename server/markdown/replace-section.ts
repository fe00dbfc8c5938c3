import { AppError } from '../contract/errors.ts';
import { type EditOptions, gapBelow, inPageStyle, insertBlock } from './append.ts';
import { isBlockProperty } from './blocks.ts';
import { definitionsIn } from './footers.ts';
import { bodyStartOf } from './frontmatter-place.ts';
import {
  asBlock,
  insertLines,
  lastFilledLine,
  lineBefore,
  lineEndingOf,
  lineNumberAt,
  linesOf,
  withLineEnding,
} from './lines.ts';
import { asBullets, type OutlineBlock } from './outline.ts';
import type { Range } from './parsed-page.ts';
import { isBoard } from './plugin-data.ts';
import { type Body, readBody } from './prose.ts';
import { assertEdgesCertain, editedSection, findSection, type Section, withoutHeading } from './sections.ts';
import { splice } from './splice.ts';

/** On a board, this line under a lane's heading makes it the lane of finished cards. */
const COMPLETE = '**Complete**';

/** Replaces what lies under a heading, subsections included. The heading and the blank lines around stay. */
export function replaceSection(
  text: string,
  name: string,
  content: string,
  options: EditOptions = {},
): string {
  const body = readBody(text, bodyStartOf(text));
  const section = editedSection(text, body, name, options.bullet ?? false);
  assertEdgesCertain(text, body, section);
  assertRunsOverNothing(text, body, section);
  const { heading, end, block: parent } = section;
  const sent = withoutHeading(asBlock(content), text, heading);
  const asRead = text.slice(heading.end, findSection(text, body.headings, name).end);
  if (sent === asBlock(asRead)) return text;

  const afterHeading = lineBefore(text, heading.end).next;
  if (parent && heading.scopeEnd && text.slice(parent.end, heading.scopeEnd).trim() !== '')
    throw headsSiblings();
  const whole = withDefinitionsKept(text, body, { start: afterHeading, end }, sent);
  if (parent) return replaceChildren(text, afterHeading, parent, whole);

  // A Logseq heading without a bullet is a block too, and keeps its properties.
  const below = options.bullet ? afterProperties(text, afterHeading) : afterHeading;
  const block = options.bullet ? asBlock(whole.slice(afterProperties(whole, 0))) : whole;
  const filled = text.slice(below, end).search(/\S/);
  const lines = isBoard(text) ? asLane(block, text.slice(below, end)) : inPageStyle(text, block, options);
  if (filled === -1) return lines === '' ? text : insertBlock(text, below, lines);

  const last = lastFilledLine(text, end);
  if (lines === '') return splice(text, [{ start: below, end: last.next, insert: '' }]);
  const { start } = lineBefore(text, below + filled + 1);
  const insert = withLineEnding(lines + gapBelow(text, last.next), lineEndingOf(text));
  return splice(text, [{ start, end: last.end, insert }]);
}

function headsSiblings(): AppError {
  return new AppError(
    'heading_ambiguous',
    'This heading is a list item with no children, so it is unclear whether the items after it are its section.',
    'Change those items with a literal edit, or append under the heading.',
  );
}

function afterProperties(text: string, from: number): number {
  for (const line of linesOf(text, from)) if (!isBlockProperty(line.text)) return line.start;
  return text.length;
}

function asLane(block: string, oldLane: string): string {
  const cards = asBullets(asBlock(block.replace(COMPLETE, '')), '', '- [ ] ');
  const isComplete = [block, oldLane].some((lane) => lane.trimStart().startsWith(COMPLETE));
  return isComplete ? asBlock(`${COMPLETE}\n${cards}`) : cards;
}

/** The block keeps its properties. What was sent above the first child, indented as the block's own text, stays that. */
function replaceChildren(text: string, below: number, parent: OutlineBlock, block: string): string {
  const properties = parent.ownLines.map((line) => line.text).filter(isBlockProperty);
  const firstChild = block.search(/^(?:\S|[ \t]+[-+*](?:\s|$))/m);
  const ownEnd = firstChild === -1 ? block.length : firstChild;
  const isKept = (line: string): boolean => properties.some((kept) => kept.trim() === line.trim());
  const without = (lines: string): string =>
    asBlock(Array.from(linesOf(lines), (line) => (isKept(line.text) ? '' : `${line.text}\n`)).join(''));

  const children = block.slice(ownEnd).split('\n');
  const firstNew = children.findIndex((line) => !isKept(line));
  const lines = [
    ...properties,
    without(block.slice(0, ownEnd)),
    firstNew === -1 ? '' : asBullets(asBlock(children.slice(firstNew).join('\n')), parent.childIndent),
  ].filter((part) => part !== '');
  const emptied = text.slice(0, below) + text.slice(parent.end);
  if (lines.length === 0) return emptied;
  const replaced = insertLines(emptied, below, lines.join('\n'));
  const wasUnended = parent.end === text.length && !/[\r\n]$/.test(text);
  return wasUnended ? replaced.replace(/(?:\r\n?|\n)$/, '') : replaced;
}

/** A definition that the rest of the page uses outlasts its section, and one that the page keeps is not doubled. */
function withDefinitionsKept(text: string, { prose }: Body, range: Range, block: string): string {
  const written = (page: string, { start, end }: Range): string => asBlock(page.slice(start, end));
  const all = definitionsIn(text, prose, { start: 0, end: text.length });
  if (all.length === 0) return block;
  const isReplaced = ({ start }: Range): boolean => start >= range.start && start < range.end;
  const staying = new Set(all.filter((each) => !isReplaced(each)).map((each) => written(text, each)));

  const sent = definitionsIn(block, readBody(block, 0).prose, { start: 0, end: block.length });
  const doubled = sent.filter((each) => staying.has(written(block, each)));
  const fresh = splice(
    block,
    doubled.map((each) => ({ ...each, insert: '' })),
  );
  const sentLabels = new Set(sent.map(({ label }) => label));
  const rest = `${prose.slice(0, range.start)}${block}${prose.slice(range.end)}`.toLowerCase();
  const used = new Set(rest.match(/\[[^[\]]{1,200}\]/g));
  const needed = all.filter(
    (each) => isReplaced(each) && used.has(each.label) && !sentLabels.has(each.label),
  );
  return asBlock([asBlock(fresh), ...needed.map((each) => written(text, each))].join('\n\n'));
}

/** To Markdown the rest of the page is part of an unclosed block. To its author, it is more likely not. */
function assertRunsOverNothing(text: string, { unclosed }: Body, { heading, end }: Section): void {
  const laterSection = new RegExp(`^#{1,${heading.level}}[ \\t]`, 'm');
  if (!unclosed || !laterSection.test(text.slice(unclosed.start, end))) return;
  throw new AppError(
    'heading_ambiguous',
    `The code or HTML that opens on line ${lineNumberAt(text, unclosed.start)} is never closed, so it is unclear where the section ends.`,
    'Close it with a literal edit first.',
  );
}
