import { isUtf8 } from 'node:buffer';
import { Unreadable } from './format.ts';

const LIKELY_ENCODINGS = ['utf8', 'latin1', 'utf16le'] as const;

/** For a file that may be written back, and so must be read exactly. A byte order mark is kept. */
export function utf8Text(bytes: Buffer): string {
  // UTF-16 without a byte order mark passes for UTF-8, and would hide `private` between its NULs.
  if (!isUtf8(bytes) || bytes.subarray(0, 4).includes(0))
    throw new Unreadable('It is not UTF-8 text. Save it again with the encoding UTF-8.');
  return bytes.toString();
}

/** What bytes of an unknown encoding may say. */
export function likelyReadings(bytes: Buffer): string[] {
  if (isUtf8(bytes) && !bytes.includes(0)) return [bytes.toString()];
  return LIKELY_ENCODINGS.map((encoding) => bytes.toString(encoding).replaceAll('\0', ''));
}
