import { distance } from 'fastest-levenshtein';

const bare = (name: string): string => name.toLowerCase().replaceAll(/[\s_-]/g, '');

/** The first of the known names that the given one is most likely a slip for. */
export function nearMiss(given: string, known: Iterable<string>): string | undefined {
  const wanted = bare(given);
  let nearest: string | undefined;
  let least = wanted.length < 4 ? 2 : 3;
  for (const name of known) {
    const edits = distance(wanted, bare(name));
    if (edits < least) [nearest, least] = [name, edits];
  }
  return nearest;
}
