import { BLOCK_HEAD, isWrapped, type Sentence } from './sentences.ts';

/** Text further up that a sentence depends on: who speaks, the head of a table or block, or what a list is of. */
export interface Lead {
  start: number;
  text: string;
}

const LABEL =
  /^[ \t>*-]*(?:\[[^\]\n]*\] |\d[\d/.]+, [\d:]+(?:\s[AP]M)? - )?(?:[^\s:]+ ){0,2}[^\s:]+:\**(?=\s)/;
const MAX_LABEL_CHARS = 60;
/** A transcript's `Ann 00:12:01`, on a line of its own. */
const SPEAKER_LINE = /^[*_[]*\p{L}[^:]{0,40}[^\d:]\d\d?(?::\d\d){1,2}(?: ?[AP]M)?[\s*_)\]]*$/u;
/** A messenger's `[14/03/2024, 10:32] Ann:`. */
const TIMED_LABEL = /^\[?[\d/., ]*\d:\d\d[^\n]{1,50}?:(?= )/;
const OPENING_LINE = new RegExp(`${SPEAKER_LINE.source}|${BLOCK_HEAD.source}`, 'u');
const ROW = /^[ \t>]*\|/;
const ITEM = /^[ \t>]*(?:([-*+])|\d{1,3}[.)])\s/;
const INDENT = /^[ \t>]*/;
const INTRODUCTION = /^[^#].*[:：][\s*_]*$/;
/** Only so much of a line is looked at, and a longer one leads nothing. */
const MAX_LINE_CHARS = 300;
const MAX_LINES_ABOVE_ITEM = 100;
const MAX_LINES_OF_A_TURN = 20;

/** Who speaks, or what the line is about: the `Ann:` at the start of a block. */
export function labelOf(text: string, { blockStart: start, isCode }: Sentence): Lead | undefined {
  const opening = text.slice(start, start + MAX_LABEL_CHARS);
  const label = isCode || !opening.includes(':') ? undefined : LABEL.exec(opening)?.[0];
  return label ? { start, text: label } : undefined;
}

function lineAt(text: string, start: number): Lead {
  const rest = text.slice(start, start + MAX_LINE_CHARS + 1);
  const end = rest.indexOf('\n');
  return { start, text: end === -1 ? rest : rest.slice(0, end) };
}

function lineAbove(text: string, { start }: Lead): Lead | undefined {
  return start < 2 ? undefined : lineAt(text, text.lastIndexOf('\n', start - 2) + 1);
}

const indentOf = ({ text }: Lead): number => INDENT.exec(text)?.[0].length ?? 0;

const isBlank = ({ text }: Lead): boolean => text.trim() === '';
const bulletOf = ({ text }: Lead): string | undefined => ITEM.exec(text)?.[1];

/** A line with the rest of its hard-wrapped sentence, without which it may say the opposite. */
function unwrapped(text: string, line: Lead): Lead {
  let [first, last] = [line, line];
  const length = (): number => last.start + last.text.length - first.start;
  while (length() <= MAX_LINE_CHARS) {
    const [above, below] = [lineAbove(text, first), lineAt(text, last.start + last.text.length + 1)];
    if (above && isWrapped(above.text, first.text)) first = above;
    else if (isWrapped(last.text, below.text)) last = below;
    else break;
  }
  return { start: first.start, text: text.slice(first.start, first.start + length()) };
}

/** The item that an item is nested in, or the line that introduces its list. */
function parentOf(text: string, item: Lead, known: Map<number, Lead | undefined>): Lead | undefined {
  const indent = indentOf(item);
  let line = lineAbove(text, item);
  for (let left = MAX_LINES_ABOVE_ITEM; line && left > 0; left--, line = lineAbove(text, line)) {
    const depth = indentOf(line);
    if (isBlank(line) || depth > indent) continue;
    if (!ITEM.test(line.text)) {
      if (INTRODUCTION.test(line.text) || BLOCK_HEAD.test(line.text)) return unwrapped(text, line);
      if (depth === 0) return undefined;
    } else if (depth < indent) return unwrapped(text, line);
    else if (bulletOf(line) !== bulletOf(item)) return undefined;
    else if (known.has(line.start)) return known.get(line.start);
  }
  return undefined;
}

const opensTurn = ({ text }: Lead): boolean =>
  OPENING_LINE.test(text) || TIMED_LABEL.test(text) || LABEL.test(text);

/** Who speaks in a turn of several lines, or the line that heads a block. */
function speakerOf(text: string, own: Lead): Lead | undefined {
  let line = lineAbove(text, own);
  for (let left = MAX_LINES_OF_A_TURN; line && left > 0; left--, line = lineAbove(text, line)) {
    const label = TIMED_LABEL.exec(line.text)?.[0];
    if (label) return { start: line.start, text: label };
    const named = isBlank(line) ? lineAbove(text, line) : line;
    if (named && OPENING_LINE.test(named.text)) return named;
    if (named !== line) return undefined;
  }
  return undefined;
}

/** Gives the line that a block depends on. It is quickest when the blocks come in the page's order. */
export function leadReader(text: string): (blockStart: number) => Lead | undefined {
  const known = new Map<number, Lead | undefined>();

  function headOf(row: Lead): Lead | undefined {
    let head: Lead | undefined;
    for (let line = lineAbove(text, row); line && ROW.test(line.text); line = lineAbove(text, line)) {
      if (known.has(line.start)) return known.get(line.start) ?? line;
      head = line;
    }
    return head;
  }

  function leadOf(line: Lead): Lead | undefined {
    if (ROW.test(line.text)) return headOf(line);
    if (ITEM.test(line.text)) return parentOf(text, line, known);
    const speaker = speakerOf(text, line);
    return speaker && !opensTurn(line) ? speaker : undefined;
  }

  return (blockStart) => {
    const lead = leadOf(lineAt(text, blockStart));
    known.set(blockStart, lead);
    return lead && lead.text.length <= MAX_LINE_CHARS ? lead : undefined;
  };
}
