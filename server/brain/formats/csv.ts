import { parse } from 'csv-parse/sync';
import { KB } from '../../contract/limits.ts';
import { labelsIn, namesSecret } from '../../markdown/secrets/labels.ts';
import { anyText } from './decode.ts';
import { type Document, type Origin, plainDocument, Unreadable } from './format.ts';
import { markdownTable } from './markdown-table.ts';
import { marksIn } from './private-marks.ts';

/** In this order on a tie: a comma is the likeliest of them to be part of a value. */
const DELIMITERS = ['\t', ';', ',', '|'];
/** Excel's way to name the delimiter. */
const SEPARATOR_LINE = /^"?sep=(.)"?\n/i;
/** One column of numbers such as `12,50`, below its header. */
const DECIMAL_COMMAS = /^[^,\n]*(?:\n+-?[\d.]+(?:,\d*)?)+\n*$/;
const SAMPLE_CHARS = 16 * KB;
const LENIENT = { relax_quotes: true, relax_column_count: true, skip_empty_lines: true };

const isFilled = (cell = ''): boolean => cell.trim() !== '';
const filledCells = (row: string[]): number => row.filter(isFilled).length;
/** `Wifi password` or `Token (old)`, but not `Password1`, `Pass(42)word` or `old password`, which are values. */
function isLabel(cell: string): boolean {
  return labelsIn(cell).some(({ start, end, isVague, isPair, option }) => {
    const startsAsName = start === 0 || (!isVague && /^\p{Lu}/u.test(cell));
    return !isPair && !option && startsAsName && /^(?:\s*$|\s*:| \(|\(.*\)\s*$)/.test(cell.slice(end));
  });
}

/**
 * A row with one cell is a title, as spreadsheets put above the header. But the first column may have no name, as in
 * a pivot table. Then that cell heads the second of two columns, or a column of secrets.
 */
function isHeader(row: string[], next: string[] = []): boolean {
  if (filledCells(row) > 1) return true;
  const column = row.findIndex(isFilled);
  if (column === 0) return false;
  const [cell = '', below = ''] = [row[column], next[column]];
  const isPlural = /[^s]s\s*$/i.test(cell);
  if (isLabel(cell) && (!isPlural || /\d/.test(below))) return true;
  return !next.slice(1).some(isLabel) && (row.length === 2 || namesSecret(cell));
}

/** Where the row below such a cell may be the header too, it gets a rule, so that the columns of both are masked. */
function withSecondRule(rows: string[][]): string[][] {
  const [header = [], next = []] = rows;
  const isInDoubt =
    filledCells(header) === 1 && next.some((cell, at) => at > 0 && !isFilled(header[at]) && isLabel(cell));
  const rule = next.map(() => '---');
  return isInDoubt ? rows.toSpliced(2, 0, rule) : rows;
}

/** How many of the rows have the commonest number of cells, of two or more. */
function agreementOf(rows: string[][]): number {
  const counts = new Map<number, number>();
  for (const { length } of rows) if (length > 1) counts.set(length, (counts.get(length) ?? 0) + 1);
  return Math.max(0, ...counts.values());
}

function rowsOf(text: string): string[][] {
  const [separatorLine = '', named] = SEPARATOR_LINE.exec(text) ?? [];
  const sample = text.slice(0, SAMPLE_CHARS);
  const score = (delimiter: string): number =>
    agreementOf(parse(sample, { ...LENIENT, delimiter, skip_records_with_error: true }));
  const scores = DELIMITERS.map(score);
  const best = Math.max(...scores);
  const likeliest = DECIMAL_COMMAS.test(sample) ? ';' : DELIMITERS[scores.indexOf(best)];
  const delimiter = named ?? (best > 0 ? likeliest : undefined) ?? ',';
  try {
    return parse(text.slice(separatorLine.length), { ...LENIENT, delimiter, ltrim: true });
  } catch (cause) {
    throw new Unreadable(`It is not a valid table: ${(cause as Error).message}.`, { cause });
  }
}

export async function read(bytes: Buffer, { path }: Origin): Promise<Document> {
  const fileText = await anyText(bytes);
  const rows = rowsOf(fileText).filter((row) => filledCells(row) > 0);
  const header = Math.max(
    0,
    rows.findIndex((row, at) => isHeader(row, rows[at + 1])),
  );
  const titles = rows.slice(0, header).map((row) => row.join(' ').trim());
  const text = [...titles, markdownTable(withSecondRule(rows.slice(header)))].join('\n\n');
  return { ...plainDocument(path, 'csv', text), ...marksIn(fileText, rows.flat().join('\n')) };
}
