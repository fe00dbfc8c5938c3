import { isDeepStrictEqual } from 'node:util';
import { diffArrays } from 'diff';

/** Past this many differing lines a diff takes too long, and the texts count as wholly different. */
const MOST_EDITS = 5000;
/** A longer run of lines is not taken for another. */
const MOST_MISTAKEN = 20;

/** Lines `start` to `end` of the base give way to `lines`. */
interface Hunk {
  start: number;
  end: number;
  lines: string[];
}

function hunksBetween(base: string[], other: string[], mostEdits: number): Hunk[] {
  const parts = diffArrays(base, other, { maxEditLength: mostEdits });
  if (!parts) return [{ start: 0, end: base.length, lines: other }];
  const hunks: Hunk[] = [];
  let line = 0;
  for (const { added, removed, value } of parts) {
    const next = added ? line : line + value.length;
    if (added || removed) {
      const hunk = hunks.at(-1)?.end === line ? hunks.pop() : undefined;
      hunks.push({ start: hunk?.start ?? line, end: next, lines: added ? value : (hunk?.lines ?? []) });
    }
    line = next;
  }
  return hunks;
}

export function filledLines(text: string): string[] {
  return text.split(/\r\n?|\n|\uFEFF/).filter((line) => line.trim() !== '');
}

const BOM = '\uFEFF';

/** The one line ending that a text uses, if it has only one. */
function endingOf(text: string): string | undefined {
  const [ending, other] = new Set(text.match(/\r\n?|\n/g));
  return other ? undefined : ending;
}

/** `text` with the byte order mark of `model`, which git or an editor may have changed. */
function markedLike(model: string, text: string): string {
  const body = text.startsWith(BOM) ? text.slice(1) : text;
  return model.startsWith(BOM) && text !== '' ? BOM + body : body;
}

const isHeading = (line: string): boolean => /^\W{0,3}#{1,6} /.test(line);

/** For each line, and for the end, the number of the nearest heading's line above it, or -1. */
function headingsAbove(lines: string[]): number[] {
  let heading = -1;
  return [heading, ...lines.map((line, at) => (heading = isHeading(line) ? at : heading))];
}

const filled = (lines: string[]): string => `\n${lines.filter((line) => line.trim() !== '').join('\n')}\n`;

/** Where lines that are to be inserted count as there already. An owner who puts a line back may put it a little off. */
type Already = 'here' | 'in section';

/** What the other edit put under the heading that a hunk lies under. A section of its own may be anywhere. */
function addedInSection(headings: number[], { start, lines }: Hunk, done: Hunk[]): string[][] {
  if (lines.some(isHeading)) return done.map((each) => each.lines);
  return done
    .filter((each) => headings[each.start] === headings[start])
    .map((each) =>
      each.lines.some(isHeading) ? each.lines.slice(0, each.lines.findIndex(isHeading)) : each.lines,
    );
}

/** What is left to do of a hunk, since the other edit may have done some or all of it. */
function stillToDo(headings: number[], hunk: Hunk, done: Hunk[], already: Already): Hunk[] {
  const { start, end, lines } = hunk;
  const near = done.filter((each) => each.start <= end && each.end >= start);
  if (near.some((each) => isDeepStrictEqual(each, hunk))) return [];
  const searched =
    already === 'in section' && start === end
      ? addedInSection(headings, hunk, done)
      : near.map((each) => each.lines);
  const wanted = filled(lines);
  const hasText = lines.some((line) => line.trim() !== '');
  if (!hasText || !searched.some((each) => filled(each).includes(wanted))) return [hunk];
  const isCovered = start === end || near.some((each) => each.start <= start && each.end >= end);
  return isCovered ? [] : [{ start, end, lines: [] }];
}

/** Without its bullet and its task's box. */
const wordsIn = (line: string): string =>
  ` ${
    line
      .replace(/^\W*\[.\]/, '')
      .match(/[\p{L}\p{N}]+/gu)
      ?.join(' ') ?? ''
  } `;

/**
 * Whether the diff may have taken another line for one that is to be replaced. A task that was ticked, and written
 * again for the next day, looks like one that has not been touched.
 */
function mayBeMistaken(base: string[], headings: number[], toDo: Hunk[], done: Hunk[]): boolean {
  const added = done.map((each) => ({ ...each, words: each.lines.map(wordsIn).join('\n') }));
  return toDo.some(({ start, end }) => {
    if (end - start > MOST_MISTAKEN) return false;
    const heading = headings[start] ?? -1;
    const above = added.filter((each) => each.end > heading && each.end <= start);
    const searched = above.some((each) => each.start <= heading) ? added : above;
    const replaced = base
      .slice(start, end)
      .map(wordsIn)
      .filter((words) => words.trim() !== '');
    return replaced.some((words) => searched.some((each) => each.words.includes(words)));
  });
}

/**
 * Makes in `current` the edit that leads from `from` to `to`, line by line, or gives null when `current` has another
 * edit of the same lines. Edits that only lie next to each other do combine: the owner's line often follows the one
 * that a client appended.
 */
export function merge(
  from: string,
  to: string,
  current: string,
  { already = 'here', mostEdits = MOST_EDITS }: { already?: Already; mostEdits?: number } = {},
): string | null {
  if (current === from) return to;
  if (to === from || to === current) return current;
  const ending = endingOf(current);
  const [base = [], wanted = [], now = []] = [from, to, current].map((text) =>
    markedLike(current, text).split(ending ? /\r\n?|\n/ : '\n'),
  );
  const headings = headingsAbove(base);
  const done = hunksBetween(base, now, mostEdits);
  const toDo = hunksBetween(base, wanted, mostEdits).flatMap((hunk) =>
    stillToDo(headings, hunk, done, already),
  );
  if (mayBeMistaken(base, headings, toDo, done)) return null;
  // Of two insertions at one place, the one that is there already comes first.
  const hunks = [...done, ...toDo].sort((a, b) => a.start - b.start || a.end - b.end);
  const merged: string[][] = [];
  let line = 0;
  for (const hunk of hunks) {
    if (hunk.start < line) return null;
    merged.push(base.slice(line, hunk.start), hunk.lines);
    line = hunk.end;
  }
  return [...merged, base.slice(line)].flat().join(ending ?? '\n');
}
