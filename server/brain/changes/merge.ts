import { diffArrays } from 'diff';

/** Past this many differing lines a diff takes too long, and the texts count as wholly different. */
const MOST_EDITS = 5000;

/** Lines `start` to `end` of the base give way to `lines`. */
interface Hunk {
  start: number;
  end: number;
  lines: string[];
}

function hunksBetween(base: string[], other: string[]): Hunk[] {
  const parts = diffArrays(base, other, { maxEditLength: MOST_EDITS });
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

/**
 * Combines two edits of `base`, line by line, or gives null when they touch the same lines. Edits that only
 * lie next to each other do combine: the owner's line often follows the one that a client appended.
 */
export function merge(base: string, one: string, other: string): string | null {
  if (one === base || one === other) return other;
  if (other === base) return one;
  const lines = base.split('\n');
  const hunks = [one, other]
    .flatMap((text) => hunksBetween(lines, text.split('\n')))
    .sort((a, b) => a.start - b.start || a.end - b.end);
  const merged: string[][] = [];
  let line = 0;
  for (const hunk of hunks) {
    if (hunk.start < line) return null;
    merged.push(lines.slice(line, hunk.start), hunk.lines);
    line = hunk.end;
  }
  return [...merged, lines.slice(line)].flat().join('\n');
}
