import { hiddenLinks } from '../../markdown/hidden-links.ts';
import { parsePage, parseText } from '../../markdown/parse-page.ts';
import type { Link } from '../../markdown/parsed-page.ts';
import { isUtf8Text, likelyReadings, NOT_UTF8 } from './decode.ts';
import { type Document, type Origin, Unreadable } from './format.ts';

function documentOf(fileText: string, origin: Origin): Document {
  const page = parsePage(fileText, origin.path, origin);
  const isVerbatim = page.text === fileText;
  return { ...page, isVerbatim, hiddenLinks: isVerbatim ? [] : hiddenLinks(fileText, origin.path) };
}

export function read(bytes: Buffer, origin: Origin): Document {
  if (isUtf8Text(bytes)) return documentOf(bytes.toString(), origin);
  // A private page hides its copies and attachments, in whatever encoding it is.
  const hidden = likelyReadings(bytes)
    .map((text) => documentOf(text, origin))
    .find((page) => page.private);
  if (hidden) return { ...hidden, hiddenLinks: guessLinks(bytes, origin), problem: NOT_UTF8 };
  throw new Unreadable(NOT_UTF8);
}

export function guessLinks(bytes: Buffer, { path }: Origin): Link[] {
  return likelyReadings(bytes).flatMap((text) => parseText(text, path).links);
}

export { rewriteLinks as relink } from '../../markdown/rewrite-links.ts';
