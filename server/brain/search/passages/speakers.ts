import { hasDayLine } from './days.ts';
import { isBlank, type Lead, lineAbove, type Opener } from './lead.ts';
import { BLOCK_HEAD, quoteMarksOf, type Sentence } from './sentences.ts';

const anyOf = (...patterns: RegExp[]): string => `(?:${patterns.map(({ source }) => source).join('|')})`;

const TIME_STAMP = /\[[^\]\n]*\] |\d[\d/.]+, [\d:]+(?:\s[AP]M)? - /;
const NAME = anyOf(/(?:[^\s:]+ ){0,2}[^\s:]+/, /\p{Lu}[^\s:]* (?:[^\s:]+ ){2,3}\p{Lu}[^\s:]*/u);
const ASIDE = / [([][^()[\]\n]{1,30}[)\]]\**/;
/** `Ann:`, `[10:32] Ann de la Cruz (Acme):`, `王伟：` or `<ann>`. */
const LABEL = new RegExp(
  String.raw`^[ \t>*-]*${anyOf(TIME_STAMP)}?(?:${NAME}${anyOf(ASIDE)}?:\**(?!\S)|[^\s：]{1,12}：\**|<[^<>/=]+>(?= ))`,
  'u',
);
const MAX_LABEL_CHARS = 60;
/** A transcript's `Ann 00:12:01` on a line of its own, but not `Train left at 18:40`. */
const NAME_THEN_TIME =
  /^(?![^—]*\p{L} \p{Ll}+ \d)[*_[]*\p{L}[^:]{0,40}[^\d:]\d\d?(?::\d\d){1,2}(?: ?[AP]M)?[\s*_)\]]*$/u;
const TIME_THEN_NAME = /^[[(]?\d\d?(?::\d\d){2}[\])]? \p{Lu}\S*(?: [\p{Lu}\d]\S*){0,3}\s*$/u;
/** Slack puts the time on a line below the name. */
const TIME_LINE = /^\s*\d\d?:\d\d(?: ?[AP]M)?\s*$/;
const NAME_LINE = /^(?:\p{L}[\p{L}._-]*|\p{Lu}\S*(?: \S+){0,2} \p{Lu}\S*)(?<![.!?,:])\s*$/u;
/** A messenger's `[14/03/2024, 10:32] Ann:`. */
const TIMED_LABEL = /^\u200e?\[?[\d/., ]*\d:\d\d[^\n]{1,50}?:(?= )/;
const SHORT_WITH_TIME = /^.{0,50}\d:\d\d.{0,40}\s*$/;
const CALLOUT = /^[ \t>]*\[![\w-]+\]/;
const MAX_LINES_OF_A_BLOCK = 20;

function labelIn(line: string): string | undefined {
  const opening = line.slice(0, MAX_LABEL_CHARS);
  return /[:：<]/.test(opening) ? LABEL.exec(opening)?.[0] : undefined;
}

/** Who speaks, or what the line is about: the `Ann:` at the start of a block. */
export function labelOf(text: string, { blockStart: start, isCode }: Sentence): Lead | undefined {
  const label = !isCode && labelIn(text.slice(start, start + MAX_LABEL_CHARS));
  return label ? { start, text: label } : undefined;
}

/** A callout's first line heads only what is quoted with it, and so does a mail's `Ann wrote:`. */
export function headsBlockOf(own: Lead, { text }: Lead): boolean {
  if (CALLOUT.test(text)) return quoteMarksOf(own.text) !== '';
  const introducesQuote =
    text.trimEnd().endsWith(':') && quoteMarksOf(text).length < quoteMarksOf(own.text).length;
  return introducesQuote || BLOCK_HEAD.test(text);
}

export const opensTurn = ({ text }: Lead): boolean =>
  [NAME_THEN_TIME, TIME_THEN_NAME, BLOCK_HEAD, CALLOUT, TIMED_LABEL, LABEL].some((form) => form.test(text));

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

/** The labels that recur, if one of them asks a question. Others are such as `Note:` or `Subject:`. */
function speakersIn(text: string): Set<string> {
  const [seen, recurring, asking] = [new Set<string>(), new Set<string>(), new Set<string>()];
  let label = '';
  for (const line of text.split('\n')) {
    const own = labelIn(line);
    if (own) (seen.has(own) ? recurring : seen).add(own);
    label = own ?? label;
    if (/[?？]\s?$/.test(line.slice(-2))) asking.add(label);
  }
  return [...asking].some((each) => recurring.has(each)) ? recurring : new Set();
}

/** A page with speakers gives a time of day, or asks a question. */
export const mayHaveSpeakers = (text: string): boolean => /\d:\d\d|[?？]\s?$/m.test(text);

/** Gives the speaker with which a line of this page opens a turn. */
export function speakerReader(text: string): Opener {
  let speakers: Set<string> | undefined;
  return (line) => {
    if (TIME_LINE.test(line.text)) {
      const name = lineAbove(text, line);
      // Without a name, it marks the same speaker's next message.
      return name && NAME_LINE.test(name.text) ? { ...name, text: `${name.text} ${line.text}` } : undefined;
    }
    if (NAME_THEN_TIME.test(line.text) || TIME_THEN_NAME.test(line.text)) return line;
    const timed = TIMED_LABEL.exec(line.text)?.[0];
    const label = timed ?? labelIn(line.text);
    if (!label) return SHORT_WITH_TIME.test(line.text) || hasDayLine(line.text) ? 'unclear' : undefined;
    return timed || (speakers ??= speakersIn(text)).has(label) ? { ...line, text: label } : 'unclear';
  };
}
