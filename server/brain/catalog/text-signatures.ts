import { charCodesOf } from '../../platform/char-codes.ts';
import type { Pause } from '../search/catalog.ts';
import type { CacheDb } from './cache-db.ts';

// The index keeps no copy of a page's text. It keeps a signature, so that a search for exact text need not open the
// pages that cannot hold it. That is a bit for each pair of letters, and then a Bloom filter of the text's runs of
// three and five characters. The filter needs a longer text to rule out much; a short, rare one has a rare pair.

const IDS_AT_ONCE = 250;
const KIND_BITS = 5;
const KINDS = 1 << KIND_BITS;
const PAIRS = KINDS * KINDS;
const PAIR_BYTES = PAIRS / 8;
const FIRST_LOW_SURROGATE = 0xdc00;
const LAST_LOW_SURROGATE = 0xdfff;
const MIX = 0x9e3779b1 | 0;

/** `folded` times `KINDS` plus `kindOf`, by character code. It is filled as characters are met. */
const TRAITS = new Int32Array(0x10000);

/** One code for all that a match which ignores letter case takes as the same. */
function folded(code: number): number {
  // The two cases of a letter outside the basic plane differ only in this half.
  if (code >= FIRST_LOW_SURROGATE && code <= LAST_LOW_SURROGATE) return FIRST_LOW_SURROGATE;
  const lower = String.fromCharCode(code).toLowerCase();
  const upper = lower.toUpperCase();
  return (upper.length === 1 ? upper.toLowerCase() : lower).charCodeAt(0);
}

/** Each letter of an alphabet is a kind of its own. All digits are one kind, and so is most punctuation. */
function kindOf(code: number): number {
  if (code >= 0x61) return code % KINDS;
  if (code === 0x20) return 0;
  return code >= 0x30 && code <= 0x39 ? 27 : 28;
}

const traitsOf = (code: number): number => folded(code) * KINDS + kindOf(folded(code));

function set(signature: Uint8Array, bit: number): void {
  signature[bit >>> 3] = (signature[bit >>> 3] ?? 0) | (1 << (bit & 7));
}

/** `bytes` is given for a text that is to be looked for in a signature of that size. */
export function signatureOf(text: string, bytes = signatureBytes(text)): Uint8Array {
  const signature = new Uint8Array(bytes);
  const codes = charCodesOf(text.normalize());
  // The top bits of a run's hash say where it is in the filter.
  const shift = Math.clz32((bytes - PAIR_BYTES) * 8) + 1;
  let pair = 0;
  // Each is the hash of so many characters that end here.
  let one = 0;
  let two = 0;
  let three = 0;
  let four = 0;
  for (let at = 0; at < codes.length; at++) {
    const written = codes[at] ?? 0;
    const traits = (TRAITS[written] ||= traitsOf(written));
    pair = ((pair << KIND_BITS) | (traits & (KINDS - 1))) & (PAIRS - 1);
    const five = Math.imul(four ^ traits, MIX);
    four = Math.imul(three ^ traits, MIX);
    three = Math.imul(two ^ traits, MIX);
    two = Math.imul(one ^ traits, MIX);
    one = Math.imul(traits, MIX);
    if (at >= 1) set(signature, pair);
    if (at >= 2) set(signature, PAIRS + (three >>> shift));
    if (at >= 4) set(signature, PAIRS + (five >>> shift));
  }
  return signature;
}

/** The filter's size is a power of two. A longer text repeats more of its runs, so it needs fewer bits for each. */
function signatureBytes(text: string): number {
  return PAIR_BYTES + 2 ** Math.max(3, Math.ceil(Math.log2(text.length ** 0.8 * 1.2)));
}

/** A text that a page must hold, or all or any of several such needs. */
export type Need = string | { all: Need[] } | { any: Need[] };

type Test = (signatures: Uint8Array, start: number, length: number) => boolean;

function testFor(need: Need): Test {
  if (typeof need !== 'string') {
    const tests = ('all' in need ? need.all : need.any).map(testFor);
    if ('all' in need) return (bits, start, length) => tests.every((test) => test(bits, start, length));
    return (bits, start, length) => tests.some((test) => test(bits, start, length));
  }
  const bySize = new Map<number, { at: number; bits: number }[]>();
  const bytesNeeded = (length: number): { at: number; bits: number }[] => {
    const needed: { at: number; bits: number }[] = [];
    signatureOf(need, length).forEach((bits, at) => bits && needed.push({ at, bits }));
    // The filter comes last in a signature, and rules out more pages than the pairs do.
    bySize.set(length, needed.reverse());
    return needed;
  };
  return (signatures, start, length) =>
    (bySize.get(length) ?? bytesNeeded(length)).every(
      ({ at, bits }) => ((signatures[start + at] ?? 0) & bits) === bits,
    );
}

const SELECT = `
  SELECT json_group_array(id) AS ids, json_group_array(length(bits)) AS lengths,
         CAST(group_concat(bits, '') AS BLOB) AS bits
  FROM signatures WHERE id >= ? AND id < ?`;

/** Says whether a page may meet a need. None that does is left out. Signatures are read as they are asked for, many at once. */
export function mayMeet(sql: CacheDb, need: Need): (id: number) => boolean {
  const test = testFor(need);
  const verdicts: Uint8Array[] = [];

  function judge(first: number): Uint8Array {
    const passed = new Uint8Array(IDS_AT_ONCE);
    const row = sql.get<{ ids: string; lengths: string; bits: Uint8Array }>(
      SELECT,
      first,
      first + IDS_AT_ONCE,
    );
    if (!row) return passed;
    const lengths: number[] = JSON.parse(row.lengths);
    let start = 0;
    (JSON.parse(row.ids) as number[]).forEach((id, at) => {
      const length = lengths[at] ?? 0;
      if (test(row.bits, start, length)) passed[id - first] = 1;
      start += length;
    });
    return passed;
  }

  return (id) => {
    const block = Math.floor(id / IDS_AT_ONCE);
    const passed = (verdicts[block] ??= judge(block * IDS_AT_ONCE));
    return passed[id % IDS_AT_ONCE] === 1;
  };
}

/** The pages of a mask that may meet a need. */
export async function mayHold(sql: CacheDb, mask: Uint8Array, need: Need, turn: Pause): Promise<Uint8Array> {
  const isLikely = mayMeet(sql, need);
  const kept = new Uint8Array(mask.length);
  for (let id = 0; id < mask.length; id++) {
    if (id % IDS_AT_ONCE === 0) await turn();
    if (mask[id] && isLikely(id)) kept[id] = 1;
  }
  return kept;
}
