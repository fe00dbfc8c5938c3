import { foldPath, isWithin } from '../../access/fence.ts';
import type { Place } from '../catalog/config.ts';
import { type Overlap, overlapOf } from '../catalog/sketch.ts';
import { runTerm } from '../catalog/terms.ts';
import { type Traits, traitsOf } from '../catalog/traits.ts';
import { statOf } from '../sync/disk.ts';
import { beginningsOf, isCopy, kinshipOf, stemOf } from './likeness.ts';
import type { Original } from './originals.ts';
import type { Evidence } from './parts.ts';

const MOST_PEERS = 24;
/** Words that this many other pages hold are a form, and nobody's own text. */
const PEERS_OF_A_FORM = 2;
const RUNS_LOOKED_UP = 12;

export const isSamePlace = (one: Place, other: Place): boolean =>
  one.source === other.source && foldPath(one.path) === foldPath(other.path);

export function isGone({ sources }: Evidence, { source, path }: Place): boolean {
  const root = sources.get(source)?.folder;
  return root === undefined || statOf(root, path) === null;
}

/** Whether a file or folder was made after a hidden file was first seen. */
export function isNewerThan(
  { sources }: Evidence,
  { source, path }: Place,
  { firstSeenAt }: Original,
): boolean {
  const stats = statOf(sources.get(source)?.folder ?? '', path);
  // The disk's clock runs a few milliseconds behind ours.
  return stats !== null && (stats.birthtimeMs || stats.ctimeMs) > firstSeenAt - 5;
}

function idsHolding({ sql }: Evidence, runs: number[]): number[] {
  const select = 'SELECT rowid FROM terms WHERE terms MATCH ? ORDER BY rowid DESC LIMIT ?';
  return runs.length === 0 ? [] : sql.column(select, runs.map(runTerm).join(' OR '), MOST_PEERS);
}

function isTemplate({ sources }: Evidence, { source, path }: Place): boolean {
  const folder = sources.get(source)?.templateFolder;
  return !!folder && isWithin(foldPath(folder), foldPath(path));
}

/** The overlap of two files, without what clients wrote and what templates and other pages say too. */
function ownOverlap(evidence: Evidence, file: Traits, original: Original, { common }: Overlap): Overlap {
  const peers = traitsOf(evidence.sql, idsHolding(evidence, common)).filter(
    (peer) => !isSamePlace(peer, file) && !isSamePlace(peer, original),
  );
  const discounted = new Set([file, ...peers].flatMap((each) => evidence.clientText.runsIn(each)));
  const holders = new Map<number, number>();
  for (const peer of peers) {
    const isForm = isTemplate(evidence, peer);
    // It may be one more copy.
    if (!isForm && kinshipOf(peer.path, original.path) !== 'none') continue;
    for (const run of peer.sketch) {
      holders.set(run, (holders.get(run) ?? 0) + 1);
      if (isForm || holders.get(run) === PEERS_OF_A_FORM) discounted.add(run);
    }
  }
  return overlapOf(file.sketch, original.sketch, (run) => !discounted.has(run));
}

/** Whether a file is a copy of a hidden one, whole, in part or edited, or is that file under a new name. */
export function isCopyOf(evidence: Evidence, file: Traits, original: Original): boolean {
  if (isSamePlace(file, original)) return false;
  const kinship = kinshipOf(file.path, original.path);
  if (!evidence.clientText.hasNamed(file)) {
    if (file.identity === original.identity) return true;
    const hasNoText = file.sketch.length === 0 && original.sketch.length === 0;
    if (kinship !== 'none' && hasNoText) return file.size > 0 && file.size === original.size;
    const isBegun = file.opening !== null && file.opening === original.opening && file.size < original.size;
    const isInBlocks = file.size % 512 === 0;
    if (kinship !== 'none' && isBegun && isInBlocks && evidence.clientText.runsIn(file).length === 0)
      return true;
  }
  const overlap = overlapOf(file.sketch, original.sketch);
  if (isTemplate(evidence, file) || !isCopy(overlap, 'extended')) return false;
  // A hidden file that has vanished may well have been renamed.
  const strongest =
    kinship === 'none' && isGone(evidence, original) && overlap.common.length >= 8 ? 'same' : kinship;
  const isNewcomer = isNewerThan(evidence, file, original);
  const isAlike = (shared: Overlap): boolean => isCopy(shared, strongest, isNewcomer);
  return isAlike(overlap) && isAlike(ownOverlap(evidence, file, original, overlap));
}

/** The indexed files that share a name or some words with an original. */
export function filesNear(evidence: Evidence, original: Original): Traits[] {
  const { sql } = evidence;
  const stem = stemOf(original.path);
  const byName = sql.column<number>(
    `SELECT id FROM (SELECT id FROM names WHERE name >= ?1 AND name < ?1 || '0' LIMIT ?3)
     UNION SELECT id FROM (SELECT names.id FROM json_each(?2) CROSS JOIN names ON name = value LIMIT ?3)`,
    stem,
    JSON.stringify(beginningsOf(stem)),
    MOST_PEERS,
  );
  const byWords = original.sketch
    .slice(0, RUNS_LOOKED_UP)
    .map((run) => idsHolding(evidence, [run]))
    .filter((ids) => ids.length < MOST_PEERS);
  return traitsOf(sql, [...new Set([...byName, ...byWords.flat()])]);
}
