import { hiddenSpans } from '../../markdown/hidden-spans.ts';
import { parseText } from '../../markdown/parse-page.ts';
import { outside } from '../../markdown/ranges.ts';
import { writtenPaths } from './written-paths.ts';

/** The targets of a text's links, and all else in it that looks like a path. */
export function possibleTargets(text: string, path: string): string[] {
  return [...parseText(text, path).links.map(({ target }) => target), ...writtenPaths(text)];
}

/** What hidden rows link to. Each row is also read alone, so that no edit around it can turn a link into code. */
export function hiddenTargets(fileText: string, path: string): string[] {
  const spans = hiddenSpans(fileText);
  if (spans.length === 0) return [];
  const links = parseText(fileText, path).links.toSorted((a, b) => a.start - b.start);
  const visible = new Set(outside(spans, links));
  const inPlace = links.filter((link) => !visible.has(link)).map(({ target }) => target);
  const rows = spans.map(({ start, end }) => `| ${fileText.slice(start, end)}`);
  return [...new Set([...inPlace, ...possibleTargets(rows.join(''), path)])];
}
