import { linesOf } from './lines.ts';
import type { Range } from './parsed-page.ts';

/** What lies between two marks: Obsidian's `%%` comments, or `$$` formulas. */
interface Pairs {
  certain: Range[];
  /** A pair or not, depending on how the marks are read. People write `%%` and `$$` for other things too. */
  doubtful: Range[];
}

interface Mark extends Range {
  startsLine: boolean;
  endsLine: boolean;
}

const MARKS = { '%%': /(?<![%\\])%%(?!%)/g, $$: /(?<![$\\])\$\$(?!\$)/g };

/** A pair is certain when one mark starts a line, the next ends one, and no stray mark upsets the pairing. */
export function pairsIn(prose: string, sign: keyof typeof MARKS): Pairs {
  const certain: Range[] = [];
  const doubtful: Range[] = [];
  let open: Mark | null = null;
  let isUpset = false;
  for (const mark of marksIn(prose, sign)) {
    if (open === null) {
      open = mark;
      continue;
    }
    const isWellFormed: boolean = open.startsLine && mark.endsLine;
    (isWellFormed ? certain : doubtful).push({ start: open.start, end: mark.end });
    // It may as well open the next pair as close this one.
    open = !isWellFormed && mark.startsLine ? mark : null;
    isUpset ||= open !== null;
  }
  return isUpset || open?.startsLine
    ? { certain: [], doubtful: doubtful.concat(certain) }
    : { certain, doubtful };
}

function* marksIn(prose: string, sign: keyof typeof MARKS): Generator<Mark> {
  if (!prose.includes(sign)) return;
  for (const { start, text } of linesOf(prose)) {
    if (!text.includes(sign)) continue;
    const [first, last] = [text.search(/[^\s>*+-]/), text.trimEnd().length];
    for (const { index } of text.matchAll(MARKS[sign])) {
      const end = index + sign.length;
      yield {
        start: start + index,
        end: start + end,
        startsLine: index === first,
        endsLine: end === last,
      };
    }
  }
}
