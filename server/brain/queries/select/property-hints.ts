import { propertyKey } from '../../../markdown/typed-properties.ts';
import { FILE_FACETS } from '../../catalog/file-facets.ts';
import { FILE_FIELDS } from '../../expressions/fields.ts';
import { nearMiss } from '../../expressions/near-miss.ts';
import type { Sight } from '../../gate/sight.ts';
import type { IndexParts } from '../parts.ts';
import { confirmAll, tally } from './counting.ts';

const MOST_HINTS = 5;

const asWritten = (name: string): string =>
  /^[\p{L}_][\p{L}\p{N}_]*$/u.test(name) ? name : `note[${JSON.stringify(name)}]`;

/** A sentence for each of these names that no page in sight has, with the one that was likely meant. */
export async function propertyHints(
  parts: IndexParts,
  sight: Sight,
  names: string[],
  sources: string[],
): Promise<string[]> {
  if (names.length === 0) return [];
  const column = parts.facets.column(FILE_FACETS.propertyNames);
  const inUse = await tally(sight.mask('list'), column, (keys) => keys);
  const known = new Map(inUse.map((each) => [propertyKey(each.name), each]));
  const written = propertyKey(sources.join('\0'));
  const witnesses: number[] = [];

  function meantBy(name: string): string | undefined {
    if (FILE_FIELDS.has(name)) return `file.${name}`;
    // `due-date` is read as one property less another.
    const dashed = [...known.keys()].find((key) => key.split('-').includes(name) && written.includes(key));
    const meant = known.get(dashed ?? nearMiss(name, known.keys()) ?? '');
    if (meant) witnesses.push(meant.witness);
    return meant && asWritten(meant.name);
  }

  const hints = names.flatMap((name) => {
    const existing = known.get(propertyKey(name));
    if (existing) witnesses.push(existing.witness);
    if (existing) return [];
    const meant = meantBy(propertyKey(name));
    return `No page has the property ${JSON.stringify(name)}.${meant ? ` Did you mean ${meant}?` : ''}`;
  });
  await confirmAll(parts, sight, witnesses);
  return hints.slice(0, MOST_HINTS);
}
