import { bodyStartOf } from '../../../markdown/frontmatter-place.ts';
import type { Step } from '../step.ts';
import { filledLines } from './merge.ts';

const LEAST_KEPT = 0.8;

/** The paths of the texts that have all the lines that a step added, if it added any, most of the page's others, and little else. */
export function descendantsAmong(
  texts: Map<string, string>,
  { before, after }: Pick<Step, 'before' | 'after'>,
  lastText: string,
): string[] {
  const old = new Set(filledLines(before ?? ''));
  const added = filledLines(after ?? '').filter((line) => !old.has(line));
  const known = filledLines(lastText);
  return [...texts].flatMap(([path, text]) => {
    const lines = new Set(filledLines(text));
    if (added.length === 0 || !added.every((line) => lines.has(line))) return [];
    const kept = known.filter((line) => lines.has(line));
    const body = new Set(filledLines(text.slice(bodyStartOf(text))));
    return kept.length >= Math.max(known.length * LEAST_KEPT, body.size / 2) ? path : [];
  });
}
