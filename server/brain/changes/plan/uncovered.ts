// An undo and an accepted proposal are merged into text that came later, which no guard saw when the change was planned.
import { visibleText } from '../../../markdown/hidden-spans.ts';
import { parsePage } from '../../../markdown/parse-page.ts';
import { nearMissOf } from '../../catalog/content.ts';
import { filledLines } from './merge.ts';

export interface FileText {
  path: string;
  text: string;
}

/**
 * What the merge would break, or clients would get of the page that they do not get now, as the end of a sentence about the page.
 * `brought` are the texts whose lines were merged in.
 */
export function uncoveredBy(current: FileText, merged: FileText, brought: string[]): string | undefined {
  const before = parsePage(current.text, current.path);
  const after = parsePage(merged.text, merged.path);
  if (after.problem && !before.problem) return 'its properties would no longer be valid';
  if (after.private) return undefined;
  if (before.private) return 'would no longer be private';
  if (nearMissOf(current.path, before) && !nearMissOf(merged.path, after))
    return 'would no longer be withheld';

  // A merge keeps whole lines, so any other line is one that was masked or left out until now.
  const known = new Set([before.text, ...brought.map((text) => visibleText(text))].flatMap(filledLines));
  return filledLines(after.text).every((line) => known.has(line))
    ? undefined
    : 'could show a secret or a private row';
}
