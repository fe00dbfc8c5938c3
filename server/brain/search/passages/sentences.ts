import type { Range } from '../../../markdown/parsed-page.ts';

export interface Sentence extends Range {
  /** Where its paragraph, list item, table row or line of code starts and ends. */
  blockStart: number;
  blockEnd: number;
  isCode: boolean;
}

/** Anything shorter, such as "Yes!" or a list's "1.", stays with what follows. */
const MIN_CHARS = 20;
const MAX_CHARS = 600;
/** What runs on past `MAX_CHARS` is cut into clauses, or else between words, or else anywhere. */
const PIECE = /.{100,300}[.,;:!?，、；]\s*|.{1,300}$|.{100,300}\s|.{1,300}/gsu;

export const FENCE = /^[ \t>]*(?:(?:[-*+]|\d+[.)]) +)?(`{3,}|~{3,})([^`\n]*)$/;
/** A line that may go on with the sentence above it: it starts with a word, and not with a list's number. */
const STARTS_WITH_WORD = /^[\s>]*(?!\d+[.)]\s)[*_`"“([{]{0,3}[\p{L}\p{N}\p{Sc}]/u;
/** Such as "Ann:" or "Bo van Dyke:", with more after it. */
const STARTS_WITH_LABEL =
  /^[\s>]*(?:[^\s:]{1,30}(?: [^\s:]{1,30})?|\**\p{Lu}[^\s:]* (?:[^\s:]+ ){1,3}\p{Lu}[^\s:]*):(?!\s*$|\/\/)/u;
/** When a subtitle is shown. */
const CUE = /^[\d:]+[.,]\d{3} --> [\d:]+[.,]\d{3}/;
const OPEN_ENDED = /(?:[\p{L}\p{N},;)%][*_`"”\]}]{0,3}\s?|\p{L}-)$/u;
/** A short line in bold, such as a date. */
export const BLOCK_HEAD = /^[ \t>]*(?:\*\*|__)[^*_]{0,59}[^*_.!?](?:\*\*|__):?\s*$/;
const QUOTE_MARKS = /^[ \t]*(?:[-*+] )?((?:>(?!\d) ?)+)/;
const MIN_WRAPPED_CHARS = 50;
// It starts with one set of characters, which is quick to look for. Thai has no full stop: a space ends a clause.
const SENTENCE_END =
  /[.!?。！？।؟\u0e01-\u0e4e](?:(?<=[.!?])["'”’»)*_~%]{0,3}\s+(?![\s\da-zß-ÿа-я])|(?<=[。！？।؟])["”」』）]?\s*|(?<=[\u0e01-\u0e4e]) (?=[\u0e01-\u0e4e]))/g;
/** A full stop that ends no sentence, as in "Dr. Lee" or the German "am 15. März". */
const ABBREVIATION =
  /(?:^|[\s.(])(?:\p{L}|Mrs?|Ms|Dr|Prof|St|Jr|No|vs|ca|Fig|al|bzw|evtl|ggf|inkl|zzgl|vgl|Nr|Abs|Sra?|Dra|(?:[Aa]m|im|de[mnr]|vom|zum|bis|ab) \d\d?)\.$/u;

/** The sentences of a stretch of text, in order. A heading, list item or table row ends one too. */
export function sentencesOf(text: string, range: Range, openFence = ''): Sentence[] {
  const sentences: Sentence[] = [];
  for (const { start: blockStart, end: blockEnd, isCode } of blocksOf(text, range, openFence)) {
    let start = blockStart;
    for (const { length } of piecesOf(text.slice(blockStart, blockEnd), isCode)) {
      sentences.push({ start, end: start + length, blockStart, blockEnd, isCode });
      start += length;
    }
  }
  return sentences;
}

/** The mark of the fence that is open after a line, given the one before it. Outside code it is empty. */
function fenceAfter(line: string, open: string): string {
  const [, mark, info = ''] = FENCE.exec(line) ?? [];
  if (!mark) return open;
  if (!open) return mark;
  return mark.startsWith(open) && info.trim() === '' ? '' : open;
}

/** Gives the fence that is open at an offset. The offsets must come in rising order. */
export function fenceReader(text: string): (offset: number) => string {
  const marks = /(?:```|~~~)[^\n]*/g;
  let next = marks.exec(text);
  let open = '';
  return (offset) => {
    for (; next && next.index < offset; next = marks.exec(text))
      open = fenceAfter(text.slice(text.lastIndexOf('\n', next.index) + 1, marks.lastIndex), open);
    return open;
  };
}

/** The targets of its links are not quoted, and so count only in a sentence that is many times too long. */
function runsOn(sentence: string): boolean {
  if (sentence.length <= MAX_CHARS) return false;
  return (
    sentence.length > 4 * MAX_CHARS || sentence.replaceAll(/\]\(https?:[^\s()]*\)/g, '').length > MAX_CHARS
  );
}

function piecesOf(block: string, isCode: boolean): string[] {
  const sentences =
    isCode || block.length <= MIN_CHARS || block.startsWith('|') ? [block] : splitProse(block);
  if (block.length <= MAX_CHARS) return sentences;
  return sentences.flatMap((each) => (runsOn(each) ? (each.match(PIECE) ?? []) : each));
}

/** The lines that are not blank, with those of a hard-wrapped sentence joined. */
function blocksOf(text: string, range: Range, open: string): (Range & { isCode: boolean })[] {
  const blocks: (Range & { isCode: boolean })[] = [];
  let start = range.start;
  let [beforeAbove, above] = ['', ''];
  for (const line of text.slice(range.start, range.end).split('\n')) {
    const end = start + line.length;
    if (CUE.test(line)) {
      const isId = /^\S+\s*$/.test(above) && beforeAbove.trim() === '';
      if (isId || /^\d+\s*$/.test(above)) blocks.pop();
    } else if (line.trim() !== '') {
      const isCode = open !== '';
      const wrapped = !isCode && isWrapped(above, line) && blocks.at(-1);
      const next = fenceAfter(line, open);
      if (next !== open) open = next;
      else if (wrapped) wrapped.end = end;
      else blocks.push({ start, end, isCode });
    }
    [beforeAbove, above] = [above, line];
    start = end + 1;
  }
  return blocks;
}

export function isWrapped(above: string, line: string): boolean {
  return (
    above.length >= MIN_WRAPPED_CHARS &&
    OPEN_ENDED.test(above.slice(-5)) &&
    STARTS_WITH_WORD.test(line) &&
    !STARTS_WITH_LABEL.test(line) &&
    !above.startsWith('#') &&
    !BLOCK_HEAD.test(above) &&
    !BLOCK_HEAD.test(line) &&
    (above.endsWith('-') || quoteMarksOf(above) === quoteMarksOf(line))
  );
}

/** One `>` for each quote that a line stands in. */
export const quoteMarksOf = (line: string): string => QUOTE_MARKS.exec(line)?.[1]?.replaceAll(' ', '') ?? '';

function splitProse(block: string): string[] {
  const sentences: string[] = [];
  let start = 0;
  SENTENCE_END.lastIndex = 0;
  for (let stop = SENTENCE_END.exec(block); stop; stop = SENTENCE_END.exec(block)) {
    const end = SENTENCE_END.lastIndex;
    if (end - start < MIN_CHARS || ABBREVIATION.test(block.slice(stop.index - 8, stop.index + 1))) continue;
    const sentence = block.slice(start, end);
    if (sentence.length < MAX_CHARS && endsInsideMarkup(sentence)) continue;
    sentences.push(sentence);
    start = end;
  }
  if (start < block.length) sentences.push(block.slice(start));
  return sentences;
}

/** The mark of struck-out text or of a comment, if one is open at the end of this text. */
export function openMarkIn(text: string): string {
  return ['~~', '%%'].find((mark) => text.includes(mark) && text.split(mark).length % 2 === 0) ?? '';
}

function endsInsideMarkup(sentence: string): boolean {
  const isInLink = sentence.includes('[') && sentence.lastIndexOf('[') > sentence.lastIndexOf(']');
  return isInLink || openMarkIn(sentence) !== '';
}
