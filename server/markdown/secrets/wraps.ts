// A sentence that wraps at the end of a line is the same sentence.
import { matchAt } from './secret.ts';

/** What opens a block of its own: a list's item, a heading, a fence, a table's row, a rule or a merge conflict. */
const BLOCK = String.raw`(?:[-*+]|\d{1,2}[.)]|#{1,6})\s|\x60{3}|~~~|\||---|===|<<<`;
/** A line's end inside a paragraph, with the next line's indentation and quote marks. */
export const WRAP = String.raw`[ \t]{0,9}(?:\r\n?|\n)(?!>{7})[ \t>]{0,40}(?![\s>]|${BLOCK})`;
/** A wrap, unless the next line is a field of its own, as `user: ann` and `DB_HOST=db` are. */
export const WRAP_IN_FIELD = String.raw`${WRAP}(?!(?:[^\s.,;]{1,40} )?\S{1,40}(?::\s|:$|：|\t| =)|\w{1,40}=[^\s=])`;

const WRAPS = new RegExp(WRAP, 'g');
const NEXT_LINE = new RegExp(`(${WRAP_IN_FIELD})(?=[\\p{L}\\d])(.{0,2000}\\S)`, 'uy');
const REST_OF_LINE = /.{0,300}\S/y;
const ENDS_IN_HYPHEN = /[^\s-]-$/;
const MOST_WRAPS = 5;
/** No line is added to so long a text, since a clause ends sooner. */
const MOST_CHARS = 200;

export const unwrapped = (text: string): string => text.replaceAll(WRAPS, ' ');

export interface Joined {
  /** From the start to the end of the last line that was added. */
  line: string;
  /** The break before that line came after a hyphen, so it split a word. */
  splitsWord: boolean;
  /** That line alone. */
  next: string;
  /** Where a character of `line` stands in the text. */
  placeOf: (at: number) => number;
}

/** The rest of a line with the next one joined to it, then with the next two, and so on. */
export function* joinedLines(text: string, start: number): Generator<Joined> {
  let line = matchAt(REST_OF_LINE, text, start)?.[0] ?? '';
  let end = start + line.length;
  const shifts = [{ from: 0, by: start }];
  const placeOf = (at: number): number => at + (shifts.findLast(({ from }) => from <= at)?.by ?? 0);
  while (line !== '' && line.length < MOST_CHARS && shifts.length <= MOST_WRAPS) {
    const [, wrap, next] = matchAt(NEXT_LINE, text, end) ?? [];
    if (wrap === undefined || next === undefined) return;
    const splitsWord = ENDS_IN_HYPHEN.test(line.slice(-2));
    if (!splitsWord) line += ' ';
    shifts.push({ from: line.length, by: end + wrap.length - line.length });
    line += next;
    end += wrap.length + next.length;
    yield { line, splitsWord, next, placeOf };
  }
}
