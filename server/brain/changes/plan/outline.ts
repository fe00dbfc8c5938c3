// What each line of a page belongs to: a heading, a list item or key, a table, a callout, or a fenced block.

export type Kind = 'heading' | 'item' | 'table' | 'callout' | 'fence' | 'text';

export interface Place {
  kind: Kind;
  /** The number of the line that it belongs to, or -1. */
  parent: number;
}

const FENCE = /^[\s>]*(`{3,}(?=[^`]*$)|~{3,})/;
const ITEM = /^[\s>]*(?:[-*+](?: |$)|\d+[.)] |[\w-]+:\s*$)/;
const TABLE_RULE = /^(?=.*\|)(?=.*-)[\s>|:-]+$/;

export const isBlank = (line: string): boolean => /^[\s>]*$/.test(line);

const levelOf = (line: string): number => /^\uFEFF?(#{1,6}) /.exec(line)?.[1]?.length ?? Infinity;
/** The spaces and quote marks that a line starts with. */
const indentOf = (line: string): string => /^[ \t>]*/.exec(line)?.[0].replaceAll('\t', '    ') ?? '';

function kindOf(line: string, next: string): Kind {
  if (levelOf(line) < Infinity) return 'heading';
  if (FENCE.test(line)) return 'fence';
  if (/^[\s>]*> ?\[!/.test(line)) return 'callout';
  if (line.includes('|') && TABLE_RULE.test(next)) return 'table';
  return ITEM.test(line) ? 'item' : 'text';
}

/** The number of the line that closes the frontmatter, or -1. */
function frontmatterEnd(lines: string[]): number {
  if (!/^\uFEFF?---\s*$/.test(lines[0] ?? '')) return -1;
  return lines.findIndex((line, at) => at > 0 && line.trimEnd() === '---');
}

interface Open {
  at: number;
  kind: Kind;
  level: number;
  indent: string;
}

export function outlineOf(lines: string[]): Place[] {
  const yamlEnd = frontmatterEnd(lines);
  const open: Open[] = [];
  let fence: { at: number; mark: string } | undefined;
  return lines.map((line, at) => {
    const isYaml = at <= yamlEnd;
    if (fence) {
      const parent = fence.at;
      if (FENCE.exec(line)?.[1]?.startsWith(fence.mark)) fence = undefined;
      return { kind: 'text', parent };
    }
    if (isBlank(line) || (isYaml && /^\s*#/.test(line))) return { kind: 'text', parent: -1 };

    const level = levelOf(line);
    // YAML lets a list stand at the indent of its key.
    const indent = indentOf(line) + (isYaml && /^\s*- /.test(line) ? ' ' : '');
    const isJoined = lines[at - 1]?.trim() !== '';
    const holds = (above: Open): boolean => {
      if (above.kind === 'heading') return level > above.level;
      if (above.kind === 'table') return isJoined && line.includes('|');
      if (above.kind === 'callout') return isJoined && /^\s*>/.test(line);
      return above.kind === 'fence' ? isYaml : indent.startsWith(`${above.indent} `);
    };
    const closed = open.findIndex((above) => !holds(above));
    if (closed !== -1) open.length = closed;
    const parent = open.at(-1)?.at ?? -1;

    const yamlKind = at === 0 ? 'fence' : 'item';
    const kind = at < yamlEnd ? yamlKind : kindOf(line, lines[at + 1] ?? '');
    if (kind === 'fence' && !isYaml) fence = { at, mark: FENCE.exec(line)?.[1] ?? '' };
    else if (kind !== 'text') open.push({ at, kind, level, indent });
    return { kind, parent };
  });
}
