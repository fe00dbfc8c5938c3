import { liesIn } from '../../access/fence.ts';
import type { Place } from '../catalog/config.ts';
import { type Overlap, overlapOf } from '../catalog/sketch.ts';
import { runTerm } from '../catalog/terms.ts';
import { type Traits, traitsOf } from '../catalog/traits.ts';
import { isAttachment } from '../formats/table.ts';
import { madeAt } from '../sync/disk.ts';
import { beginningsOf, differsOnlyInHead, isCopy, kinshipOf, RUNS_IN_A_PART, stemOf } from './likeness.ts';
import type { Original } from './originals.ts';
import { detailsOf } from './page-text.ts';
import type { Evidence } from './parts.ts';
import { isGone, isSamePlace, statAt } from './places.ts';

const MOST_PEERS = 24;
/** Words that this many other pages hold are a form, and nobody's own text. */
const PEERS_OF_A_FORM = 2;
const RUNS_LOOKED_UP = 12;
/** Words in brackets, or a word for conflict or copy. `image 2` and `Screenshot of a map` have neither. */
const COPY_REMARK = /\([^)]*\p{L}|[ck]onfli|\b[ck]op(?:y|ie|ia)\b/iu;
/** A word for conflict and a day, as sync programs add them. `conflict in 1914` has no day. */
const CONFLICT_REMARK = /[ck]onfli.*\d{4}-?\d\d-?\d\d/iu;
const BLOCK_BYTES = 512;
/** Smaller images, such as icons, often have one size. */
const TELLING_BYTES = 20_000;

/** Whether a file or folder was made after a hidden file was first seen. */
export function isNewerThan(
  evidence: Evidence,
  place: Place,
  { firstSeenAt }: Pick<Original, 'firstSeenAt'>,
): boolean {
  const stats = statAt(evidence, place);
  // The disk's clock runs a few milliseconds behind ours.
  return stats !== null && madeAt(stats) > firstSeenAt - 5;
}

function idsHolding({ sql }: Evidence, runs: number[]): number[] {
  const select = 'SELECT rowid FROM terms WHERE terms MATCH ? ORDER BY rowid DESC LIMIT ?';
  return runs.length === 0 ? [] : sql.column(select, runs.map(runTerm).join(' OR '), MOST_PEERS);
}

function isTemplate({ sources }: Evidence, { source, path }: Place): boolean {
  const folder = sources.get(source)?.templateFolder;
  return !!folder && liesIn(folder, path);
}

/** The overlap of two files, without what clients wrote and what templates and other pages say too. */
function ownOverlap(
  evidence: Evidence,
  file: Traits,
  original: Original,
  { common }: Overlap,
  quoted: number[],
): Overlap {
  const peers = traitsOf(evidence.sql, idsHolding(evidence, common)).filter(
    (peer) => !isSamePlace(peer, file) && !isSamePlace(peer, original),
  );
  const discounted = new Set([
    ...quoted,
    ...[file, ...peers].flatMap((each) => evidence.clientText.runsIn(each)),
  ]);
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

/** An image is known by its size, and a file that is still being copied by its first blocks. */
function hasSameBytes({ clientText }: Evidence, file: Traits, original: Original): boolean {
  if (file.sketch.length === 0 && original.sketch.length === 0)
    return file.size > 0 && file.size === original.size;
  const isBegun = file.opening !== null && file.opening === original.opening && file.size < original.size;
  return isBegun && file.size % BLOCK_BYTES === 0 && clientText.runsIn(file).length === 0;
}

/** Of a scan, or of a file that only the former index knew, there are no words to compare. */
function isNewWithItsDigest(evidence: Evidence, file: Traits, original: Original): boolean {
  if (original.sketch.length > 0 || file.digest === null || file.digest !== original.digest) return false;
  return (
    file.size > 0 && isNewerThan(evidence, file, original) && evidence.clientText.runsIn(file).length === 0
  );
}

/**
 * An image has no text to compare. A new one is a copy if its name says so after the hidden one's,
 * or if it has the very same size.
 */
function isNewVersionOfImage(evidence: Evidence, file: Traits, original: Original, remark: string): boolean {
  if (![file, original].every(({ path, sketch }) => isAttachment(path) && sketch.length === 0)) return false;
  const saysSo = COPY_REMARK.test(remark);
  const hasItsSize = file.size === original.size && file.size >= TELLING_BYTES;
  return (saysSo || hasItsSize) && isNewerThan(evidence, file, original);
}

/** Whether a page gives itself another title than the hidden one has, as the page on `min` does beside that on `max`. */
function hasOwnTitle(evidence: Evidence, file: Place, original: Original): boolean {
  const [page, hidden] = [file, original].map(({ source, path }) => evidence.catalog.at(source, path));
  if (page?.state !== 'page' || !hidden || page.title === hidden.title || isGone(evidence, original))
    return false;
  const { properties, headings } = detailsOf(evidence, page);
  return 'title' in properties || headings[0]?.text === page.title;
}

/** Whether a file is a copy of a hidden one, whole, in part or edited, or is that file under a new name. */
export function isCopyOf(evidence: Evidence, file: Traits, original: Original): boolean {
  const { clientText } = evidence;
  const kinship = kinshipOf(file.path, original.path);
  if (!clientText.hasNamed(file)) {
    if (file.identity === original.identity || isNewWithItsDigest(evidence, file, original)) return true;
    if (kinship !== 'none' && hasSameBytes(evidence, file, original)) return true;
    // What the file's name adds to that of the hidden one beside it.
    const remark = kinship === 'extended' ? stemOf(file.path).slice(stemOf(original.path).length) : '';
    if (isNewVersionOfImage(evidence, file, original, remark)) return true;
    // Two devices may each have begun the same note, with no word in common.
    if (CONFLICT_REMARK.test(remark)) return true;
  }
  if (isTemplate(evidence, file) || (kinship === 'none' && isTemplate(evidence, original))) return false;
  const overlap = overlapOf(file.sketch, original.sketch);
  // This is the least that any copy shares, and spares most files the work below.
  if (!isCopy(overlap, 'extended')) return false;

  const mayBeRenamed =
    kinship === 'none' && overlap.common.length >= RUNS_IN_A_PART && isGone(evidence, original);
  const isNewcomer = isNewerThan(evidence, file, original);
  const isSibling =
    kinship !== 'extended' && !differsOnlyInHead(overlap) && hasOwnTitle(evidence, file, original);
  const isAlike = (shared: Overlap): boolean =>
    isCopy(shared, mayBeRenamed ? 'same' : kinship, isNewcomer && !isSibling);
  // A client that quotes an open page in a private one has not made the open one a copy.
  const quoted = isNewcomer || kinship !== 'none' ? [] : clientText.runsIn(original);
  return isAlike(overlap) && isAlike(ownOverlap(evidence, file, original, overlap, quoted));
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
