// Whether what stands in a slot is a secret, or a remark such as "see the safe".
import { matchAt, type Secret } from './secret.ts';
import type { Slot } from './slots.ts';
import { type Joined, joinedLines } from './wraps.ts';

const MOST_CLAUSE_CHARS = 200;
/** The end of the line, or the emoji or the `[due::` with which a task's fields begin. */
const LAST = String.raw`[ \t]?$|\s\p{Extended_Pictographic}|\s{1,2}\[[a-z]{1,20}::`;
const PUNCTUATION = String.raw`[,;.](?!${LAST})\s|[，。；]|\s[-–—/#]\s|\s\(`;
/** The next cell, a tag, or the end of text that is struck out, as a forgotten fact is. */
const MARKUP = String.raw`\s\||\t|\s#\p{L}|[,;.]?~~(?!\S)`;
const CLAUSE = new RegExp(
  `(.{0,${MOST_CLAUSE_CHARS}}?)(?:${LAST}|(${PUNCTUATION}|${MARKUP}))|\\S{0,10000}`,
  'muy',
);

/** Nothing after its clause has a say in whether a value is a secret, or in where it ends. */
export function clauseAt(text: string, at: number): { clause: string; breaker: string } {
  const [word = '', clause = word, breaker = ''] = matchAt(CLAUSE, text, at) ?? [];
  return { clause: clause.trimEnd(), breaker };
}

/** A clause, and the quotes that open it. */
export const MOST_REACH_CHARS = MOST_CLAUSE_CHARS + 3;

