import { parse } from 'csv-parse/sync';
import { KB } from '../../contract/limits.ts';
import { labelsIn } from '../../markdown/secrets/labels.ts';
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
/** Words that start in lower case, such as `old password`, are more likely a value than a column's name. */
const REMARK = /^\p{Ll}+ /u;
const SAMPLE_CHARS = 16 * KB;
const LENIENT = { relax_quotes: true, relax_column_count: true, skip_empty_lines: true };

const isFilled = (cell = ''): boolean => cell.trim() !== '';
const filledCells = (row: string[]): number => row.filter(isFilled).length;
const namesSecret = (cell: string): boolean => labelsIn(cell).some(({ isPair }) => !isPair);

/**
 * Spreadsheets put a title above the header, in a row of its own. But a header too has only one cell if its first
 * column has no name, as in a pivot table. In doubt the header is the row that names secrets, so that they are masked.
 */
function headerIn(rows: string[][]): number {
  const firstWide = rows.findIndex((row) => filledCells(row) > 1);
  const [above, wide = []] = [firstWide === -1 ? rows : rows.slice(0, firstWide), rows[firstWide]];
  const secretColumn = wide.findLastIndex((cell) => namesSecret(cell) && !REMARK.test(cell));
  const wideNamesSecrets = secretColumn > 0;
  function namesSecretColumn(row: string[]): boolean {
    const column = row.findIndex(namesSecret);
    const isAboveValue = /\d/.test(wide[column] ?? '');
    return column > 0 && (!wideNamesSecrets || column === secretColumn || isAboveValue);
  }
  const hasTwoColumns = isFilled(wide[0]) && filledCells(wide) === 2;
  const namesSecondColumn = (row: string[]): boolean =>
    !wideNamesSecrets && !isFilled(row[0]) && (row.length === 2 || hasTwoColumns);
  const candidates = [above.findIndex(namesSecretColumn), above.findIndex(namesSecondColumn), firstWide];
  return candidates.find((at) => at !== -1) ?? 0;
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
  const header = headerIn(rows);
  const titles = rows.slice(0, header).map((row) => row.join(' ').trim());
  const text = [...titles, markdownTable(rows.slice(header))].join('\n\n');
  return { ...plainDocument(path, 'csv', text), ...marksIn(fileText, rows.flat().join('\n')) };
}
