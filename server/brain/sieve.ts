import type { Need } from './catalog/text-signatures.ts';

const CLUE_CHARS = 12;
const MOST_CLUES = 4;

/** Texts of which a match must hold one. The empty text stands for no knowledge. */
function cluesOf(need: Need): string[] {
  if (typeof need === 'string') return [Array.from(need).slice(0, CLUE_CHARS).join('')];
  if ('any' in need) return need.any.flatMap(cluesOf);
  const shortest = (clues: string[]): number => Math.min(...clues.map(({ length }) => length));
  return need.all
    .map(cluesOf)
    .reduce((best, clues) => (shortest(clues) > shortest(best) ? clues : best), ['']);
}

/** Rules out most text far sooner than the pattern can. It has only short literals, so it cannot backtrack far. */
export function sieveFor(need: Need): RegExp {
  const clues = cluesOf(need).map((clue) => clue.replaceAll(/[\\^$.*+?()[\]{}|/]/g, '\\$&'));
  return new RegExp(clues.length <= MOST_CLUES ? clues.join('|') : '', 'iu');
}
