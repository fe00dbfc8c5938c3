import { withoutInlineMarkup } from '../../../markdown/inline-markup.ts';
import { BOOKKEEPING } from '../../../markdown/typed-properties.ts';

/** Quote marks, a titled callout's kind, a heading's marks and a bullet. A task keeps its box. */
const LINE_MARKS = /^(?:>(?!\d)\s*)*(?:[-*+]\s(?!\\[a-z]))?(?:>\s+)*(?:\[![\w-]+\][+-]?\s|#{1,6}\s)?/;
/** A horizontal rule, the rule under a table's head, a link's definition, or what Logseq or GBrain notes for itself. */
const WORDLESS_LINE =
  /^[\s|:=*_-]*$|^\s*\[[^\]^]+\]:\s+\S+\s*$|^(?:- )?#\+(?:BEGIN|END)_\w+$|^<!-+ gbrain:\S+ -->$/;
const PROPERTY = /^(?:- )?([\w.-]+):: \S+$/;
const MAYBE_MARKUP = /^[>#+-]|[`\\[*_=^<&|]|::|^:|^\S{100}/;
const TABLE_ROW = /^\|(.*)\|$/;

/** A sentence of Markdown as a person would read it out, on one line. Struck-out text keeps its marks. */
export function plainText(markdown: string, isCode = false): string {
  const line = markdown.replace(/\n[ \t]*>[ \t>]*|\s{2,}|[^\S ]/g, ' ').trim();
  if (isCode || !MAYBE_MARKUP.test(line)) return line;
  if (WORDLESS_LINE.test(line) || BOOKKEEPING.test(PROPERTY.exec(line)?.[1] ?? '')) return '';
  const bare = withoutInlineMarkup(line.replace(LINE_MARKS, '').replace(TABLE_ROW, '$1'));
  return bare.replace(/ {2,}/g, ' ').trim();
}
