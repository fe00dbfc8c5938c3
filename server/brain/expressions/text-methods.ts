import { textOf } from './convert.ts';
import type { Methods } from './method.ts';
import { wholeNumber } from './method.ts';
import type { Run } from './run.ts';
import { flattened, is, type Pattern, type Value } from './values.ts';

const folded = (text: string): string => text.normalize().toLowerCase();

function contains(run: Run, text: string, part: Value = null): boolean {
  run.spendOnText(text.length);
  return part !== null && folded(text).includes(folded(textOf(part, run)));
}

/** One search takes time in proportion to the text and to the pattern. */
function spendOnSearch(run: Run, { compiled }: Pattern, chars: number): void {
  run.spendOnText(chars * (1 + compiled.programSize() / 4));
}

interface Match {
  start: number;
  end: number;
  groups: (string | null)[];
}

function matchesIn(run: Run, text: string, pattern: Pattern, most: number): Match[] {
  const matcher = pattern.compiled.matcher(text);
  const matches: Match[] = [];
  while (matches.length < most) {
    spendOnSearch(run, pattern, text.length - (matches.at(-1)?.end ?? 0));
    if (!matcher.find()) break;
    const groups = Array.from({ length: matcher.groupCount() + 1 }, (_, at) => matcher.group(at));
    matches.push({ start: matcher.start(), end: matcher.end(), groups });
  }
  return matches;
}

/** The text before, between and after the matches. */
function around(text: string, matches: Match[]): string[] {
  const pieces = matches.map(({ start }, at) => text.slice(matches[at - 1]?.end ?? 0, start));
  return [...pieces, text.slice(matches.at(-1)?.end ?? 0)];
}

function split(run: Run, text: string, separator: Value): string[] {
  run.spend(text.length);
  if (!is('regexp', separator)) return text.split(textOf(separator, run));
  const isInside = ({ start, end }: Match): boolean => end > 0 && start < text.length;
  return around(text, matchesIn(run, text, separator, Infinity).filter(isInside));
}

/** As in JavaScript, `$1` stands for a group, `$&` for the match and `$$` for a dollar sign. */
function filledIn(run: Run, replacement: string, { groups }: Match): string {
  run.spendOnText(replacement.length);
  return replacement.replaceAll(/\$([$&1-9])/g, (whole, name: string) => {
    if (name === '$') return '$';
    const group = groups[name === '&' ? 0 : Number(name)];
    return group === undefined ? whole : textOf(group, run);
  });
}

function replace(run: Run, text: string, pattern: Value = null, by: Value = null): string {
  const replacement = textOf(by, run);
  if (!is('regexp', pattern)) {
    const pieces = split(run, text, pattern);
    run.spendOnText(pieces.length * replacement.length);
    return pieces.join(replacement);
  }
  const matches = matchesIn(run, text, pattern, pattern.isGlobal ? Infinity : 1);
  const inserts = matches.map((match) => filledIn(run, replacement, match));
  return around(text, matches)
    .map((piece, at) => piece + (inserts[at] ?? ''))
    .join('');
}

export const TEXT_METHODS: Methods<string> = {
  contains,
  containsAll: (run, text, ...parts) => flattened(parts).every((part) => contains(run, text, part)),
  containsAny: (run, text, ...parts) => flattened(parts).some((part) => contains(run, text, part)),
  startsWith: (run, text, start = null) => folded(text).startsWith(folded(textOf(start, run))),
  endsWith: (run, text, end = null) => folded(text).endsWith(folded(textOf(end, run))),
  lower: (_, text) => text.toLowerCase(),
  title: (_, text) => text.toLowerCase().replaceAll(/(?<=^|\s)\S/gu, (first) => first.toUpperCase()),
  trim: (_, text) => text.trim(),
  reverse: (_, text) => Array.from(text).reverse().join(''),
  slice: (_, text, start, end) => text.slice(wholeNumber(start), wholeNumber(end)),
  split: (run, text, separator = null, most) => split(run, text, separator).slice(0, wholeNumber(most)),
  replace,
  repeat(run, text, count) {
    const times = Math.max(0, wholeNumber(count) ?? 0);
    run.spendOnText(text.length * times);
    return text.repeat(times);
  },
};

export const PATTERN_METHODS: Methods<Pattern> = {
  matches(run, pattern, value = null) {
    if (value === null) return false;
    const text = textOf(value, run);
    spendOnSearch(run, pattern, text.length);
    return pattern.compiled.test(text);
  },
};
