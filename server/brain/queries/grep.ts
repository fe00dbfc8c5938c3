import type { RE2JS } from 're2js';
import { AppError } from '../../contract/errors.ts';
import { SECOND_MS } from '../../contract/limits.ts';
import { bomLength } from '../../markdown/lines.ts';
import type { FileRow } from '../catalog/catalog.ts';
import type { PageFilter, Slice } from '../catalog/page-filter.ts';
import { mayMeet } from '../catalog/text-signatures.ts';
import type { PageSummary } from '../gate/shown.ts';
import type { Sight } from '../gate/sight.ts';
import type { PatternOptions } from '../pattern.ts';
import type { Pause } from '../search/catalog.ts';
import { sieveFor } from '../sieve.ts';
import { takingTurns } from '../sync/walk.ts';
import { filteredMask } from './filter.ts';
import type { IndexParts } from './parts.ts';
import { hearChanges } from './select/counting.ts';

export interface GrepRow {
  page: PageSummary;
  /** Counted from 1. */
  line: number;
  text: string;
}

export interface Grepped {
  rows: GrepRow[];
  total: number;
  /** False when the count stopped before the last page. */
  isTotalExact: boolean;
}

/** Once the rows are found, so many more pages are opened only to count. */
const MOST_PAGES_COUNTED = 2000;
const MOST_MS = 10 * SECOND_MS;
const PAGES_AT_ONCE = 32;
const ROW_CHARS = 300;
/** A pattern's steps times the characters that it is given at once. Other calls wait meanwhile. */
const STEPS_AT_ONCE = 1_000_000;
const OVERLAP_CHARS = 1000;

/** A very long line is searched in pieces that overlap. A NUL at each cut keeps `^` and `$` from matching there. */
export function* piecesOf(line: string, pattern: RE2JS): Generator<string> {
  const length = Math.max(2 * OVERLAP_CHARS, Math.floor(STEPS_AT_ONCE / pattern.programSize()));
  for (let start = 0; ; start += length - OVERLAP_CHARS) {
    const isLast = start + length >= line.length;
    yield `${start > 0 ? '\0' : ''}${line.slice(start, start + length)}${isLast ? '' : '\0'}`;
    if (isLast) return;
  }
}

/** The whole line, or of a long one the part around its first match. */
function shownOf(piece: string, pattern: RE2JS): string {
  if (piece.length <= ROW_CHARS) return piece;
  const matcher = pattern.matcher(piece);
  const start = matcher.find() ? Math.max(0, matcher.start() - ROW_CHARS / 3) : 0;
  const part = piece.slice(start, start + ROW_CHARS).replaceAll('\0', '');
  return `${start > 0 ? '…' : ''}${part}${start + ROW_CHARS < piece.length ? '…' : ''}`;
}

/** As `takingTurns`, but it throws once the search has had its time. */
export function timedTurns(): Pause {
  const turn = takingTurns();
  const deadline = performance.now() + MOST_MS;
  return () =>
    turn()?.then(() => {
      if (performance.now() < deadline) return;
      throw new AppError(
        'too_much_work',
        `The search was stopped at its limit of ${MOST_MS / SECOND_MS} seconds.`,
        'Pass folder or tag, or put three or more fixed characters in the pattern.',
      );
    });
}

/** The pages that pass a test, a few at a time. A search that ends early never tests the rest. */
async function* likelyPages(
  ids: number[],
  isLikely: (id: number) => boolean,
  turn: Pause,
): AsyncGenerator<number[]> {
  const likely: number[] = [];
  for (let at = 0; at < ids.length; at += PAGES_AT_ONCE) {
    const pause = turn();
    if (pause) await pause;
    likely.push(...ids.slice(at, at + PAGES_AT_ONCE).filter(isLikely));
    if (likely.length >= PAGES_AT_ONCE) yield likely.splice(0);
  }
  if (likely.length > 0) yield likely;
}

/** The lines that match, by page and line. */
export async function grep(
  parts: IndexParts,
  sight: Sight,
  { pattern: source, ...options }: PatternOptions & { pattern: string },
  filter: PageFilter,
  { offset, limit }: Slice,
): Promise<Grepped> {
  const { linePattern, needOf } = await import('../pattern.ts');
  const { pattern, test } = linePattern(source.normalize(), options);
  const need = needOf(source.normalize(), options);
  const sieve = sieveFor(need);
  await hearChanges(parts, sight);
  const turn = timedTurns();
  const inSight = filteredMask(parts, sight, filter, 'list');
  const ids = parts.orders.slice('slug', inSight, { offset: 0, limit: inSight.length });

  const found: { file: FileRow; line: number; text: string }[] = [];
  let total = 0;
  async function searchPage(file: FileRow, text: string): Promise<void> {
    const plain = text.slice(bomLength(text)).normalize();
    if (!sieve.test(plain)) return;
    const lines = plain.split(/\r\n?|\n/);
    if (lines.at(-1) === '') lines.pop();
    for (const [at, line] of lines.entries()) {
      if (!sieve.test(line)) continue;
      for (const piece of piecesOf(line, pattern)) {
        const pause = turn();
        if (pause) await pause;
        if (!test(piece)) continue;
        if (total >= offset && found.length < limit)
          found.push({ file, line: at + 1, text: shownOf(piece, pattern) });
        total++;
        break;
      }
    }
  }

  let counted = 0;
  let isTotalExact = true;
  for await (const likely of likelyPages(ids, mayMeet(parts.sql, need), turn)) {
    isTotalExact = counted < MOST_PAGES_COUNTED;
    if (!isTotalExact) break;
    if (found.length === limit) counted += likely.length;
    const readable = parts.catalog
      .byIds(likely)
      .filter((file) => sight.shows(file) && !sight.isQuarantined(file));
    for (const { file, text } of await sight.read(readable, { willQuote: true }))
      await searchPage(file, text);
  }
  // A page may have been made private while the others were searched.
  await sight.confirm([...new Set(found.map(({ file }) => file))]);
  for (const { file, text } of found) sight.quote(file, text);
  const rows = found.map(({ file, ...row }) => ({ ...row, page: sight.summary(file) }));
  return { rows, total, isTotalExact };
}
