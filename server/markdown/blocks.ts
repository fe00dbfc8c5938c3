import { Cursor, QUOTE, RULE, TAB } from './line-cursor.ts';
import { CONFLICT_LINE, type Line, linesOf, oneLine } from './lines.ts';
import type { Heading, Range } from './parsed-page.ts';

export interface Blocks {
  headings: Heading[];
  /** Indented code and closed fences. A fence left open is more likely a slip, and must not mask `#private`. */
  code: Range[];
  /** Paragraphs, headings and table rows that hold a backtick. A code span cannot leave its own. */
  withBackticks: Range[];
  /** Git's merge conflicts, each from its first marker to its last. */
  conflicts: Range[];
  /** The fence or HTML that the text leaves open outside any list or quote. */
  unclosed: { start: number; fence: string | null } | null;
}

/** An underline makes a heading of a paragraph from its `titleStart`, which lies past the end if it may not. */
type Leaf =
  | { kind: 'paragraph'; start: number; end: number; ticks: boolean; titleStart: number }
  | { kind: 'fence'; start: number; marker: string }
  | { kind: 'html'; start: number; closer: RegExp };

const MAX_DEPTH = 32;
const MAX_HEADING_CHARS = 300;

const FENCE = /^(?:`{3,}(?=[^`]*$)|~{3,})/;
const BLOCK_PROPERTY =
  /^\s*(?:[\p{L}\p{N}_.-]{1,100}::(?:\s|$)|(?:SCHEDULED|DEADLINE|CLOCK): |:(?:LOGBOOK|END):\s*$)/u;
const ATX = /^#{1,6}(?=[ \t]|$)/;
/** A single dash is an empty block in an outline. */
const UNDERLINE = /^(?:=+|--+)[ \t]*$/;
const COMMENT_EDGE = /^\s*%%|^[^%]*%%\s*$/;
const HTML_BLOCKS: [opener: RegExp, closer: RegExp][] = [
  [/^<!--/, /-->/],
  [/^<(?:script|pre|style|textarea)(?![^\s>])/i, /<\/(?:script|pre|style|textarea)>/i],
  [/^<\/?(?:div|p|table|details|summary|section|figure|center|[uod]l|h[1-6])(?![^\s/>])/i, /^$/],
];

export const isBlockProperty = (line: string): boolean => BLOCK_PROPERTY.test(line);

function holdsOnlyProperties(text: string, from: number, to: number): boolean {
  for (const line of linesOf(text, from, to)) {
    if (line.text.trim() !== '' && !isBlockProperty(line.text)) return false;
  }
  return true;
}

/**
 * CommonMark's block structure, as far as it decides what is code and what is a heading. It makes one
 * pass and builds no tree, which a full parser cannot do for a 10 MB page or at indexing speed.
 */