/** Whether a value that starts with this text can take in what follows it. */
export function mayRunOn(opening: string): boolean {
  const isInQuotes = /^[`*="'“„«‘「].*$/.test(opening) && !matchAt(QUOTED, opening, 0);
  return isInQuotes || clauseAt(`${opening}x`, 0).clause.length > opening.length;
}

const QUOTED = /(`+|\*\*|==|["'“„«‘「])(.{1,200}?)(?:\1|[”“»’」])(?![\p{L}\d])/uy;
/** Chinese, Japanese and Korean go on without a space. */
const OPENING_WORD = /^[^\s\u3001-\u30ff\u4e00-\u9fff\uac00-\ud7af]+/;
/** The next tag, or the next part of an address or of a connection string. */
const NEXT_PART = /<\/|<br|&[a-z_]{2,}=|;[A-Za-z][\w ]{2,20}=|\\n/;

const wordsOf = (words: string): Set<string> => new Set(words.split(/\s+/));

/** Words that show a value to be a remark. */
const REMARKS = wordsOf(`a an the this that these those it its i you we they he she my your our their his her
  is are was be been has have had do does did can will must should may if when how what which where why
  in on at of to for from with by as and or but not no yes see ask use uses set get enter same only also
  none null nil true false undefined empty blank unknown todo tbd n/a na above below here there too very
  string str text number int boolean bool any object optional default value input type field
  wrong correct incorrect invalid valid weak strong long short secure safe easy hard simple good bad ok fine
  required protected changed stored saved removed unchanged new old different missing reset sent known kept lost forgotten written hidden shown given present important
  password pass passwd pwd pw passphrase secret token key user username name login email manager vault
  1password bitwarden keepass keepassxc lastpass dashlane keychain
  der die das ein eine im ist und nicht siehe wie beim falsch le la les un une dans est et pas voir
  el los las en del con ver que não em na um uma het een zie в на не см`);
/** As in `the password is encrypted`. */
const DESCRIBES = /(?:ed|ing|ble|ly|ive|ory|ary)$/;
/** These are remarks alone, but are also chosen as passwords and as parts of one. */
const WEAK_PASSWORDS = wordsOf('correct long strong good bad new old secret');

const PLACEHOLDER = [
  /^(?:<.*>|\{.*\}|\[.*|!\[.*|\(.*\)|%.*%|\$[{(].*|\$[A-Z_]+\d?|\$[a-z_]+|‹.*)$/,
  /^[\W_x]*$|\.\.\.|…|\*\*\*|xxxx|\{\{|\[\[|\]\(|^<\w+>/i,
  /^(?:your|my|the|some|example|dummy)?[_-]?(?:pass(?:word|wd)?|pwd|secret|token|key)$|^your[_-]|[_-]here$/i,
  /^(?:[a-z]+:\/\/|~?\.{0,2}\/[A-Z.]?[a-z]{3,}[/.]|~\/|path\/to)/,
];
/** A call, a member or a constant in a program. */
const CODE = new RegExp(
  [
    /^(?:[a-z]{3,}|[A-Z][a-z]{2,})(?:[A-Z_.][A-Za-z]+\d{0,2})*[([](?:[!&]?[A-Za-z_.()]*[)\]]*$|["']|[a-z.]+\w*\(")/,
    /^\w+="|^\([a-z]+$/,
    /^[A-Za-z_$]+(?:\??\.[a-z_$][A-Za-z_$]+|\.[A-Z_]{3,})+!?$/,
    /^[A-Z]+(?:_[A-Z]+)+$/,
  ]
    .map(({ source }) => source)
    .join('|'),
);
const NO_SECRET =
  /^(?:\d{4}-\d\d-\d\d.*|v?\d+(?:\.\d+)+|[^@]+@[a-z\d-]+(?:\.[a-z]{2,})+|\d+-?[a-z]{1,10}|[a-z]{2,6}-?\d{1,3}-[a-z-]+|#[a-z][\w/-]*)$/;

/** Such as `PBKDF2`, `0x0B96` and `channel.port2`. */
const TERM = /^(?:[A-Z]+-?\d{1,3}|0x\w+|[a-z]+[.-][a-z]+\d|.*\|.*)$/;

/** The next option, or the ports in `docker run --name mysql -p3306:3306`. */
const NO_ARGUMENT = /^(?:--?[a-z-]+|[\d.:]+:\d+)$/;

export function isPlaceholder(value: string): boolean {
  const latin = value.replaceAll(/(?![a-z])\p{L}/giu, 'a');
  return PLACEHOLDER.some((pattern) => pattern.test(latin));
}

const isRemark = (word: string): boolean => REMARKS.has(word.toLowerCase().replace(/[.,;!?:]$/, ''));

/** Whether it looks like no word, number or name that a sentence would hold. */
function looksChosen(value: string): boolean {
  if (value.length < 6 || /\s/.test(value) || NO_SECRET.test(value.replace(/[.,;]$/, '')) || isRemark(value))
    return false;
  const isMixed = /\d/.test(value) || /[!@#$%^&*+?][^*]*\p{L}|[@#$%^&+]$|[a-z][A-Z].*[!?]$/u.test(value);
  const isWordChain = /^\p{L}{3,}(?:-\p{L}{3,}){3,}$/u.test(value);
  return (
    isMixed || isWordChain || (value.match(/[a-z][A-Z]/g) ?? []).length * 5 >= Math.max(12, value.length)
  );
}

function isPassword(value: string, { tie, label }: Slot, isQuoted: boolean): boolean {
  if (tie === 'option' && NO_ARGUMENT.test(value)) return false;
  if (looksChosen(value)) return tie !== 'nearby' || !TERM.test(value);
  if (tie === 'nearby' || value.length < 4) return false;
  if (/^\d[\d ]*$/.test(value)) return true;
  const words = value.split(/\s+/);
  if (label.isVague || words.length > 8) return false;
  const remarks = words.filter((word) => isRemark(word) && !(words.length > 2 && WEAK_PASSWORDS.has(word)));
  if (words.length > 1 && /\s[-+|/]|^\s/.test(value)) return false;
  if (isQuoted) return tie === 'field' ? remarks.length < words.length : remarks.length === 0;
  if (remarks.length > 0 || /[[\]{}<>`]|:$/.test(value)) return false;
  return tie === 'field' || words.length > 3 || (words.length === 1 && !DESCRIBES.test(value));
}

function isKey(value: string, { tie, label }: Slot): boolean {
  if (!/^[!-~]+$/.test(value) || /^(?:\d+|[a-z]+(?:[-_./:][a-z]+)*[-_]?\d{0,2})$/.test(value)) return false;
  const isSure = !label.isVague && tie !== 'nearby';
  const isRandom = (value.match(/\d[a-z]|[a-z]\d/gi) ?? []).length >= 3 || value.length >= 20;
  return (
    looksChosen(value) && (isSure ? value.length >= 8 : /^[\w+/.~:-]{12,}[=,;]*$/.test(value) && isRandom)
  );
}

const DIGITS = {
  PIN: /[*_~`"'=]{0,3}(#?\d{3,12}(?:[ -]\d{2,4}){0,3}[#*A-D]?|\d{1,2}(?:[ -]\d{1,2}){2,7})(?![\p{sc=Latn}\d%]|[.,:/-]\d)/uy,
  'card number': /[*_~`"'=]{0,3}(\d(?:[ -]?\d){12,18})(?!\d)/y,
  'recovery phrase': /[*_~`"'=]{0,3}((?:[\p{Ll}\p{M}]{3,12},? ){11,24}[\p{Ll}\p{M}]{3,12})/uy,
};

function numberIn(text: string, { at, tie, label: { kind } }: Slot, pattern: RegExp): Secret | undefined {
  const [whole = '', value] = matchAt(pattern, text, at) ?? [];
  if (value === undefined || /^\d{4}-\d\d-\d\d$/.test(value) || value.split(' ').some(isRemark))
    return undefined;
  if (tie === 'nearby' && value.length < 3) return undefined;
  return { start: at + whole.length - value.length, end: at + whole.length, kind };
}

/** The clause, as far as it can belong to the value. */
function reachOf(text: string, { at, tie, closer }: Slot): string {
  const [clause = ''] = clauseAt(text, at).clause.split(NEXT_PART, 1);
  const closers = clause.matchAll(closer === '|' ? /(?<!\\)\|/g : /[)\]}"'`](?=[.,;:)\]}]*(?:\s|$))/g);
  const reach = clause.slice(0, [...closers].find(([each]) => each === closer)?.index).trimEnd();
  return tie === 'field' ? reach : reach.replace(/[.,;]$/, '');
}

/** A plain word before one of these is all of the value, as in `the password is x for now`. */
const AFTER_WORD = /^ (?:and|but|for|if|und|et|y) /;

function secretOnLine(text: string, slot: Slot): Secret | undefined {
  const { kind } = slot.label;
  if (kind === 'PIN' || kind === 'card number' || kind === 'recovery phrase')
    return numberIn(text, slot, DIGITS[kind]);

  const [, quote = '', quoted] = matchAt(QUOTED, text, slot.at) ?? [];
  const reach = quoted ?? reachOf(text, slot);
  const word = quoted ?? OPENING_WORD.exec(reach)?.[0] ?? '';
  const isOneWord = slot.tie === 'option' || looksChosen(word) || AFTER_WORD.test(reach.slice(word.length));
  const value = isOneWord ? word : reach;
  const bare = word.replace(/[.,;]$/, '');
  if (isPlaceholder(bare) || (!quote && CODE.test(bare))) return undefined;
  if (value === '' || !(kind === 'key' ? isKey(value, slot) : isPassword(value, slot, quote !== '')))
    return undefined;
  const start = slot.at + quote.length;
  return { start, end: start + value.length, kind };
}

/** The next lines that may hold more words of a secret. For a password, one of them must end its clause. */
function linesGoingOn({ tie, label, closer }: Slot, lines: Joined[]): Joined[] {
  const firstOther = lines.findIndex(({ next }) => !/^\p{Ll}/u.test(next));
  const small = firstOther === -1 ? lines : lines.slice(0, firstOther);
  if (label.kind === 'recovery phrase') return small;
  if (label.kind !== 'password' || tie !== 'sentence') return [];
  const endsClause = ({ next }: Joined): boolean =>
    /[.,;!?](?!\S)/.test(closer ? next.replaceAll(closer, ' ') : next);
  return small.slice(0, small.findIndex(endsClause) + 1);
}

/**
 * A secret that is whole on its line ends there, since the next line of a note is often about something else. It
 * goes on after a hyphen, inside quotes, and where its sentence does.
 */
export function secretIn(text: string, slot: Slot): Secret | undefined {
  let secret = secretOnLine(text, slot);
  const lines = [...joinedLines(text, slot.at)];
  const goingOn = linesGoingOn(slot, lines).length;
  for (const [at, { line, splitsWord, placeOf }] of lines.entries()) {
    const closesQuotes = matchAt(QUOTED, line, 0) && !matchAt(QUOTED, text, slot.at);
    if (secret && !splitsWord && !closesQuotes && at >= goingOn) break;
    const found = secretOnLine(line, { ...slot, at: 0 });
    if (found) secret = { ...found, start: placeOf(found.start), end: placeOf(found.end - 1) + 1 };
  }
  return secret;
}

/** A secret's clause, if that goes on into further lines. They too have a say in where it ends. */
export function wrappedClauseOf(text: string, slot: Slot): string {
  const last = linesGoingOn(slot, [...joinedLines(text, slot.at)]).at(-1);
  const { clause } = clauseAt(last?.line ?? '', 0);
  return clause.length > clauseAt(text, slot.at).clause.length ? clause.replace(/[.,;]$/, '') : '';
}
