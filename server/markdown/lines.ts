import type { Range } from './parsed-page.ts';

/** `end` is before the line ending and `next` after it. */
export interface Line extends Range {
  next: number;
  text: string;
}

/** The lines that git puts around the sides of a merge conflict. */
export const CONFLICT_LINE = /^([<|=>])\1{6}(?: |$)/;

export function* linesOf(text: string, from = 0, to = text.length): Generator<Line> {
  const ending = /[\r\n]/g;
  for (let start = from; start < to;) {
    ending.lastIndex = start;
    const end = Math.min(ending.test(text) ? ending.lastIndex - 1 : to, to);
    const next = Math.min(end + (text.startsWith('\r\n', end) ? 2 : 1), to);
    yield { start, end, next, text: text.slice(start, end) };
    start = next;
  }
}

export function bomLength(text: string): number {
  return text.startsWith('\uFEFF') ? 1 : 0;
}

export function lineEndingOf(text: string): string {
  return /\r\n?|\n/.exec(text)?.[0] ?? '\n';
}

export function withLineEnding(text: string, ending: string): string {
  return text.replaceAll(ending === '\n' ? /\r\n?/g : /\r\n?|\n/g, ending);
}

/** The line that holds the character before `offset`. */
export function lineBefore(text: string, offset: number): Line {
  let start = Math.max(0, offset - 1);
  if (text[start] === '\n' && text[start - 1] === '\r') start--;
  while (start > 0 && text[start - 1] !== '\n' && text[start - 1] !== '\r') start--;
  const [line] = linesOf(text, start);
  return line ?? { start, end: start, next: start, text: '' };
}

/** The last line before `offset` that is not blank. */
export function lastFilledLine(text: string, offset: number): Line {
  return lineBefore(text, text.slice(0, offset).trimEnd().length);
}

export function lineNumberAt(text: string, offset: number): number {
  return text.slice(0, offset).split(/\r\n?|\n/).length;
}

/** With `\n` endings, and without blank lines above or below. */
export function asBlock(text: string): string {
  const plain = withLineEnding(text, '\n');
  if (plain.trim() === '') return '';
  const { start } = lineBefore(plain, plain.search(/\S/) + 1);
  return plain.slice(start, lastFilledLine(plain, plain.length).end);
}

/** Inserts whole lines at the start of a line, or at the end. A page that ends without a line ending still does. */
export function insertLines(text: string, at: number, lines: string): string {
  const isUnended = at > bomLength(text) && !/[\r\n]/.test(text.charAt(at - 1));
  const insert = withLineEnding(isUnended ? `\n${lines}` : `${lines}\n`, lineEndingOf(text));
  return text.slice(0, at) + insert + text.slice(at);
}

export function oneLine(text: string): string {
  return text.replaceAll(/\s+/g, ' ').trim();
}
