import type { Range } from './parsed-page.ts';

const TAG_WITH_ATTRIBUTES = /<[a-z][a-z\d-]{0,40}\s[^<>=\r\n]{0,200}=[^<>]{0,2000}>/gi;
const PARAGRAPH_END = /\n[ \t]*\r?\n/;

/** A comment that starts in the middle of a line must end in the same paragraph (CommonMark 4.6 and 6.6). */
export function htmlComments(prose: string): Range[] {
  const comments: Range[] = [];
  for (let start = prose.indexOf('<!--'); start !== -1;) {
    const closer = prose.indexOf('-->', start + '<!'.length);
    if (closer === -1) break;
    const end = closer + '-->'.length;
    const startsLine = /(?:^|[\r\n\uFEFF])[ \t>]*$/.test(prose.slice(Math.max(0, start - 40), start));
    if (startsLine || !PARAGRAPH_END.test(prose.slice(start, end))) comments.push({ start, end });
    start = prose.indexOf('<!--', end);
  }
  return comments;
}

/** Such as `<mark style="color: #fc0">`. */
export function htmlTags(prose: string): Range[] {
  if (!prose.includes('<')) return [];
  return Array.from(prose.matchAll(TAG_WITH_ATTRIBUTES), ({ index, 0: tag }) => ({
    start: index,
    end: index + tag.length,
  }));
}
