import { diffArrays } from 'diff';

/** Lines `start` to `end` of the base give way to `lines`. */
export interface Hunk {
  start: number;
  end: number;
  lines: string[];
}

export function hunksBetween(base: string[], other: string[], mostEdits: number): Hunk[] {
  // What follows the last line ending is no blank line, and must not be matched with one.
  const compared = base.at(-1) === '' && other.at(-1) === '' ? -1 : undefined;
  const parts = diffArrays(base.slice(0, compared), other.slice(0, compared), { maxEditLength: mostEdits });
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

export const isInsertion = ({ start, end }: Hunk): boolean => start === end;

/** Of two insertions at one place, the one that is listed first stays first. */
export const inOrderOf = (hunks: Hunk[]): Hunk[] =>
  hunks.toSorted((a, b) => a.start - b.start || a.end - b.end);

/** The hunks must be in order, and must not overlap. */
export function applied<Line>(base: Line[], hunks: Hunk[], linesOf: (hunk: Hunk) => Line[]): Line[] {
  const parts = hunks.flatMap((hunk, at) => [base.slice(hunks[at - 1]?.end ?? 0, hunk.start), linesOf(hunk)]);
  return ([] as Line[]).concat(...parts, base.slice(hunks.at(-1)?.end ?? 0));
}
