import { oneLine } from '../../markdown/lines.ts';

const rowOf = (cells: string[]): string =>
  `| ${cells.map((cell) => oneLine(cell).replaceAll('|', '\\|')).join(' | ')} |`;

/** The first row is the header. */
export function markdownTable([header, ...rows]: string[][]): string {
  if (!header) return '';
  return [rowOf(header), rowOf(header.map(() => '---')), ...rows.map(rowOf)].join('\n');
}
