import { DAY_IN_WORDS } from '../keywords/dates.ts';
import { isBlank, type Lead, lineAbove } from './lead.ts';
import { BLOCK_HEAD, quoteMarksOf, type Sentence } from './sentences.ts';

const anyOf = (...patterns: RegExp[]): string => `(?:${patterns.map(({ source }) => source).join('|')})`;

const TIME_STAMP = /\[[^\]\n]*\] |\d[\d/.]+, [\d:]+(?:\s[AP]M)? - /;
const NAME = anyOf(/(?:[^\s:]+ ){0,2}[^\s:]+/, /\p{Lu}[^\s:]* (?:[^\s:]+ ){2,3}\p{Lu}[^\s:]*/u);
const ASIDE = / [([][^()[\]\n]{1,30}[)\]]\**/;
/** `Ann:`, `[10:32] Ann de la Cruz (Acme):`, `王伟：` or `<ann>`. */
const LABEL = new RegExp(
  String.raw`^[ \t>*-]*${anyOf(TIME_STAMP)}?(?:${NAME}${anyOf(ASIDE)}?:\**(?=\s)|[^\s：]{1,12}：\**|<[^<>/=]+>(?= ))`,
  'u',
);
const MAX_LABEL_CHARS = 60;
/** A transcript's `Ann 00:12:01`, on a line of its own. */
const SPEAKER_LINE = /^[*_[]*\p{L}[^:]{0,40}[^\d:]\d\d?(?::\d\d){1,2}(?: ?[AP]M)?[\s*_)\]]*$/u;
/** `00:12:01 Ann Lee`, likewise. */
const TIME_THEN_NAME = /^[[(]?\d\d?(?::\d\d){2}[\])]? \p{Lu}\p{L}*(?: [\p{Lu}\d]\p{L}*){0,3}\s*$/u;
/** Slack puts the time on a line below the name. */
const TIME_LINE = /^\s*\d\d?:\d\d(?: ?[AP]M)?\s*$/;
const NAME_LINE = /^\p{Lu}\p{L}*(?:[ '-]\p{Lu}\p{L}*){0,3}\s*$/u;
/** A messenger's `[14/03/2024, 10:32] Ann:`. */
const TIMED_LABEL = /^\[?[\d/., ]*\d:\d\d[^\n]{1,50}?:(?= )/;
const WEEKDAY = /(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /;
const DAY_IN_DIGITS = /\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4}/;
/** A journal's `2026-03-14`, `Sat 14/03/2026` or `March 14`. */
const DATE_LINE = new RegExp(
  String.raw`^[[*_ ]*${anyOf(WEEKDAY)}?(?:${DAY_IN_DIGITS.source}|${DAY_IN_WORDS})[\]*_:\s]*$`,
  'i',
);
/** These hold until the next of them, where a bold line heads only its own block. */
const LASTING_LINES = [SPEAKER_LINE, TIME_THEN_NAME, DATE_LINE];
const OPENING_LINES = [...LASTING_LINES, BLOCK_HEAD];
const CALLOUT = /^[ \t>]*\[![\w-]+\]/;
const TURN_LABEL = /^\**\p{Lu}[\p{L}\d ]{0,30}\**:\**(?= )/u;
/** Someone asks a question, so the page's labels are speakers, and not such as `Note:`. */
const ASKING_TURN = new RegExp(String.raw`${TURN_LABEL.source}.*\?\s*$`, 'mu');
const MAX_LINES_OF_A_BLOCK = 20;

/** Who speaks, or what the line is about: the `Ann:` at the start of a block. */
export function labelOf(text: string, { blockStart: start, isCode }: Sentence): Lead | undefined {
  const opening = text.slice(start, start + MAX_LABEL_CHARS);
  const label = isCode || !/[:：<]/.test(opening) ? undefined : LABEL.exec(opening)?.[0];
  return label ? { start, text: label } : undefined;
}

/** A callout's first line heads only what is quoted with it, and so does a mail's `Ann wrote:`. */
export function headsBlockOf(own: Lead, { text }: Lead): boolean {
  if (CALLOUT.test(text)) return quoteMarksOf(own.text) !== '';
  const introducesQuote = /:\s*$/.test(text) && quoteMarksOf(text).length < quoteMarksOf(own.text).length;
  return introducesQuote || BLOCK_HEAD.test(text);
}

export const opensTurn = ({ text }: Lead): boolean =>
  [...OPENING_LINES, CALLOUT, TIMED_LABEL, LABEL].some((form) => form.test(text));

/** The line that heads a block of several lines, or that stands alone above it. */
export function blockHeadOf(text: string, own: Lead): Lead | undefined {
  let line = lineAbove(text, own);
  for (let left = MAX_LINES_OF_A_BLOCK; line && left > 0; left--, line = lineAbove(text, line)) {
    const head = isBlank(line) ? lineAbove(text, line) : line;
    if (head && headsBlockOf(own, head)) return head;
    if (head !== line) return undefined;
  }
  return undefined;
}

/** Gives the speaker or the date with which a line opens a turn or an entry, if it does. */
export function openerReader(text: string): (line: Lead) => Lead | undefined {
  let isDialogue: boolean | undefined;
  return (line) => {
    if (!/[:\d]/.test(line.text)) return undefined;
    const name = TIME_LINE.test(line.text) && lineAbove(text, line);
    if (name && NAME_LINE.test(name.text)) return { start: name.start, text: `${name.text} ${line.text}` };
    if (LASTING_LINES.some((form) => form.test(line.text))) return line;
    const timed = TIMED_LABEL.exec(line.text)?.[0];
    const label = timed ?? TURN_LABEL.exec(line.text)?.[0];
    return label && (timed || (isDialogue ??= ASKING_TURN.test(text))) ? { ...line, text: label } : undefined;
  };
}
