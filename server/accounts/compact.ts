import { fitting as fittingIn, shrunk } from '../brain/answer-size.ts';
import { LIMITS } from '../contract/limits.ts';
import { framedBytes } from './frame.ts';

/** Leaves room for the frame, and for counts and offsets. */
const LISTING_BYTES = LIMITS.answerBytes - 2000;

/** What an account tool finds. `cut_short` says that there are more results, or that these were cut to fit. */
export interface Listing {
  results: object[];
  cut_short: boolean;
  [more: string]: unknown;
}

/** Cuts a text, and says so inside it. */
export function clip(text: string | null | undefined, chars: number): string | undefined {
  const trimmed = text?.replaceAll('\r\n', '\n').trim();
  if (!trimmed) return undefined;
  return trimmed.length <= chars
    ? trimmed
    : `${trimmed.slice(0, chars).toWellFormed()} [cut short: ${trimmed.length - chars} more characters]`;
}

/** The first items that fit in one answer with what stands beside them; always at least one. */
export function fitting<Item>(items: Item[], beside: object = {}): Item[] {
  return fittingIn(items, LISTING_BYTES - framedBytes(beside), 1, framedBytes);
}

/** Keeps every row of a page, since the next page starts after the last. Where they do not fit, their long fields are cut. */
export function squeezed(page: Listing): Listing {
  let { results } = page;
  for (let bytes = LISTING_BYTES; framedBytes(results) > LISTING_BYTES; bytes *= 0.9)
    results = page.results.map((row) => shrunk(row, bytes / page.results.length) as object);
  return { ...page, results, cut_short: page.cut_short || results !== page.results };
}
