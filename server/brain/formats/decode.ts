import { isUtf8 } from 'node:buffer';
import { withLineEnding } from '../../markdown/lines.ts';
import { Unreadable } from './format.ts';

const LIKELY_ENCODINGS = ['utf8', 'latin1', 'utf16le'] as const;

export const NOT_UTF8 = 'It is not UTF-8 text. Save it again with the encoding UTF-8.';

/** UTF-16 without a byte order mark passes for UTF-8, and would hide `private` between its NULs. */
export const isUtf8Text = (bytes: Buffer): boolean => isUtf8(bytes) && !bytes.subarray(0, 4).includes(0);

/** For a file that may be written back, and so must be read exactly. A byte order mark is kept. */
export function utf8Text(bytes: Buffer): string {
  if (!isUtf8Text(bytes)) throw new Unreadable(NOT_UTF8);
  return bytes.toString();
}

/** What bytes of an unknown encoding may say. */
export function likelyReadings(bytes: Buffer): string[] {
  if (isUtf8(bytes) && !bytes.includes(0)) return [bytes.toString()];
  return LIKELY_ENCODINGS.map((encoding) => bytes.toString(encoding).replaceAll('\0', ''));
}

/** For a file that is only read. `declared` is the encoding that it names for itself. */
export async function anyText(bytes: Buffer, declared?: string): Promise<string> {
  const [{ default: iconv }, { detect }] = await Promise.all([import('iconv-lite'), import('chardet')]);
  const encoding = isUtf8(bytes) ? 'utf8' : (declared ?? detect(bytes) ?? '');
  const text = iconv.encodingExists(encoding) ? iconv.decode(bytes, encoding) : null;
  if (text === null || text.includes('\0'))
    throw new Unreadable('It is not text in a known encoding. Save it again with the encoding UTF-8.');
  return withLineEnding(text, '\n');
}
