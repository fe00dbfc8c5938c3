const PARTING_TAGS =
  'blockquote|br|center|dd|details|div|dl|dt|h[1-6]|hr|iframe|img|li|ol|p|pre|summary|table|tbody|td|th|thead|tr|ul';
const SILENT_TAGS = 'a|abbr|b|code|em|font|i|kbd|mark|small|span|strong|sub|u';

/** Without these a text would say something else. */
const READ_AS: Record<string, string> = {
  '<sup>': '^',
  '</sup>': '',
  '</v>': '',
  '<del>': '~~',
  '</del>': '~~',
  '&amp;': '&',
  '&lt;': '<',
  '&gt;': '>',
  '&quot;': '"',
  '&nbsp;': ' ',
};

/** Each gives up its marks, and keeps what its group holds. */
const INLINE_MARKUP = new RegExp(
  [
    /`+(?<code>[^`]+)`+/,
    /(?<math>\$[^\s$][^$]{0,300}(?<=\S)\$(?!\d))/,
    // An image that is written out in the page, in the pieces that it has been cut into.
    /!\[[^[\]]*\]\(data:\S*|^[A-Za-z\d+/]{100,}=*\)?/,
    /\\(?<escaped>[!-/:-@[-`{-~])/,
    /!?\[\[(?:[^[\]|]*\|)?(?<name>[^[\]]*)\]\]/,
    // Who speaks in a WebVTT transcript.
    /<v (?<voice>[^<>]+)>/,
    /!?\[(?<label>(?:[^[\]]|\[[^[\]]*\])*)\]\((?:[^()]|\(\([^()]*\)\)|\([^()]*\))*\)(?:\{:[^{}]*\})?/,
    /(?<![\p{L}\p{N}*_=])(?<mark>\*{1,3}|_{1,3}|==)(?<stressed>[^\s*_=](?:.*?\S)??)\k<mark>(?![\p{L}\p{N}*_=])/u,
    // Bold text that starts or ends in another sentence (but not `**kwargs)`), a footnote's mark in the text, and a block's id.
    /(?:(?<![\w ])\*\*|(?<![\w*])\*\*(?=\S))(?!\w+\))|\[\^[^[\]\s]+\](?!:)|\s\^[\w-]+$/,
    new RegExp(`</?(?:(?<parting>${PARTING_TAGS})|${SILENT_TAGS})(?:\\s[^<>]*)?/?>`),
    new RegExp(Object.keys(READ_AS).join('|')),
  ]
    .map(({ source }) => source)
    .join('|'),
  'gu',
);

type Groups = Record<string, string | undefined>;

export function withoutInlineMarkup(text: string): string {
  return text.replace(INLINE_MARKUP, (...match) => {
    const { code, math, escaped, name, voice, label, stressed, parting }: Groups = match.at(-1);
    const inner = label ?? stressed;
    if (inner !== undefined) return withoutInlineMarkup(inner);
    if (voice) return `${voice}: `;
    // An embed stands apart from its caption.
    if (name && match[0].startsWith('!')) return `${name} `;
    return code ?? math ?? escaped ?? name ?? (parting ? ' ' : (READ_AS[match[0]] ?? ''));
  });
}
