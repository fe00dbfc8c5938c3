import { htmlComments, htmlTags } from './html-markup.ts';
import type { Link } from './parsed-page.ts';
import { outside } from './ranges.ts';

/** Logseq's tag runs to the next space, less the punctuation that ends it. */
const BARE_TAG = /(?!\+)[^\s\0#,[\](){}"*]{0,200}[^\s\0#,[\](){}"*.;:!?']/.source;
/** Matched only to be passed over: it is a link already. */
const WIKILINK = /\[\[[^[\]\r\n]{1,1000}\]\]/.source;
const TAG = new RegExp(`${WIKILINK}|(?<=^|[\\s,]|(?<!\\])\\()#(${BARE_TAG})`, 'g');
const WHOLE_TAG = new RegExp(`^${BARE_TAG}$`);
const TAGS_PROPERTY = /^([ \t-]{0,99}tags:: )(.{1,2000})/gim;
const LISTED_NAME = new RegExp(`${WIKILINK}|(?<=^|,)[ \\t]{0,9}([^\\s\\0,#[\\]][^\\0,#[\\]]*)(?=,|$)`, 'g');

/** To Logseq, `#name` and each plain name after `tags::` is a link to the page of that name. */
export function tagLinks(prose: string): Link[] {
  const listed = Array.from(prose.matchAll(TAGS_PROPERTY), ({ index, 1: key = '', 2: value = '' }) =>
    namesIn(value, index + key.length, LISTED_NAME),
  );
  const tags = outside(htmlTags(prose), outside(htmlComments(prose), namesIn(prose, 0, TAG)));
  return tags.concat(listed.flat());
}

function namesIn(text: string, offset: number, pattern: RegExp): Link[] {
  const links: Link[] = [];
  for (const { index, 0: whole, 1: name } of text.matchAll(pattern)) {
    if (name === undefined) continue;
    const start = offset + index + whole.length - name.length;
    const target = name.trimEnd();
    links.push({ start, end: start + target.length, target, syntax: 'tag', embed: false, type: 'mentions' });
  }
  return links;
}

/** In brackets where it would not be read back whole. */
export function spelledAsTag(name: string, afterHash: boolean): string {
  return (afterHash ? WHOLE_TAG.test(name) : !name.includes(',')) ? name : `[[${name}]]`;
}
