import { isDeepStrictEqual } from 'node:util';
import { diffArrays } from 'diff';

/** Past this many differing lines a diff takes too long, and the texts count as wholly different. */
const MOST_EDITS = 5000;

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

/** `text` with the line endings and byte order mark of `model`, which git or an editor may have changed. */
function savedLike(model: string, text: string): string {
  const endings = new Set(model.match(/\r?\n/g));
  const [ending] = endings;
  const body = text.startsWith(BOM) ? text.slice(1) : text;
  const mark = model.startsWith(BOM) && text !== '' ? BOM : '';
  return mark + (ending && endings.size === 1 ? body.replaceAll(/\r?\n/g, ending) : body);
}

const filled = ({ lines }: Hunk): string => `\n${lines.filter((line) => line.trim() !== '').join('\n')}\n`;

/** Where lines that are to be inserted count as there already. An owner who puts a line back may put it anywhere. */
type Already = 'here' | 'anywhere';

/** What is left to do of a hunk, since the other edit may have done some or all of it. */
function stillToDo(hunk: Hunk, done: Hunk[], already: Already): Hunk[] {
  const { start, end, lines } = hunk;
  const near = done.filter((each) => each.start <= end && each.end >= start);
  if (near.some((each) => isDeepStrictEqual(each, hunk))) return [];
  const searched = already === 'anywhere' && start === end ? done : near;
  const wanted = filled(hunk);
  const hasText = lines.some((line) => line.trim() !== '');
  if (!hasText || !searched.some((each) => filled(each).includes(wanted))) return [hunk];
  const isCovered = start === end || near.some((each) => each.start <= start && each.end >= end);
  return isCovered ? [] : [{ start, end, lines: [] }];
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
  const [base = [], wanted = []] = [from, to].map((text) => savedLike(current, text).split('\n'));
  const done = hunksBetween(base, current.split('\n'), mostEdits);
  const toDo = hunksBetween(base, wanted, mostEdits).flatMap((hunk) => stillToDo(hunk, done, already));
  // Of two insertions at one place, the one that is there already comes first.
  const hunks = [...done, ...toDo].sort((a, b) => a.start - b.start || a.end - b.end);
  const merged: string[][] = [];
  let line = 0;
  for (const hunk of hunks) {
    if (hunk.start < line) return null;
    merged.push(base.slice(line, hunk.start), hunk.lines);
    line = hunk.end;
  }
  return [...merged, base.slice(line)].flat().join('\n');
}
