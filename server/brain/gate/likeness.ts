import { foldPath } from '../../access/fence.ts';
import type { Overlap } from '../catalog/sketch.ts';
import { folderOf, nameOf } from '../paths.ts';

const MOST_WORDS = 8;

/** A file's name without its extension, folded. One that every folder may have takes its folder's. */
export function stemOf(path: string): string {
  const stem = foldPath(nameOf(path)).replace(/(?<=.)\.\w+$/, '');
  return /^(?:_?INDEX|README)$/.test(stem) ? `${foldPath(nameOf(folderOf(path)))}/${stem}` : stem;
}

/** The names that this one may have grown from: `a b-c` gives `a` and `a b`. */
export function beginningsOf(name: string): string[] {
  const ends = [...name.matchAll(/(?<=\S)[ ._(-]/g)].slice(0, MOST_WORDS);
  return ends.map(({ index }) => name.slice(0, index));
}

/**
 * What the names of two files say. A program that makes a copy keeps the name, and adds to it if both lie in one
 * folder.
 */
export type Kinship = 'extended' | 'same' | 'none';

export function kinshipOf(one: string, other: string): Kinship {
  const [mine, theirs] = [stemOf(one), stemOf(other)];
  if (mine === theirs) return 'same';
  return beginningsOf(mine).includes(theirs) || beginningsOf(theirs).includes(mine) ? 'extended' : 'none';
}

/**
 * The less the names say, the more the texts must. Either `mutual` of each text is in the other, or `contained`
 * of one is, as when a copy is cut short. `runs` is the least that is more than a few shared words.
 */
const NEEDED: Record<Kinship, { mutual: number; contained: number; runs: number }> = {
  extended: { mutual: 0.4, contained: 0.6, runs: 1 },
  same: { mutual: 0.5, contained: 0.8, runs: 1 },
  none: { mutual: 0.7, contained: Infinity, runs: 12 },
};
const RUNS_IN_A_PART = 8;

export function isCopy({ common, most, least }: Overlap, kinship: Kinship): boolean {
  const { mutual, contained, runs } = NEEDED[kinship];
  return (common.length >= runs && least >= mutual) || (common.length >= RUNS_IN_A_PART && most >= contained);
}
