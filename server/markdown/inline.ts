import { htmlComments, htmlTags } from './html-markup.ts';
import type { Link, Range } from './parsed-page.ts';
import { isPrivateTag } from './privacy.ts';
import { coveredBy } from './ranges.ts';

// Every repeat is bounded, which keeps the scan linear and the regex engine within its stack.
const WIKILINK = /(?<wikiMark>[!#]?)\[\[(?<wiki>[^[\]\r\n\0]{1,1000})\]\]/u;
const DESTINATION = /<[^<>\r\n]{1,1000}>|(?:[^\s()\0]|\([^\s()]{0,200}\)){1,1000}/u.source;
const INLINE_LINK = new RegExp(
  `\\]\\([ \\t]{0,9}(?!\\[\\[)(?<inline>${DESTINATION})(?=\\)|[ \\t]{1,9}["'()])`,
  'u',
);
const DEFINITION = new RegExp(
  `^ {0,3}\\[[^^[\\]\\r\\n][^[\\]\\r\\n]{0,200}\\]:[ \\t]{0,9}(?<defined>${DESTINATION})(?=[ \\t]{0,9}$|[ \\t]{1,9}["'(])`,
  'u',
);
const HTML_EMBED =
  /<(?:img|embed|object|iframe|video|audio|source)\s[^<>]{0,300}?(?:src|data)=["'](?<source>[^"'<>\r\n]{1,1000})/u;
/** Only a plain path: one with a scheme, a query, a backslash, a template's braces or `&#109;` names no file. */
const HTML_LINK =
  /href=(?<=<a\s[^<>]{0,300})(?<quote>["'])(?!\/\/|\s)(?<href>(?:(?!\k<quote>)[^"<>\r\n\0#:?[\]{}\\]){1,1000})(?=\k<quote>|(?<!&)#)/u;
/** Matched only to be passed over: a `#` in an address is no tag. */
const ADDRESS = /:\/\/[^\s<>[\]()"\0]{0,4000}|href=["']#/u;
const TAG = /(?<![A-Za-z0-9/\\&#])#(?<tag>[\p{L}\p{N}\p{M}\p{Extended_Pictographic}_/-]{1,200})/u;
const MARKUP = new RegExp(
  [WIKILINK, INLINE_LINK, DEFINITION, HTML_EMBED, HTML_LINK, ADDRESS, TAG]
    .map(({ source }) => source)
    .join('|'),
  'gmu',
);

/** After other punctuation, as in `"#fff"`, only `#private` counts: doubt must hide a page. */
const BEFORE_TAG = /(?:^|[\s,，、。]|\\\[)[*_~=(]{0,3}$/;
const OTHER_SITE = /^(?:[a-z][a-z0-9+.-]*:|\/\/)/i;
const MEDIA_FILE = /\.(?:png|jpe?g|gif|webp|avif|svg|bmp|pdf)$/i;
const OTHER_FILE = /\.(?!mdx?$)[a-z]\w{1,5}$/i;
const LABEL_CHARS = 1000;

interface Inline {
  links: Link[];
  tags: string[];
  /** Where the name of each `#tag` is written. */
  tagNames: Range[];
}

/** The links and tags in text whose code is blanked out. `offset` is where that text lies in the page. */
export function scanInline(prose: string, offset = 0, type = 'mentions'): Inline {
  const links: Link[] = [];
  const tags = new Set<string>();
  const tagNames: Range[] = [];
  const isInComment = coveredBy(htmlComments(prose));
  const isInHtmlTag = coveredBy(htmlTags(prose));
  for (const match of prose.matchAll(MARKUP)) {
    const isCommented = isInComment(match.index);
    // A link to an attachment counts even in a comment, since it may be what keeps that file hidden.
    const counts = (found: Target | null): found is Target =>
      found !== null && (!isCommented || OTHER_FILE.test(found.target));
    const { wikiMark, wiki, inline, defined, source, href, tag } = match.groups ?? {};
    const end = offset + match.index + match[0].length;
    const destination = inline ?? defined ?? source ?? href;
    if (tag !== undefined) {
      const standsAlone = BEFORE_TAG.test(prose.slice(Math.max(0, match.index - 4), match.index));
      const isTag = standsAlone && !isCommented && !isInHtmlTag(match.index);
      if (isTag ? /\D/.test(tag) : isPrivateTag(tag)) tags.add(tag);
      if (isTag && tags.has(tag)) tagNames.push({ start: end - tag.length, end });
    } else if (wiki !== undefined) {
      if (wikiMark === '#' && (!isCommented || isPrivateTag(wiki.trim()))) tags.add(wiki.trim());
      const target = wikiTarget(wiki, end - ']]'.length - wiki.length);
      if (wikiMark === '#' && target && !isCommented) tagNames.push(target);
      if (counts(target)) links.push(linkTo(target, 'wiki', wikiMark === '!', type));
    } else if (destination !== undefined) {
      const target = markdownTarget(destination, end - destination.length);
      if (!counts(target)) continue;
      const embed = inline
        ? isImage(prose, match.index)
        : !!source || (!!defined && MEDIA_FILE.test(target.target));
      links.push(linkTo(target, 'markdown', embed, type));
    }
  }
  return { links, tags: [...tags], tagNames };
}

type Target = Pick<Link, 'start' | 'end' | 'target'>;

/** An object made by spreading takes five times the memory, and a page can hold a million links. */
function linkTo({ start, end, target }: Target, syntax: Link['syntax'], embed: boolean, type: string): Link {
  return { start, end, target, syntax, embed, type };
}

function wikiTarget(inner: string, at: number): Target | null {
  // In a table the bar before an alias is escaped. A `#` that ends the name, as in `C#`, starts no anchor.
  const cut = inner.search(/\\?\||#(?!$|\\?\|)/);
  const written = cut === -1 ? inner : inner.slice(0, cut);
  const target = written.trim();
  const start = at + written.indexOf(target);
  return target === '' || target.includes('://') ? null : { start, end: start + target.length, target };
}

function markdownTarget(destination: string, at: number): Target | null {
  const bracketed = destination.startsWith('<') && destination.endsWith('>');
  const [written = ''] = (bracketed ? destination.slice(1, -1) : destination).split('#', 1);
  if (written === '' || OTHER_SITE.test(written)) return null;
  const start = bracketed ? at + 1 : at;
  return {
    start,
    end: start + written.length,
    target: percentDecoded(written.replaceAll(/\\(?=[()_ ])/g, '')),
  };
}

function isImage(prose: string, labelEnd: number): boolean {
  let depth = 1;
  for (let at = labelEnd - 1; at >= Math.max(0, labelEnd - LABEL_CHARS); at--) {
    if (prose[at] === ']') depth++;
    if (depth > 3) break;
    if (prose[at] === '[' && --depth === 0) return prose[at - 1] === '!';
  }
  return false;
}

/** A `%` that starts no escape, as in `50%.md`, stands for itself. */
export function percentDecoded(text: string): string {
  return text.replaceAll(/(?:%[0-9a-f]{2})+/gi, (run) =>
    Buffer.from(run.replaceAll('%', ''), 'hex').toString(),
  );
}
