import { linesOf } from './lines.ts';
import type { Range } from './parsed-page.ts';
import { withoutPluginData } from './plugin-data.ts';
import { coveredBy } from './ranges.ts';
import { type IsReleased, maskSecrets } from './secrets/mask.ts';
import { splice } from './splice.ts';
import { tablesOf } from './tables.ts';

/** The lines that no client may see: takes, and whatever a facts table holds but world-visible rows. */
export function hiddenSpans(fileText: string): Range[] {
  return tablesOf(fileText)
    .flatMap(({ lines }) => lines)
    .filter(({ role }) => role === 'hidden')
    .map(({ start, next }) => ({ start, end: next }));
}

/** What a client gets of a file. */
export function visibleText(fileText: string, isReleased?: IsReleased): string {
  return maskSecrets(unmaskedText(fileText), isReleased).text;
}

/** The visible text with its secrets still in it. */
export function unmaskedText(fileText: string): string {
  return withoutPluginData(withoutHiddenRows(fileText));
}

export function withoutHiddenRows(fileText: string): string {
  return splice(
    fileText,
    hiddenSpans(fileText).map((span) => ({ ...span, insert: '' })),
  );
}

/** Turns lines of the unmasked text into those that the owner sees in an editor. */
export function withFileLines<Item extends { line: number }>(fileText: string, items: Item[]): Item[] {
  if (items.length === 0) return items;
  const isHidden = coveredBy(hiddenSpans(fileText));
  const shown = [...linesOf(fileText)].flatMap(({ start }, at) => (isHidden(start) ? [] : [at + 1]));
  return items.map((item) => ({ ...item, line: shown[item.line - 1] ?? item.line }));
}
