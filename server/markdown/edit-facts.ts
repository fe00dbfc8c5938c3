import { appendText, insertBlock } from './append.ts';
import { factRows } from './facts.ts';
import { insertLines, oneLine } from './lines.ts';
import type { Fact } from './parsed-page.ts';
import { assertTakesSection } from './plugin-data.ts';
import { splice } from './splice.ts';
import { cellsOf, rowNumberOf, splitRow, tablesOf } from './tables.ts';

export interface NewFact extends Pick<
  Fact,
  'claim' | 'kind' | 'validFrom' | 'validUntil' | 'provenance' | 'context'
> {
  visibility: 'world' | 'private';
}

const COLUMNS = '# claim kind confidence visibility notability valid_from valid_until source context'.split(
  ' ',
);
const HEADER = `${rowOf(COLUMNS)}\n|${'---|'.repeat(COLUMNS.length)}`;

/** Adds a row to the page's facts table, or a table to the page. `withHiddenKept` settles its number. */
export function addFact(text: string, fact: NewFact): string {
  const tables = tablesOf(text).filter(({ kind }) => kind === 'facts');
  const number = tables
    .flatMap(({ lines }) => lines)
    .reduce((next, line) => Math.max(next, (rowNumberOf(line.text) ?? 0) + 1), 1);
  const { claim, kind, visibility, validFrom, validUntil, provenance, context } = fact;
  const cells = [
    String(number),
    claim,
    kind,
    '1.0',
    visibility,
    'medium',
    validFrom,
    validUntil,
    provenance,
    context,
  ];

  const table = tables.at(-1);
  const rows = table?.lines.filter((line) => line.text.includes('|')) ?? [];
  const [header, last] = [rows[0], rows.at(-1)];
  if (header && last) {
    const width = Math.max(cells.length, cellsOf(header.text).length);
    const indent = /^[ \t]*/.exec(last.text)?.[0] ?? '';
    const row = rowOf(Array.from({ length: width }, (_, column) => cells[column] ?? ''));
    return insertLines(text, last.next, indent + row);
  }
  const filled = `${HEADER}\n${rowOf(cells)}`;
  if (table?.lines[0]) return insertBlock(text, table.lines[0].next, filled);
  assertTakesSection(text, 'facts');
  // Obsidian draws a table only below a blank line.
  return appendText(
    text,
    `## Facts\n\n<!--- gbrain:facts:begin -->\n\n${filled}\n\n<!--- gbrain:facts:end -->`,
  );
}

/** Strikes the claim out and notes when and why, as GBrain does. The row's other cells keep their bytes. */
export function retireFacts(
  text: string,
  matches: (fact: Fact) => boolean,
  day: string,
  reason: string,
): string {
  const splices = factRows(text)
    .filter(({ fact }) => !fact.retired && matches(fact))
    .map(({ line, fact }) => {
      const parts = splitRow(line.text);
      const first = parts[0]?.trim() === '' ? 1 : 0;
      while (parts.length <= first + COLUMNS.length) parts.push(' ');
      const set = (column: string, value: string): void => {
        parts[first + COLUMNS.indexOf(column)] = ` ${cellOf(value)} `;
      };
      set('claim', `~~${fact.claim}~~`);
      set('valid_until', day);
      set('context', `${fact.context && `${fact.context}; `}forgotten: ${reason}`);
      return { start: line.start, end: line.end, insert: parts.join('|') };
    });
  return splice(text, splices);
}

function rowOf(cells: (string | null)[]): string {
  return `| ${cells.map((cell) => cellOf(cell ?? '')).join(' | ')} |`;
}

function cellOf(value: string): string {
  return oneLine(value).replaceAll('|', '\\|');
}
