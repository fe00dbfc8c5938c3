import { hiddenLinks } from '../../markdown/hidden-links.ts';
import { parsePage, parseText } from '../../markdown/parse-page.ts';
import { rewriteLinks } from '../../markdown/rewrite-links.ts';
import { likelyReadings, utf8Text } from './decode.ts';
import type { Format } from './format.ts';

export const markdown: Format = {
  name: 'markdown',
  label: 'Markdown pages',
  extensions: ['md', 'mdx'],
  holdsLinks: true,
  isEditable: true,

  read(bytes, origin) {
    const fileText = utf8Text(bytes);
    const page = parsePage(fileText, origin.path, origin);
    const isVerbatim = page.text === fileText;
    return { ...page, isVerbatim, hiddenLinks: isVerbatim ? [] : hiddenLinks(fileText, origin.path) };
  },
  guessLinks: (bytes, { path }) => likelyReadings(bytes).flatMap((text) => parseText(text, path).links),
  relink: rewriteLinks,
};
