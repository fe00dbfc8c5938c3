import { isWrapped } from './sentences.ts';

/** Text further up that a sentence depends on: who speaks, the head of a table or block, or what a list is of. */
export interface Lead {
  start: number;
  text: string;
}

/**
 * What a line opens for the text below it. One that may open something, but not for sure, is `unclear`: it ends what
 * came before, since no lead is better than a wrong one.
 */
export type Opener = (line: Lead) => Lead | 'unclear' | undefined;

/** Only so much of a line is looked at, and a longer one leads nothing. */
export const MAX_LINE_CHARS = 300;

export function lineAt(text: string, start: number): Lead {
  const rest = text.slice(start, start + MAX_LINE_CHARS + 1);
  const end = rest.indexOf('\n');
  return { start, text: end === -1 ? rest : rest.slice(0, end) };
}

export function lineAbove(text: string, { start }: Lead): Lead | undefined {
  return start < 2 ? undefined : lineAt(text, text.lastIndexOf('\n', start - 2) + 1);
}

const lineBelow = (text: string, line: Lead): Lead => lineAt(text, line.start + line.text.length + 1);

export const isBlank = ({ text }: Lead): boolean => text.trim() === '';

/** A line with the rest of its hard-wrapped sentence, without which it may say the opposite. */
export function unwrapped(text: string, line: Lead): Lead {
  let [first, last] = [line, line];
  const length = (): number => last.start + last.text.length - first.start;
  while (length() <= MAX_LINE_CHARS) {
    const [above, below] = [lineAbove(text, first), lineBelow(text, last)];
    if (above && isWrapped(above.text, first.text)) first = above;
    else if (isWrapped(last.text, below.text)) last = below;
    else break;
  }
  return { start: first.start, text: text.slice(first.start, first.start + length()) };
}
