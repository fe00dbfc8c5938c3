import { visit } from 'jsonc-parser';
import { parseText } from '../../markdown/parse-page.ts';
import type { Link, Range } from '../../markdown/parsed-page.ts';
import { rewriteLinks } from '../../markdown/rewrite-links.ts';
import { type Splice, splice } from '../../markdown/splice.ts';
import type { Origin, Retarget } from './format.ts';

/** The range is what stands between the quotes. */
interface CardString extends Range {
  isPath: boolean;
  value: string;
}

/** One match for each UTF-16 code unit of a JSON string's value. */
const WRITTEN_UNIT = /\\u....|\\.|[^]/g;

/** A card names its file from the top of the vault. */
export function fileLink(path: string): Link {
  return { start: 0, end: 0, syntax: 'markdown', target: `/${path}`, embed: true, type: 'mentions' };
}

/** The paths and texts of the cards, as far as the JSON can be read. */
export function stringsIn(json: string): CardString[] {
  const strings: CardString[] = [];
  visit(json, {
    onLiteralValue(value: unknown, offset, length, _line, _column, pathOf) {
      if (typeof value !== 'string') return;
      const [list, , key, deeper] = pathOf();
      const isPath = key === 'file' || key === 'background';
      if (list === 'nodes' && deeper === undefined && (isPath || key === 'text'))
        strings.push({ start: offset + 1, end: offset + length - 1, isPath, value });
    },
  });
  return strings;
}

export function linksIn({ isPath, value }: CardString, origin: Origin): Link[] {
  return isPath ? [fileLink(value)] : parseText(value, '', origin).links;
}

/** Leaves what both values start and end with as it is written, escapes included. */
function respelled(json: string, { start, end, value }: CardString, next: string): Splice {
  const units = json.slice(start, end).match(WRITTEN_UNIT) ?? [];
  const shortest = Math.min(value.length, next.length);
  let head = 0;
  while (head < shortest && value[head] === next[head]) head++;
  let tail = 0;
  while (head + tail < shortest && value.at(-1 - tail) === next.at(-1 - tail)) tail++;
  return {
    start: start + units.slice(0, head).join('').length,
    end: start + units.slice(0, value.length - tail).join('').length,
    insert: JSON.stringify(next.slice(head, next.length - tail)).slice(1, -1),
  };
}

export function relinkCanvas(json: string, retarget: Retarget, origin: Origin): string {
  const splices = stringsIn(json).flatMap((string) => {
    const { isPath, value } = string;
    const next = isPath
      ? (retarget(fileLink(value))?.replace(/^\//, '') ?? value)
      : rewriteLinks(value, retarget, origin);
    return next === value ? [] : [respelled(json, string, next)];
  });
  return splice(json, splices);
}
