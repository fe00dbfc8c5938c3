import { type Blocks, scanBlocks } from './blocks.ts';
import { commentsIn } from './comments.ts';
import { htmlComments } from './html-markup.ts';
import type { Range } from './parsed-page.ts';
import { outside } from './ranges.ts';
import { type Splice, splice } from './splice.ts';

export interface Body extends Pick<Blocks, 'headings' | 'conflicts' | 'unclosed'> {
  /** As long as the page, with frontmatter and code blanked out, so that a pattern finds only prose. */
  prose: string;
  /** The same without comments, which are no part of the page's structure. */
  uncommented: string;
  doubtfulComments: Range[];
}

const BLANK = '\0';

/** An edit and its checks read the old text and the new one by turns, several times each. */
let latest: { text: string; bodyStart: number; body: Body }[] = [];

/** The result may be shared, so it must not be changed. */
export function readBody(text: string, bodyStart: number): Body {
  const known = latest.find((each) => each.bodyStart === bodyStart && each.text === text);
  if (known) return known.body;
  const body = scanBody(text, bodyStart);
  latest = [{ text, bodyStart, body }, ...latest.slice(0, 1)];
  return body;
}

function scanBody(text: string, bodyStart: number): Body {
  const { headings, code, withBackticks, conflicts, unclosed } = scanBlocks(text, bodyStart);
  const spans = withBackticks.flatMap((block) => codeSpans(text, block));
  const head = { start: 0, end: bodyStart, insert: bodyStart > 0 ? `${BLANK.repeat(bodyStart - 1)}\n` : '' };
  const prose = splice(text, [head, ...code.concat(spans).map(blanked)]);
  const { certain, doubtful } = commentsIn(prose);
  const uncommented = withoutLongHtmlComments(splice(prose, certain.map(blanked)));
  return {
    headings: outside(certain, headings),
    prose,
    uncommented,
    doubtfulComments: doubtful,
    conflicts,
    unclosed,
  };
}

/** One on a single line stays, since it may be the timeline's divider. */
function withoutLongHtmlComments(prose: string): string {
  const long = htmlComments(prose).filter(({ start, end }) => /[\r\n]/.test(prose.slice(start, end)));
  return splice(prose, long.map(blanked));
}

function blanked({ start, end }: Range): Splice {
  return { start, end, insert: BLANK.repeat(end - start) };
}

/** A run of backticks opens a span that the next run of the same length closes (CommonMark 6.1). */
function codeSpans(text: string, block: Range): Range[] {
  const inline = text.slice(block.start, block.end);
  const lastOfLength = new Map<number, number>();
  for (const { start, end } of backtickRuns(inline)) lastOfLength.set(end - start, start);

  const spans: Range[] = [];
  let open: Range | null = null;
  for (const { start, end } of backtickRuns(inline)) {
    if (open === null) {
      const from = inline[start - 1] === '\\' && inline[start - 2] !== '\\' ? start + 1 : start;
      if ((lastOfLength.get(end - from) ?? -1) > from) open = { start: from, end };
    } else if (end - start === open.end - open.start) {
      spans.push({ start: block.start + open.start, end: block.start + end });
      open = null;
    }
  }
  return spans;
}

function* backtickRuns(inline: string): Generator<Range> {
  for (let start = inline.indexOf('`'), end = 0; start !== -1; start = inline.indexOf('`', end)) {
    for (end = start; inline[end] === '`';) end++;
    yield { start, end };
  }
}
