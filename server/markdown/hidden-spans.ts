import type { Range } from './parsed-page.ts';
import { withoutPluginData } from './plugin-data.ts';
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
export function visibleText(fileText: string): string {
  return withoutPluginData(withoutHiddenRows(fileText));
}

export function withoutHiddenRows(fileText: string): string {
  return splice(
    fileText,
    hiddenSpans(fileText).map((span) => ({ ...span, insert: '' })),
  );
}
