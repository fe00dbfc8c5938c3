import { AppError } from '../contract/errors.ts';
import { closingRule, definitionsStart, footerStart } from './footers.ts';
import { bodyStartOf } from './frontmatter-place.ts';
import { RULE } from './line-cursor.ts';
import { asBlock, insertLines, lastFilledLine, lineBefore } from './lines.ts';
import { asBullets } from './outline.ts';
import { belongsToPlugin, isBoard } from './plugin-data.ts';
import { type Body, readBody } from './prose.ts';
import { assertEdgesCertain, editedSection, type Section, withoutHeading } from './sections.ts';
import { tablesOf } from './tables.ts';
import { isTimelineEntry, timelineStart } from './timeline.ts';

export interface EditOptions {
  /** The page is one of Logseq's outlines, so the text becomes blocks. */
  bullet?: boolean | undefined;
}

export interface AppendOptions extends EditOptions {
  heading?: string | undefined;
}

const HEADING = /^#{1,6}[ \t]/;
const ONLY_TITLE = /^(?:# .*)?$/;
const FOOTNOTE = /^\[\^[^\]]+\]:/;
const LIST_ITEM = /^\s*(?:[-+*]|\d+[.)])(?:\s|$)/;

/** Only ever inserts lines. */
export function appendText(text: string, addition: string, options: AppendOptions = {}): string {
  const { heading, bullet = false } = options;
  const body = readBody(text, bodyStartOf(text));
  const section = heading === undefined ? null : editedSection(text, body, heading, bullet);
  const sent = section ? withoutHeading(asBlock(addition), text, section.heading) : asBlock(addition);
  if (sent === '') throw new AppError('invalid_params', 'There is no text to add.', 'Send some text.');
  if (section?.block) {
    assertEdgesCertain(text, body, section);
    return insertLines(text, section.end, asBullets(sent, section.block.childIndent));
  }

  const block = inPageStyle(text, sent, options);
  const goesLast = !belongsToPlugin(text) && (isTimelineEntry(block) || isDefinitions(block));
  let end = text.length;
  if (section) end = endOfSection(text, body, section, block);
  else if (!goesLast) end = endOfNotes(text, body);

  const openFence = body.unclosed?.fence;
  if (end === text.length && openFence) return insertLines(text, end, `${openFence}\n${block}`);
  const isVeryEnd = end === text.length && heading === undefined;
  const isVeryStart = text.slice(0, end).trim() === '';
  return insertBlock(text, isVeryEnd || isVeryStart ? end : lastFilledLine(text, end).next, block);
}

/** A board shows only lanes and cards, and an outline only blocks. */
export function inPageStyle(text: string, block: string, { bullet }: EditOptions): string {
  if (isBoard(text) && !HEADING.test(block)) return asBullets(block, '', '- [ ] ');
  return bullet ? asBullets(block) : block;
}

function isDefinitions(block: string): boolean {
  return definitionsStart(block, block, { start: 0, end: block.length }) === 0;
}

/** Inserts lines, with a blank one wherever they would otherwise become part of their neighbour. */
export function insertBlock(text: string, end: number, block: string): string {
  const bodyStart = bodyStartOf(text);
  const at = text.slice(bodyStart, end).trim() === '' ? bodyStart : end;
  const above = at > bodyStart ? lineBefore(text, at).text : '';
  const gapAbove = wouldMerge(above, block) ? '\n' : '';
  return insertLines(text, at, gapAbove + block + gapBelow(text, at));
}

/** What new lines must end with, if the line at `at` is not to become part of them. */
export function gapBelow(text: string, at: number): string {
  const below = at < text.length ? lineBefore(text, at + 1).text : '';
  return below.trim() === '' || HEADING.test(below) || LIST_ITEM.test(below) ? '' : '\n';
}

function wouldMerge(above: string, block: string): boolean {
  if (above.trim() === '') return false;
  if (HEADING.test(block) || /^[ \t]*(?:-{2,}|=+)[ \t]*(?:\n|$)/.test(block)) return true;
  if (LIST_ITEM.test(above) || /^\s/.test(above)) return !LIST_ITEM.test(block) && !/^\s/.test(block);
  if (above.startsWith('<') || FOOTNOTE.test(above)) return true;
  return (/^[|>]/.test(above) || block.startsWith('|')) && block[0] !== above[0];
}

/** Text goes above the section's subsections, so as not to be filed under the last of them. */
function endOfSection(text: string, body: Body, section: Section, block: string): number {
  const next = HEADING.test(block) ? undefined : body.headings.find(({ start }) => start > section.start);
  const start = lineBefore(text, section.heading.end).next;
  const end = footerStart(text, body, { start, end: Math.min(section.end, next?.start ?? section.end) });
  assertEdgesCertain(text, body, { start: section.start, end });
  const rule = isDefinitions(block) ? null : closingRule(text, body, { start, end });
  // An entry that brings its own rule follows the rule of the last.
  const bringsRule = RULE.test(lastFilledLine(block, block.length).text);
  return rule && (rule.hasFooter || !bringsRule) ? rule.start : end;
}

/** GBrain keeps its tables and then its timeline below the notes. */
function endOfNotes(text: string, body: Body): number {
  const { headings, uncommented } = body;
  let end = timelineStart(uncommented) ?? text.length;
  for (const { kind, lines } of tablesOf(text).slice(-2).reverse()) {
    const [first, next] = [lines[0]?.start ?? 0, lines.at(-1)?.next ?? 0];
    if (next > end || text.slice(next, end).trim() !== '') continue;
    const above = lastFilledLine(text, first);
    const title = headings.find((heading) => heading.start === above.start);
    if (title?.text.toLowerCase() === kind) end = title.start;
  }
  const start = bodyStartOf(text);
  end = footerStart(text, body, { start, end });
  const rule = closingRule(text, body, { start, end });
  // Links right below the title head the page.
  return rule?.hasFooter && !ONLY_TITLE.test(text.slice(start, rule.start).trim()) ? rule.start : end;
}
