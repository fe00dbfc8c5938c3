/** Quote marks, a callout's kind, a heading's marks and a bullet. A task keeps its box, which says whether it is done. */
const LINE_MARKS = /^\s*(?:>\s*)*(?:\[![\w-]+\][+-]?|#{1,6}\s|[-*+]\s)?/;
/** A horizontal rule, the rule under a table's head, or a link's definition. */
const WORDLESS_LINE = /^[\s|:=*_-]*$|^\s*\[[^\]^]+\]:\s+\S+\s*$/;
const MAYBE_MARKUP = /^[>#+:-]|[`\\[*_=^<&|]/;
const TABLE_EDGE = /^\||\|$/g;

const HTML_TAGS =
  'a|abbr|b|blockquote|br|center|code|dd|del|details|div|dl|dt|em|font|h[1-6]|hr|i|iframe|img|kbd|li|mark|ol|p|pre|small|span|strong|sub|summary|sup|table|tbody|td|th|thead|tr|u|ul';

/** Each gives up its marks, and keeps what its group holds. */
const INLINE_MARKUP = new RegExp(
  [
    /`+(?<code>[^`]+)`+/,
    /\\(?<escaped>[!-/:-@[-`{-~])/,
    /!?\[\[(?:[^[\]|]*\|)?(?<name>[^[\]]*)\]\]/,
    /!?\[(?<label>(?:[^[\]]|\[[^[\]]*\])*)\]\((?:[^()]|\([^()]*\))*\)/,
    /(?<![\p{L}\p{N}*_=])(?<mark>\*{1,3}|_{1,3}|==)(?<stressed>[^\s*_=](?:.*?\S)??)\k<mark>(?![\p{L}\p{N}*_=])/u,
    // Bold text that starts or ends in another sentence, a footnote's mark, and a block's id.
    /(?<![\w ])\*\*|(?<![\w*])\*\*(?=\S)|\[\^[^[\]\s]+\]:?|\s\^[\w-]+$/,
    new RegExp(`(?<tag></?(?:${HTML_TAGS})(?:\\s[^<>]*)?/?>|&nbsp;)`),
  ]
    .map(({ source }) => source)
    .join('|'),
  'gu',
);

/** A sentence of Markdown as a person would read it out, on one line. Struck-out text keeps its marks. */
export function plainText(markdown: string, isCode = false): string {
  const line = markdown.replace(/\s{2,}|[^\S ]/g, ' ').trim();
  if (isCode || !MAYBE_MARKUP.test(line)) return line;
  if (WORDLESS_LINE.test(line)) return '';
  const bare = withoutInlineMarkup(line.replace(LINE_MARKS, '').replace(TABLE_EDGE, ''));
  return bare.replace(/ {2,}/g, ' ').trim();
}

function withoutInlineMarkup(text: string): string {
  return text.replace(INLINE_MARKUP, (...match) => {
    const { code, escaped, name, label, stressed, tag }: Record<string, string | undefined> = match.at(-1);
    const inner = label ?? stressed;
    if (inner !== undefined) return withoutInlineMarkup(inner);
    return code ?? escaped ?? name ?? (tag ? ' ' : '');
  });
}
