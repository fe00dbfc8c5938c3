// What each line of a page belongs to: a heading, a list item or key, a table, a callout, or a fenced block.
import { scanBlocks } from '../../../markdown/blocks.ts';
import { bodyStartOf, locateFrontmatter } from '../../../markdown/frontmatter-place.ts';
import type { Heading, Range } from '../../../markdown/parsed-page.ts';
import type { Hunk } from './hunks.ts';

export interface Line {
  text: string;
  /** The same in every text of a merge: its number in the base, or its words if it is new. */
  id: number | string;
  /** The hunk that wrote it. */
  hunk?: Hunk;
  /** An `inner` line is part of its parent: fenced code, a heading's underline, or the frontmatter's last line. */
  kind?: 'heading' | 'item' | 'table' | 'callout' | 'inner';
  /** A heading has one, also where it is an item, as in Logseq. */
  level?: number;
  parent?: Line;
  isFar?: boolean;
}

const ITEM = /^[\s>]*(?:[-*+](?: |$)|\d+[.)] |[\w-]+:\s*$)/;
const TABLE_RULE = /^(?=.*\|)(?=.*-)[\s>|:-]+$/;

export const isFilled = ({ text }: Line): boolean => /[^\s>]/.test(text);
export const isHead = (line?: Line): boolean => ['heading', 'table', 'callout'].includes(line?.kind ?? '');
export const isHeading = (text: string): boolean => /#\s/.test(text) && !!blocksOf(text)[0]?.level;
/** The spaces and quote marks that a line starts with. */
const indentOf = (text: string): string => /^[ \t>]*/.exec(text)?.[0].replaceAll('\t', '    ') ?? '';

/** The headings and the code of a page, in its order. */
function blocksOf(page: string): (Range & Partial<Heading>)[] {
  const { headings, code, unclosed } = scanBlocks(page, bodyStartOf(page));
  const rest = unclosed?.fence ? [{ start: unclosed.start, end: page.length }] : [];
  return [...headings, ...code, ...rest].sort((a, b) => a.start - b.start);
}

function kindOf(text: string, next = ''): Line['kind'] {
  if (/^[\s>]*> ?\[!/.test(text)) return 'callout';
  if (text.includes('|') && TABLE_RULE.test(next)) return 'table';
  return ITEM.test(text) ? 'item' : undefined;
}

export function outlineOf(lines: Line[]): Line[] {
  const page = lines.map(({ text }) => text).join('\n');
  const yamlEnd = locateFrontmatter(page)?.end ?? -1;
  const ahead = blocksOf(page).reverse();
  const open: { above: Line; indent: string }[] = [];
  let latest: { opener: Line; end: number } | undefined;
  let next = 0;
  return lines.map(({ text, id, hunk }, at): Line => {
    const start = next;
    next += text.length + 1;
    if (start === yamlEnd) return { text, id, hunk, kind: 'inner', parent: open.splice(0)[0]?.above };
    if (latest && start < latest.end) return { text, id, hunk, kind: 'inner', parent: latest.opener };
    const block = (ahead.at(-1)?.start ?? next) < next ? ahead.pop() : undefined;
    const isYaml = start < yamlEnd;
    const level = block?.level;
    const kind = isYaml ? 'item' : level && !block.scopeEnd ? 'heading' : kindOf(text, lines[at + 1]?.text);
    const line: Line = { text, id, hunk, kind, level, parent: undefined, isFar: false };
    if (block) latest = { opener: line, end: block.end };
    if (!isFilled(line)) return line;

    // The frontmatter's first line holds its keys, and YAML lets a list stand at the indent of its key.
    const indent = indentOf(text) + (isYaml && at > 0 ? (/^\s*- /.test(text) ? '  ' : ' ') : '');
    const isJoined = lines[at - 1]?.text.trim() !== '';
    const closed = open.findIndex(({ above, indent: outer }) => {
      if (above.kind === 'heading') return kind === 'heading' && Number(level) <= Number(above.level);
      if (above.kind === 'table') return !isJoined || !text.includes('|');
      if (above.kind === 'callout') return !isJoined || !/^\s*>/.test(text);
      return !indent.startsWith(`${outer} `);
    });
    const depth = closed === -1 ? open.length : closed;
    line.parent = open[depth - 1]?.above;
    if (isYaml && /^\s*#/.test(text)) return line;
    open.length = depth;
    if (kind) open.push({ above: line, indent });
    return line;
  });
}

/** For each line, and for the end, the number of the nearest heading's line above it, or -1. */
export function headingsAbove(lines: Line[]): number[] {
  let heading = -1;
  return [heading, ...lines.map(({ level }, at) => (heading = level ? at : heading))];
}
