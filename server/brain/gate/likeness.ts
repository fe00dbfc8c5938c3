import { foldPath } from '../../access/fence.ts';
import type { Overlap } from '../catalog/sketch.ts';
import { folderOf, nameOf } from '../paths.ts';

const MOST_WORDS = 40;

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
 * What the names of two files say. A program that makes a copy keeps the name: it adds to its end, as in
 * `diary 2`, or puts folders before it, as in `#recycle/diary`.
 */
export type Kinship = 'extended' | 'same' | 'none';

const endsIn = (path: string, tail: string): boolean => foldPath(path).endsWith(`/${foldPath(tail)}`);

export function kinshipOf(one: string, other: string): Kinship {
  const [mine, theirs] = [stemOf(one), stemOf(other)];
  if (mine === theirs) return endsIn(one, other) || endsIn(other, one) ? 'extended' : 'same';
  const isBeside = folderOf(one) === folderOf(other);
  if (beginningsOf(mine).includes(theirs) || beginningsOf(theirs).includes(mine))
    return isBeside ? 'extended' : 'same';
  // As in `Copy of diary`.
  return isBeside && mine.endsWith(` ${theirs}`) ? 'same' : 'none';
}

/** A share of each text that is in the other, or else a share of the shorter one. */
interface Needed {
  mutual: number;
  contained: number;
}

/**
 * The less the names say, the more the texts must. So must those of a file that was there before the hidden one was
 * known, since notes on like subjects are alike too.
 */
const NEEDED: Record<Kinship, { newcomer: Needed; resident: Needed }> = {
  extended: { newcomer: { mutual: 0.4, contained: 0.6 }, resident: { mutual: 0.5, contained: 0.8 } },
  same: { newcomer: { mutual: 0.5, contained: 0.8 }, resident: { mutual: 0.95, contained: 0.98 } },
  none: { newcomer: { mutual: 0.6, contained: 0.95 }, resident: { mutual: 0.95, contained: 0.98 } },
};

/** Fewer runs than these are a few shared words. */
export const RUNS_IN_A_PART = 8;
const RUNS_UNDER_ANOTHER_NAME = 12;

export function isCopy({ common, most, least }: Overlap, kinship: Kinship, isNewcomer = true): boolean {
  const { mutual, contained } = NEEDED[kinship][isNewcomer ? 'newcomer' : 'resident'];
  // Under another name, a passage that was quoted from a long page is no copy of it.
  if (kinship === 'none' && (common.length < RUNS_UNDER_ANOTHER_NAME || least < 0.5)) return false;
  return least >= mutual || (common.length >= RUNS_IN_A_PART && most >= contained);
}

/** As many runs as a title and a private mark make. */
const RUNS_IN_A_HEAD = 4;

export const differsOnlyInHead = ({ common, least }: Overlap): boolean =>
  Math.round(common.length / least) - common.length <= RUNS_IN_A_HEAD;
