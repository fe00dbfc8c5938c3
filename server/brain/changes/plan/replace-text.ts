import type { RE2JS } from 're2js';
import { AppError } from '../../../contract/errors.ts';
import { bomLength, lineEndingOf, linesOf, withLineEnding } from '../../../markdown/lines.ts';
import { type Splice, splice } from '../../../markdown/splice.ts';
import { linePattern, type PatternOptions } from '../../pattern.ts';
import { piecesOf, timedTurns } from '../../queries/grep.ts';
import { assertFits } from './guard-text.ts';
import type { Range } from '../../../markdown/parsed-page.ts';
import { MARKER } from '../../../markdown/secrets/secret.ts';

export interface Replacement extends PatternOptions {
  pattern: string;
  with: string;
}

/** A regular expression's steps times the length of a line that it changes. Other calls wait meanwhile. */
const MOST_STEPS = 5_000_000;
const REFERENCE = /\$(?:(\$)|(&)|(\d)|<(\w+)>|\{(\w+)\})/g;
/** A group as sed and Python write it: `\1` or `\g<name>`. */
const BACKSLASHED = /(?<!\\)(\\+)(\d|g<(\w+)>)/g;

const refusal = (message: string, next: string): AppError => new AppError('invalid_params', message, next);

/** The number of the group that each `$1`, `$&`, `$<name>` or `${name}` stands for. */
function groupsIn(template: string, pattern: RE2JS): Map<string, number> {
  const references = [...template.matchAll(REFERENCE)].filter(([, dollar]) => !dollar);
  return new Map(
    references.map(([written, , whole, digit, named, braced]) => {
      const name = whole ? '0' : (digit ?? named ?? braced ?? '');
      const group = Number(pattern.namedGroups()[name] ?? name);
      if (group <= pattern.groupCount()) return [written, group];
      throw refusal(`with: the pattern has no group for ${written}.`, 'Write $$ for a dollar sign.');
    }),
  );
}

/** `\1` would overwrite the text that it was meant to keep. Where the pattern has that group, `\\1` writes `\1`. */
function withoutEscapes(template: string, pattern: RE2JS): string {
  return template.replaceAll(BACKSLASHED, (written, slashes: string, rest: string, name?: string) => {
    const isGroup = Number(pattern.namedGroups()[name ?? rest] ?? name ?? rest) <= pattern.groupCount();
    if (!isGroup) return written;
    if (slashes.length % 2 === 0) return slashes.slice(slashes.length / 2) + rest;
    const reference = name ? `$<${name}>` : `$${rest}`;
    throw refusal(
      `with: \\${rest} is not a group here.`,
      `Write ${reference} for the group, or \\\\${rest} for the text \\${rest}.`,
    );
  });
}

/** For each offset in a line's composed form (NFC), the offset in the line as it is saved. */
function savedOffsets(line: string): number[] {
  const offsets: number[] = [];
  for (const { 0: letter, index } of line.matchAll(/[^][\p{M}\u1160-\u11FF]*/gu))
    for (let at = 0; at < letter.normalize().length; at++) offsets.push(index + Math.min(at, letter.length));
  return [...offsets, line.length];
}

/** The words of a secret's marker are not the page's own, so a match among them is passed over. */
function markersIn(line: string, lineStart: number): Range[] {
  const starts = [...line.matchAll(new RegExp(MARKER, 'g'))].map(({ index }) => lineStart + index);
  return starts.map((start) => ({ start, end: start + MARKER.length }));
}

/** Gives the function that replaces each match in a page. As in `grep`, a match lies within one line. */
export function replacer({
  pattern: source,
  with: sent,
  ...options
}: Replacement): (text: string) => Promise<string> {
  const { pattern, findNext } = linePattern(source.normalize(), options);
  if (/[\r\n]/.test(source))
    throw refusal('pattern: a match lies within one line.', 'Replace one line at a time, or use edit_page.');
  if (pattern.test(''))
    throw refusal('pattern: it matches where there is no text.', 'Make it match at least one character.');
  const template = options.regex ? withoutEscapes(sent, pattern) : sent;
  const groups = options.regex ? groupsIn(template, pattern) : undefined;
  const turn = timedTurns();

  async function isMatched(line: string): Promise<boolean> {
    for (const piece of piecesOf(line, pattern)) {
      const pause = turn();
      if (pause) await pause;
      if (pattern.test(piece)) return true;
    }
    return false;
  }

  async function* matchesIn(saved: string, line: string, lineStart: number): AsyncGenerator<Splice> {
    if (options.regex && line.length * pattern.programSize() > MOST_STEPS)
      throw new AppError(
        'too_much_work',
        'A line is too long for this pattern.',
        'Use plain text, without regex.',
      );
    const offsets = line === saved ? [] : savedOffsets(saved);
    const placeOf = (at: number): number => lineStart + (offsets[at] ?? at);
    const matcher = pattern.matcher(line);
    const valueOf = (written: string): string =>
      written === '$$' ? '$' : (matcher.group(groups?.get(written)) ?? '');
    while (findNext(matcher, line)) {
      const insert = groups ? template.replaceAll(REFERENCE, valueOf) : template;
      yield { start: placeOf(matcher.start()), end: placeOf(matcher.end()), insert };
      await turn();
    }
  }

  return async (text) => {
    const ending = lineEndingOf(text);
    const splices: Splice[] = [];
    let added = 0;
    for (const { start, text: saved } of linesOf(text, bomLength(text))) {
      const line = saved.normalize();
      if (!(await isMatched(line))) continue;
      const markers = markersIn(saved, start);
      for await (const match of matchesIn(saved, line, start)) {
        if (markers.some((marker) => marker.start <= match.start && match.end <= marker.end)) continue;
        added += match.insert.length;
        assertFits(added);
        splices.push({ ...match, insert: withLineEnding(match.insert, ending) });
      }
    }
    return splice(text, splices);
  };
}
