import { linesOf } from './lines.ts';
import type { Range } from './parsed-page.ts';

/** Obsidian's `%%` comments. */
export interface Comments {
  certain: Range[];
  /** A comment or not, depending on how the marks are paired. Other editors, and people, write `%%` too. */
  doubtful: Range[];
}

interface Mark extends Range {
  startsLine: boolean;
  endsLine: boolean;
}

const MARK = /(?<![%\\])%%(?!%)/g;

/** A comment is certain when one mark starts a line, the next ends one, and no stray mark upsets the pairing. */
export function commentsIn(prose: string): Comments {
  const certain: Range[] = [];
  const doubtful: Range[] = [];
  let open: Mark | null = null;
  let isUpset = false;
  for (const mark of marksIn(prose)) {
    if (open === null) {
      open = mark;
      continue;
    }
    const isWellFormed: boolean = open.startsLine && mark.endsLine;
    (isWellFormed ? certain : doubtful).push({ start: open.start, end: mark.end });
    // It may as well open the next comment as close this one.
    open = !isWellFormed && mark.startsLine ? mark : null;
    isUpset ||= open !== null;
  }
  return isUpset || open?.startsLine
    ? { certain: [], doubtful: doubtful.concat(certain) }
    : { certain, doubtful };
}

function* marksIn(prose: string): Generator<Mark> {
  if (!prose.includes('%%')) return;
  for (const { start, text } of linesOf(prose)) {
    if (!text.includes('%%')) continue;
    const [first, last] = [text.search(/[^\s>*+-]/), text.trimEnd().length];
    for (const { index } of text.matchAll(MARK)) {
      const end = index + '%%'.length;
      yield {
        start: start + index,
        end: start + end,
        startsLine: index === first,
        endsLine: end === last,
      };
    }
  }
}
