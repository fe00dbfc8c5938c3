import { oneLine } from '../../markdown/lines.ts';
import { MAY_HOLD_WORD, nearMissIn } from '../../markdown/near-misses.ts';
import { parseText } from '../../markdown/parse-page.ts';
import type { Document } from './format.ts';

/** Whether text that is not Markdown holds one of a page's private marks. Nothing in it counts as code. */
export function hasPrivateMark(text: string): boolean {
  if (!/private|visibility/i.test(text)) return false;
  const withoutCode = text.replaceAll(/`|~~~/g, ' ').replaceAll(/^[ \t>]+|(?<=[ \t])[ \t]+/gm, '');
  return parseText(text, '').private || parseText(withoutCode, '').private;
}

/** What a file says of its privacy, in its text and in the parts that no client gets, such as a footer. */
export function marksIn(...parts: string[]): Required<Pick<Document, 'private' | 'nearMiss'>> {
  const nearMisses = parts.flatMap(
    (text) => (MAY_HOLD_WORD.test(text) && nearMissIn(parseText(text, ''))) || [],
  );
  return { private: parts.some(hasPrivateMark), nearMiss: [...new Set(nearMisses)].join(' … ') };
}

/**
 * A document's keywords as properties. One of several words is no tag: `going private` may be meant as two keywords,
 * so it is a near miss, whose parts slashes divide. `private equity` stays one part, and is none.
 */
export function asTags(keywords: string): string {
  const all = keywords.split(/[,;\n]/).map(oneLine);
  const tags = all.filter((keyword) => !keyword.includes(' '));
  const phrases = all
    .filter((keyword) => keyword.includes(' '))
    .map((phrase) => `keywords: ${phrase.replaceAll(/(?<!private) (?!#)/gi, '/')}\n`);
  return `\ntags:: ${tags.join(', ')}\n${phrases.join('')}`;
}
