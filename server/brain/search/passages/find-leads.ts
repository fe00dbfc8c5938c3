import { RULE } from '../../../markdown/line-cursor.ts';
import { dayIn, hasDayLine } from './days.ts';
import { isBlank, type Lead, lineAbove, lineAt, MAX_LINE_CHARS, type Opener, unwrapped } from './lead.ts';
import { FENCE, type Sentence } from './sentences.ts';
import { blockHeadOf, headsBlockOf, mayHaveSpeakers, opensTurn, speakerReader } from './speakers.ts';

/** The leads of lines further up, by where those lines start. */
type Known = Map<number, Lead | undefined>;
type Finder = (text: string, line: Lead, known: Known) => Lead | undefined;

/** The line between a table's head and its rows. `| - | - |` is a row with nothing in it. */
const TABLE_RULE = /^(?=.*(?:--|[|:]-))[\s>|:-]+$/;
const ITEM = /^[ \t>]*(?:([-*+])|\d{1,3}[.)])\s/;
const INDENT = /^[ \t>]*/;
const INTRODUCTION = /^[^#].*[:：][\s*_]*$/;
const SHORT_SENTENCE = /^[*_]*\p{L}(?!.*::).{0,120}\s*$/u;
const MAX_LINES_OF_AN_ENTRY = 400;
const MAX_LINES_ABOVE = 100;

const indentOf = ({ text }: Lead): number => INDENT.exec(text)?.[0].length ?? 0;

const bulletOf = ({ text }: Lead): string | undefined => ITEM.exec(text)?.[1];

const endsEntry = ({ text }: Lead): boolean =>
  /^#+ /.test(text) || RULE.test(text.trimEnd()) || FENCE.test(text);

function isShortParagraph(text: string, line: Lead): boolean {
  return SHORT_SENTENCE.test(line.text) && /^(?:#|---|\s*$)/.test(lineAbove(text, line)?.text ?? '');
}

function headOf(text: string, row: Lead, known: Known): Lead | undefined {
  for (let line = lineAbove(text, row); line?.text.includes('|'); line = lineAbove(text, line)) {
    if (TABLE_RULE.test(line.text)) return lineAbove(text, line);
    if (known.has(line.start)) return known.get(line.start);
  }
  return undefined;
}

/** The line that ends in a colon just above a block of code. */
function introductionOf(text: string, code: Lead, known: Known): Lead | undefined {
  let line = lineAbove(text, code);
  for (let left = MAX_LINES_ABOVE; line && left > 0; left--, line = lineAbove(text, line)) {
    if (known.has(line.start)) return known.get(line.start);
    if (!FENCE.test(line.text)) continue;
    const above = lineAbove(text, line);
    const last = above && isBlank(above) ? lineAbove(text, above) : above;
    return last && INTRODUCTION.test(last.text) ? unwrapped(text, last) : undefined;
  }
  return undefined;
}

/** The item that an item is nested in, or the line that introduces its list. */
function parentOf(text: string, item: Lead, known: Known): Lead | undefined {
  const indent = indentOf(item);
  let line = lineAbove(text, item);
  for (let left = MAX_LINES_ABOVE; line && left > 0; left--, line = lineAbove(text, line)) {
    const depth = indentOf(line);
    if (isBlank(line) || depth > indent) continue;
    if (!ITEM.test(line.text)) {
      if (INTRODUCTION.test(line.text) || headsBlockOf(item, line)) return unwrapped(text, line);
      if (depth === 0) return isShortParagraph(text, line) ? line : undefined;
    } else if (depth < indent) return unwrapped(text, line);
    else if (bulletOf(line) !== bulletOf(item)) return undefined;
    else if (known.has(line.start)) return known.get(line.start);
  }
  return undefined;
}

/** Finds what holds for many paragraphs: who speaks in a turn, or the date of an entry. */
function lastingFinder(openerIn: Opener): Finder {
  return (text, own, known) => {
    let line = lineAbove(text, own);
    for (let left = MAX_LINES_OF_AN_ENTRY; line && left > 0; left--, line = lineAbove(text, line)) {
      const opener = endsEntry(line) ? 'unclear' : openerIn(line);
      if (opener) return opener === 'unclear' ? undefined : opener;
      if (known.has(line.start)) return known.get(line.start);
    }
    return undefined;
  };
}

/** Gives the lines that a block depends on. It is quickest when the blocks come in the page's order. */
export function leadReader(text: string): (block: Sentence) => Record<'lead' | 'day', Lead | undefined> {
  const remembering = (find: Finder): ((line: Lead) => Lead | undefined) => {
    const known: Known = new Map();
    return (line) => {
      const lead = find(text, line, known);
      known.set(line.start, lead);
      return lead;
    };
  };
  const [parent, head, introduction] = [
    remembering(parentOf),
    remembering(headOf),
    remembering(introductionOf),
  ];
  // Most pages have neither, and are spared the walk up their lines.
  const speaker = mayHaveSpeakers(text) ? remembering(lastingFinder(speakerReader(text))) : undefined;
  const day = hasDayLine(text) ? remembering(lastingFinder(dayIn)) : undefined;

  function leadOf(line: Lead, isCode: boolean): Lead | undefined {
    if (isCode) return introduction(line);
    const tableHead = line.text.includes('|') && head(line);
    if (tableHead) return tableHead;
    if (ITEM.test(line.text)) return parent(line) ?? speaker?.(line);
    const opener = blockHeadOf(text, line) ?? speaker?.(line);
    return opener && !opensTurn(line) && !hasDayLine(line.text) ? opener : undefined;
  }

  /** In an outline, the date of an item holds for all that is nested in it. */
  function dayOfItemAbove(line: Lead): Lead | undefined {
    let item = indentOf(line) > 0 && ITEM.test(line.text) ? parent(line) : undefined;
    for (; item && ITEM.test(item.text); item = indentOf(item) > 0 ? parent(item) : undefined) {
      const date = dayIn({ start: item.start, text: item.text.replace(ITEM, '') });
      if (date) return date === 'unclear' ? undefined : date;
    }
    return undefined;
  }

  return ({ start, isCode }) => {
    const line = lineAt(text, start);
    const lead = leadOf(line, isCode);
    const date = isCode ? undefined : (dayOfItemAbove(line) ?? day?.(line));
    return {
      lead: lead && lead.text.length <= MAX_LINE_CHARS ? lead : undefined,
      day: date && date.start !== lead?.start && !hasDayLine(line.text) ? date : undefined,
    };
  };
}
