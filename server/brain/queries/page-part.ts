import { AppError } from '../../contract/errors.ts';
import { BODY_BYTES, cutText, jsonBytes } from '../answer-size.ts';

const PARTIAL = '-part';

export interface Part {
  text: string;
  /** Undefined for the last part. */
  nextOffset: number | undefined;
}

export function fitsOnePart(text: string): boolean {
  return text.length <= BODY_BYTES && jsonBytes(text) <= BODY_BYTES;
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

/** Marks the revision of a page that was not shown whole, so that nobody puts a part back in its place. */
export function revisionShown(page: { text: string; revision: string }, shown: string): string {
  return shown.length === page.text.length ? page.revision : page.revision + PARTIAL;
}

export function parseRevision(given: string): { revision: string; partial: boolean } {
  const partial = given.endsWith(PARTIAL);
  return { revision: partial ? given.slice(0, -PARTIAL.length) : given, partial };
}
