import { oneLine } from '../../markdown/lines.ts';

const rowOf = (cells: string[]): string =>
  `| ${cells.map((cell) => oneLine(cell).replaceAll('|', '\\|')).join(' | ')} |`;

/** The first row is the header. */
export function markdownTable([header, ...rows]: string[][]): string {
  if (!header) return '';
  // Markdown leaves out the cells beyond the header's last.
  const width = rows.reduce((most, { length }) => Math.max(most, length), header.length);
  const names = Array.from({ length: width }, (_, column) => header[column] ?? '');
  return [rowOf(names), rowOf(names.map(() => '---')), ...rows.map(rowOf)].join('\n');
}
