import { fitting as fittingIn } from '../brain/answer-size.ts';
import { LIMITS } from '../contract/limits.ts';

/** Leaves room for the fields around a list, and for its frame, in which JSON is escaped once more. */
const LIST_BYTES = LIMITS.answerBytes * 0.7;

/** What an account tool finds. `cut_short` says that there is more than this. */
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

/** The first items that fit in one answer; always at least one. */
export function fitting<Item>(items: Item[], bytes = LIST_BYTES): Item[] {
  return fittingIn(items, bytes);
}
