import { type Matcher, RE2JS, RE2JSSyntaxException } from 're2js';
import { AppError } from '../contract/errors.ts';
import type { Need } from './catalog/text-signatures.ts';

// The library is large, so import this file with `await import` when a call needs it.

const PATTERN_CHARS = 1000;
/** Time grows with the text times this, and `x{1000}` alone is a thousand. */
const MOST_INSTRUCTIONS = 2000;

export interface PatternOptions {
  regex?: boolean | undefined;
  caseSensitive?: boolean | undefined;
}

function refusal(reason: string, cause?: unknown): AppError {
  return new AppError(
    'invalid_params',
    `pattern: ${reason}.`,
    'Use a short pattern in RE2 syntax, which has no lookaround or backreferences; or plain text, without regex.',
    { cause },
  );
}

function compiled(source: string, flags: number): RE2JS {
  try {
    return RE2JS.compile(source, flags);
  } catch (cause) {
    throw cause instanceof RE2JSSyntaxException ? refusal(cause.message, cause) : cause;
  }
}

/** A client's text or regular expression, which then matches in linear time. `^` and `$` match at each line. */
export function compilePattern(source: string, { regex, caseSensitive }: PatternOptions): RE2JS {
  if (source.length > PATTERN_CHARS) throw refusal(`the limit is ${PATTERN_CHARS} characters`);
  const flags = RE2JS.MULTILINE | (caseSensitive ? 0 : RE2JS.CASE_INSENSITIVE);
  const pattern = compiled(regex ? RE2JS.translateRegExp(source) : RE2JS.quote(source), flags);
  if (pattern.programSize() > MOST_INSTRUCTIONS)
    throw refusal(`its repeats make it larger than the limit of ${MOST_INSTRUCTIONS} steps`);
  return pattern;
}

/** A letter of a script that puts spaces between its words. */
const LETTER = String.raw`(?![\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}])[\p{L}\p{M}]`;
const TWO_LETTERS = new RegExp(`^(?:${LETTER}){2}$`, 'u');
const ESCAPE = /(?<=([^\P{L}\p{ASCII}])?)\\[^](?=([^\P{L}\p{ASCII}])?)/gu;

const isInWord = (line: string, at: number): boolean =>
  at > 0 && TWO_LETTERS.test(line.slice(at - 1, at + 1));

/** A pattern for lines of prose. */
export interface LinePattern {
  pattern: RE2JS;
  test: (line: string) => boolean;
  /** Moves a matcher of this line to its next match. */
  findNext: (matcher: Matcher, line: string) => boolean;
}

/**
 * RE2's `\b` knows only ASCII letters: `\bJosé\b` would find nothing, and `\bTom\b` would find a part of "Tomás".
 * So beside any other letter it becomes `\B`, and a match that cuts a word where the pattern has a `\b` is passed over.
 */
export function linePattern(source: string, options: PatternOptions): LinePattern {
  const respelled = (escape: string, before?: string, after?: string): string =>
    escape === '\\b' && (before ?? after) ? '\\B' : escape;
  const pattern = compilePattern(options.regex ? source.replaceAll(ESCAPE, respelled) : source, options);
  const startsWord = options.regex && source.startsWith('\\b');
  const endsWord = options.regex && source.replaceAll('\\\\', '').endsWith('\\b');

  function findNext(matcher: Matcher, line: string): boolean {
    while (matcher.find()) {
      const cutsWord =
        (startsWord && isInWord(line, matcher.start())) || (endsWord && isInWord(line, matcher.end()));
      if (!cutsWord) return true;
    }
    return false;
  }

  const mayCutWord = (line: string): boolean => Boolean(startsWord || endsWord) && /\P{ASCII}/u.test(line);
  const test = (line: string): boolean =>
    pattern.test(line) && (!mayCutWord(line) || findNext(pattern.matcher(line), line));
  return { pattern, test, findNext };
}

/** The library's own tree of the literal texts that a match must hold. */
interface Prefilter {
  type: number;
  str: string;
  subs: Prefilter[];
}
const [EXACT, OR] = [1, 3];

function needIn({ type, str, subs }: Prefilter): Need {
  if (type === EXACT) return str;
  return type === OR ? { any: subs.map(needIn) } : { all: subs.map(needIn) };
}

/** What any text that matches must hold, in one letter case or another. */
export function needOf(source: string, { regex }: PatternOptions): Need {
  if (!regex) return source;
  // The library finds no literals in a pattern that ignores case.
  const prefilter: Prefilter | null = compilePattern(source, { regex, caseSensitive: true }).re2().prefilter;
  return prefilter ? needIn(prefilter) : { all: [] };
}
