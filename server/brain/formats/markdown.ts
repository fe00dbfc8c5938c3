import { hiddenTargets, possibleTargets } from './hidden-links.ts';
import { parsePage } from '../../markdown/parse-page.ts';
import { isUtf8Text, likelyReadings, NOT_UTF8 } from './decode.ts';
import { type Document, type Origin, Unreadable } from './format.ts';

function documentOf(fileText: string, origin: Origin): Document {
  const page = parsePage(fileText, origin.path, origin);
  const isVerbatim = page.text === fileText;
  return { ...page, isVerbatim, hiddenTargets: isVerbatim ? [] : hiddenTargets(fileText, origin.path) };
}

export function read(bytes: Buffer, origin: Origin): Document {
  if (isUtf8Text(bytes)) return documentOf(bytes.toString(), origin);
  // A private page hides its copies and attachments, in whatever encoding it is.
  const hidden = likelyReadings(bytes)
    .map((text) => documentOf(text, origin))
    .find((page) => page.private);
  if (hidden) return { ...hidden, hiddenTargets: guessTargets(bytes, origin), problem: NOT_UTF8 };
  throw new Unreadable(NOT_UTF8);
}

export function guessTargets(bytes: Buffer, { path }: Origin): string[] {
  return likelyReadings(bytes).flatMap((text) => possibleTargets(text, path));
}
