import { hiddenLinks } from '../../markdown/hidden-links.ts';
import { parsePage, parseText } from '../../markdown/parse-page.ts';
import type { Link } from '../../markdown/parsed-page.ts';
import { likelyReadings, utf8Text } from './decode.ts';
import type { Document, Origin } from './format.ts';

export function read(bytes: Buffer, origin: Origin): Document {
  const fileText = utf8Text(bytes);
  const page = parsePage(fileText, origin.path, origin);
  const isVerbatim = page.text === fileText;
  return { ...page, isVerbatim, hiddenLinks: isVerbatim ? [] : hiddenLinks(fileText, origin.path) };
}

export function guessLinks(bytes: Buffer, { path }: Origin): Link[] {
  return likelyReadings(bytes).flatMap((text) => parseText(text, path).links);
}

export { rewriteLinks as relink } from '../../markdown/rewrite-links.ts';
