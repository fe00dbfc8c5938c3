import { AppError } from '../../contract/errors.ts';
import { BODY_BYTES, cutText, fits } from '../answer-size.ts';

const PARTIAL = /(?:\.(\d+)-(\d+))?-part$/;

export interface Part {
  text: string;
  /** Undefined for the last part. */
  nextOffset: number | undefined;
}

export function fitsOnePart(text: string): boolean {
  return fits(text, BODY_BYTES);
}

/** As much text as one answer holds, cut after a line where one ends near the limit. */
export function partOf(text: string, offset: number, bytes?: number): Part {
  if (offset > text.length) {
    throw new AppError(
      'invalid_params',
      `The text has ${text.length} characters, so there is nothing at offset ${offset}.`,
      'Read the page again from its start.',
    );
  }
  const most = cutText(text.slice(offset), bytes);
  if (offset + most.length === text.length) return { text: most, nextOffset: undefined };
  const lines = most.slice(0, most.lastIndexOf('\n') + 1);
  const part = lines.length > most.length * 0.9 ? lines : most;
  return { text: part, nextOffset: offset + part.length };
}

/**
 * The revision that goes with `shown`, which starts at `start` in the page. That of a part names the part, so that a
 * client can replace only what it was given whole.
 */
export function revisionShown(page: { text: string; revision: string }, shown: string, start = 0): string {
  if (shown.length === page.text.length) return page.revision;
  return shown === '' ? `${page.revision}-part` : `${page.revision}.${start}-${start + shown.length}-part`;
}

/** `part` is undefined for a revision that came with the whole page. */
export function parseRevision(given: string): { revision: string; part?: { start: number; end: number } } {
  const match = PARTIAL.exec(given);
  if (!match) return { revision: given };
  const [, start = 0, end = 0] = match;
  return { revision: given.slice(0, match.index), part: { start: Number(start), end: Number(end) } };
}
