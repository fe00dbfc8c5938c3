// Two edits that touch no common line may still not be safe to combine.
import type { Hunk } from './hunks.ts';

/** A longer run of lines is not taken for another. */
const MOST_MISTAKEN = 20;

/** What stays of a line when its task is ticked or given a date. */
export const gistOf = (line: string): string =>
  line.replace(/^\W*(?:\[.\]|[A-Z]{3,9} )|[📅⏳🛫➕✅❌].*|\[\w+::.*/gu, '').replace(/[^\p{L}\p{N}]/gu, '');

/**
 * Whether the diff may have taken another line for one that is to be replaced. A task that was ticked, and written
 * again for the next day, looks like one that has not been touched.
 */
export function mayBeMistaken(base: string[], headings: number[], toDo: Hunk[], done: Hunk[]): boolean {
  const added = done.map((each) => ({ ...each, gists: new Set(each.lines.map(gistOf)) }));
  return toDo.some(({ start, end }) => {
    if (end - start > MOST_MISTAKEN) return false;
    const heading = headings[start] ?? -1;
    const above = added.filter((each) => each.end > heading && each.end <= start);
    // Where the heading itself seems to have changed, the real section may be anywhere.
    const searched = above.some((each) => each.start <= heading) ? added : above;
    const replaced = base.slice(start, end).map(gistOf);
    return replaced.some((gist) => gist !== '' && searched.some(({ gists }) => gists.has(gist)));
  });
}

/** Whether a line that is to be removed has been moved. The diff takes that for a removal that is done already. */
export function wasMoved(base: string[], wanted: Hunk[], shared: Hunk[], done: Hunk[]): boolean {
  const staying = new Set(wanted.flatMap(({ lines }) => lines.map(gistOf)));
  const added = new Set(done.flatMap(({ lines }) => lines.map(gistOf)));
  const removed = shared.flatMap(({ start, end }) => base.slice(start, end).map(gistOf));
  return removed.some((gist) => gist !== '' && added.has(gist) && !staying.has(gist));
}
