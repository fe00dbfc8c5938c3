import { isDeepStrictEqual } from 'node:util';
import { applied, type Hunk, hunksBetween, inOrderOf } from './hunks.ts';
import { mayBeMistaken, wasMoved } from './merge-doubts.ts';
import { keepingParents } from './merge-parents.ts';
import { headingsAbove, isHead, isHeading, type Line, outlineOf } from './outline.ts';

/** Past this many differing lines a diff takes too long, and the texts count as wholly different. */
const MOST_EDITS = 5000;

export function filledLines(text: string): string[] {
  return text.split(/\r\n?|\n|\uFEFF/).filter((line) => line.trim() !== '');
}

const BOM = '\uFEFF';

/** The one line ending that a text uses, if it has only one. */
function endingOf(text: string): string | undefined {
  const [ending, other] = new Set(text.match(/\r\n?|\n/g));
  return other ? undefined : ending;
}

const isEnded = (text: string): boolean => /[\r\n]/.test(text.slice(-1));

/** `text` with the byte order mark of `model`, which git or an editor may have changed. */
function markedLike(model: string, text: string): string {
  const body = text.startsWith(BOM) ? text.slice(1) : text;
  return model.startsWith(BOM) && text !== '' ? BOM + body : body;
}

const filled = (lines: string[]): string => `\n${lines.filter((line) => line.trim() !== '').join('\n')}\n`;

/** Where lines that are to be inserted count as there already. An owner who puts a line back may put it a little off. */
type Already = 'here' | 'in section';

/** What the other edit put under the heading that a hunk lies under. A section of its own may be anywhere. */
function addedInSection(headings: number[], { start, lines }: Hunk, done: Hunk[]): string[][] {
  if (lines.some(isHeading)) return done.map((each) => each.lines);
  const heading = headings[start] ?? -1;
  return done.flatMap((each) => {
    if (each.start <= heading) return each.end > heading ? [each.lines] : [];
    const next = each.lines.findIndex(isHeading);
    return headings[each.start] === heading ? [next === -1 ? each.lines : each.lines.slice(0, next)] : [];
  });
}

/** Where both edits insert a section under one heading at one place, the second joins the first. */
function withoutSharedHeading(hunk: Hunk, above: Hunk | undefined): Hunk {
  const other = above?.start === hunk.end && above.end === hunk.start ? above.lines : [];
  const textStart = hunk.lines.findIndex((line) => !isHeading(line) && !/^\s*(?:<!-- \w+ -->)?$/.test(line));
  const head = hunk.lines.slice(0, Math.max(0, textStart));
  const isShared = head.some(isHeading) && head.every((line, at) => line === other[at]);
  // Only list items can follow each other with no blank line between them.
  const areLists = [hunk.lines[head.length], other.at(-1)].every((line) => line?.startsWith('- '));
  return isShared && areLists && !other.slice(head.length).some(isHeading)
    ? { ...hunk, lines: hunk.lines.slice(head.length) }
    : hunk;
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

/**
 * A diff counts a paragraph with the blank line below it, but a page's last paragraph with the one above. Where two
 * hunks claim one blank line that way, the upper paragraph takes the blank line above it instead. So does a section, a
 * table or a callout that is removed, where the other edit adds to its end.
 */
function clearOf(others: Hunk[], hunk: Hunk, base: Line[]): Hunk {
  const { start, end, lines } = hunk;
  const isInsertion = start === end && lines.at(-1) === '';
  const isDeletion = lines.length === 0 && base[end - 1]?.text === '';
  const canMoveUp = (isInsertion || isDeletion) && base[start - 1]?.text === '';
  const claimsBlank = (other: Hunk): boolean =>
    other.start === end - 1 && (other.end > end || (isDeletion && other.end < end && isHead(base[start])));
  if (!canMoveUp || !others.some(claimsBlank)) return hunk;
  return { start: start - 1, end: end - 1, lines: isInsertion ? ['', ...lines.slice(0, -1)] : [] };
}

/** Why two edits do not combine, each as the end of a sentence about the page. */
const CAUSES = {
  overlap: 'has been edited in the same lines since',
  moved: 'has been edited since, and a line that would be taken out has moved',
  parent: 'has been edited since, and a line would lose the heading, item, key or table that it belongs to',
};

export type Merged = { status: 'merged'; text: string } | { status: 'refused'; cause: string };

const merged = (text: string): Merged => ({ status: 'merged', text });
const refused = (why: keyof typeof CAUSES): Merged => ({ status: 'refused', cause: CAUSES[why] });

/**
 * Makes in `current` the edit that leads from `from` to `to`, line by line. It refuses when `current` has another
 * edit of the same lines. Edits that only lie next to each other do combine: the owner's line often follows the one
 * that a client appended.
 */
export function merge(
  from: string,
  to: string,
  current: string,
  { already = 'here', mostEdits = MOST_EDITS }: { already?: Already; mostEdits?: number } = {},
): Merged {
  if (current === from) return merged(to);
  if (to === from || to === current) return merged(current);
  const ending = endingOf(current);
  // A last line that the owner has not ended would pass for an edit of what follows the last line ending.
  if (isEnded(from) && isEnded(to) && !isEnded(current) && current.trim() !== '') {
    const ended = merge(from, to, current + (ending ?? '\n'), { already, mostEdits });
    return ended.status === 'merged' ? merged(ended.text.replace(/(?:\r\n?|\n)$/, '')) : ended;
  }
  const [base = [], wanted = [], now = []] = [from, to, current].map((text) =>
    markedLike(current, text).split(ending ? /\r\n?|\n/ : '\n'),
  );
  const outline = outlineOf(base.map((text, id) => ({ text, id })));
  const headings = headingsAbove(outline);
  const done = hunksBetween(base, now, mostEdits);
  const all = hunksBetween(base, wanted, mostEdits);
  const toDo = all.flatMap((hunk) => stillToDo(headings, hunk, done, already));
  const byStart = new Map(all.map((hunk) => [hunk.start, hunk]));
  const edits = {
    done: done.map((hunk) => clearOf(toDo, hunk, outline)),
    toDo: toDo.map((hunk) => clearOf(done, hunk, outline)),
    shared: done.filter((hunk) => isDeepStrictEqual(hunk, byStart.get(hunk.start))),
  };
  const inOrder = inOrderOf([...edits.done, ...edits.toDo]);
  const overlaps = inOrder.some((hunk, at) => hunk.start < (inOrder[at - 1]?.end ?? 0));
  if (overlaps || mayBeMistaken(base, headings, toDo, done)) return refused('overlap');
  if (wasMoved(base, all, edits.shared, done)) return refused('moved');
  const hunks = keepingParents(outline, edits)?.map((hunk, at, order) =>
    withoutSharedHeading(hunk, order[at - 1]),
  );
  if (!hunks) return refused('parent');
  return merged(applied(base, hunks, ({ lines }) => lines).join(ending ?? '\n'));
}