export function scanBlocks(text: string, from: number): Blocks {
  const blocks: Blocks = { headings: [], code: [], withBackticks: [], conflicts: [], unclosed: null };
  const containers: number[] = [];
  let leaf = null as Leaf | null;
  let conflictStart: number | undefined;
  /** The headings in list items whose sections are still open, the deepest last. */
  const scopes: { heading: Heading; depth: number; opensItem: boolean; headsSiblings?: boolean }[] = [];

  /** Ends at `at` the sections in items deeper than `depth`, and at that depth those of `level` or below. */
  function endScopes(at: number, depth: number, level = Infinity): void {
    for (let last = scopes.at(-1); last; last = scopes.at(-1)) {
      if (last.depth < depth || (last.depth === depth && last.heading.level < level)) return;
      last.heading.scopeEnd = at;
      scopes.pop();
    }
  }

  /** A heading with nothing else in its item heads the items that follow at its depth, as people read it. */
  function headsNextItem(at: number, depth: number): boolean {
    endScopes(at, depth);
    const last = scopes.at(-1);
    if (last?.depth !== depth || !last.opensItem) return false;
    return (last.headsSiblings ??= holdsOnlyProperties(text, last.heading.end, at));
  }

  function begin(next: Leaf | null): void {
    if (leaf?.kind === 'paragraph' && leaf.ticks) blocks.withBackticks.push(leaf);
    leaf = next;
  }

  /** A conflict's markers only part its sides: `=======` underlines nothing, and `>>>>>>>` quotes nothing. */
  function readConflictLine({ text: marker, start, end }: Line): void {
    if (leaf?.kind === 'paragraph') begin(null);
    conflictStart ??= start;
    if (!marker.startsWith('>')) return;
    blocks.conflicts.push({ start: conflictStart, end });
    conflictStart = undefined;
  }

  function readLine(line: Line): void {
    // Most lines are these, and need no closer look.
    if (containers.length === 0 && leaf?.kind === 'fence' && !line.text.includes(leaf.marker)) return;
    if (containers.length === 0 && leaf?.kind !== 'html' && leaf?.kind !== 'fence' && line.text === '')
      return begin(null);
    const mayBeMarker = conflictStart !== undefined || line.text.startsWith('<');
    if (mayBeMarker && CONFLICT_LINE.test(line.text)) return readConflictLine(line);

    const cursor = new Cursor(line.text);
    const kept = cursor.continueContainers(containers);
    const inside = kept === containers.length;
    if (inside && leaf?.kind === 'fence') {
      if (!closesFence(cursor, leaf.marker)) return;
      blocks.code.push({ start: leaf.start, end: line.end });
      return begin(null);
    }
    if (inside && leaf?.kind === 'html') return leaf.closer.test(cursor.rest()) ? begin(null) : undefined;
    if (inside && leaf?.kind === 'paragraph' && leaf.titleStart < leaf.end && cursor.indent < TAB) {
      if (UNDERLINE.test(cursor.rest())) {
        const title = oneLine(text.slice(leaf.titleStart, leaf.end)).slice(0, MAX_HEADING_CHARS);
        const level = cursor.rest().startsWith('=') ? 1 : 2;
        blocks.headings.push({ start: leaf.titleStart, end: line.end, level, text: title });
        return begin(null);
      }
    }

    const opened = cursor.openContainers(MAX_DEPTH - kept);
    const rest = cursor.rest();
    const indented = cursor.indent >= TAB;
    const ticks = rest.includes('`');
    if (leaf?.kind === 'paragraph' && opened.length === 0 && rest !== '' && (indented || !opensBlock(rest))) {
      leaf.end = line.end;
      leaf.ticks ||= ticks;
      leaf.titleStart = titleStartAfter(line, leaf.titleStart);
      return;
    }
    // `1. ## Step` with plain text right below it is an ordinary heading, and no block of an outline.
    const outer = containers.length === 1 && !inside && opened.length === 0 ? scopes.at(-1) : undefined;
    if (outer && text.slice(outer.heading.end, line.start).trim() === '') scopes.pop();
    endScopes(line.start, opened.length > 0 && headsNextItem(line.start, kept + 1) ? kept + 1 : kept);
    if (!inside || opened.length > 0) containers.splice(kept, MAX_DEPTH, ...opened);
    begin(null);
    if (rest === '') return;
    const { start, end } = line;
    if (indented) return void blocks.code.push({ start: start + cursor.at, end });

    const marker = FENCE.exec(rest)?.[0];
    if (marker) return begin({ kind: 'fence', start: start + cursor.at, marker });
    const closer = htmlCloser(rest);
    if (closer) return closer.test(rest) ? undefined : begin({ kind: 'html', start, closer });
    if (RULE.test(rest)) return;
    begin({
      kind: 'paragraph',
      start,
      end,
      ticks,
      titleStart: containers.length === 0 ? titleStartAfter(line, start) : Infinity,
    });
    const level = ATX.exec(rest)?.[0].length;
    // Logseq writes its headings in list items; one in a quote belongs to what is quoted.
    if (level && !containers.includes(QUOTE)) {
      const heading = { start, end, level, text: headingText(rest.slice(level)) };
      blocks.headings.push(heading);
      endScopes(start, containers.length, level);
      if (containers.length > 0)
        scopes.push({ heading, depth: containers.length, opensItem: opened.length > 0 });
    }
    if (level || rest.startsWith('|')) begin(null);
  }

  for (const line of linesOf(text, from)) readLine(line);
  endScopes(text.length, 0);
  if (leaf && leaf.kind !== 'paragraph' && containers.length === 0)
    blocks.unclosed = { start: leaf.start, fence: leaf.kind === 'fence' ? leaf.marker : null };
  begin(null);
  return blocks;
}

/** In a formula, a line with only `=` underlines no heading. Nor is a `%%` comment part of one. */
function titleStartAfter({ text, next }: Line, titleStart: number): number {
  if (text.includes('$$')) return Infinity;
  return text.includes('%%') && COMMENT_EDGE.test(text) ? Math.max(titleStart, next) : titleStart;
}

function opensBlock(rest: string): boolean {
  return rest.startsWith('|') || ATX.test(rest) || FENCE.test(rest) || RULE.test(rest) || !!htmlCloser(rest);
}

function htmlCloser(rest: string): RegExp | undefined {
  return rest.startsWith('<') ? HTML_BLOCKS.find(([opener]) => opener.test(rest))?.[1] : undefined;
}

function closesFence(cursor: Cursor, marker: string): boolean {
  if (cursor.indent >= TAB || !cursor.line.startsWith(marker, cursor.at)) return false;
  return /^(?:`+|~+)[ \t]*$/.test(cursor.rest());
}

function headingText(written: string): string {
  return written
    .trim()
    .slice(0, MAX_HEADING_CHARS)
    .replace(/(?:^|[ \t])#+$/, '')
    .trimEnd();
}
