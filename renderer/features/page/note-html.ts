import MarkdownIt from 'markdown-it';
import { calloutTitle, editorBlocks, type Parser } from './note-blocks.ts';

type InlineRule = Parameters<Parser['inline']['ruler']['push']>[1];
type CoreRule = Parameters<Parser['core']['ruler']['push']>[1];
type Token = ReturnType<Parser['parse']>[number];

const IMAGE = /\.(?:png|jpe?g|gif|webp|svg|avif|bmp)$/i;
export const isImage = (target: string): boolean => IMAGE.test(target);

const WIKILINK = /(!?)\[\[([^[\]\n]{1,500})\]\]|(\(\([\da-f-]{36}\)\))/y;
const HIGHLIGHT = /==([^=\s][^=\n]{0,2000})==/y;
const FOOTNOTE = /\[\^([^\]\s]{1,100})\]:?/y;
/** As in Obsidian, the dollars of `$5 and $6` are no maths, since a space stands before the second. */
const MATHS = /\$\$[^$]{1,2000}\$\$|\$(?!\s)[^$\n]{1,500}(?<![\s\\])\$(?!\d)/y;
const CALLOUT = /^\[!([\w-]+)\][+-]?[ \t]*(.*)\n?/;
const CHECKBOX = /^\[(.)\] /;
const LOGSEQ_TASK = /^(TODO|DOING|NOW|LATER|WAIT|WAITING|IN-PROGRESS|STARTED|DONE|CANCELL?ED) /;
/** What an editor keeps for itself: a block's id, and Logseq's folding, times and sizes of images. */
const BOOKKEEPING =
  /[ \t]\^[\w-]+$|(?:^|\n)[ \t]*(?:(?:id|collapsed|heading):: .*|(?:created-at|updated-at|todo|doing|now|later|done):: \d{13}$)|\{:(?:height|width) [^}\n]{1,40}\}/gm;
/** Logseq saves a first-level block that is a heading with no bullet. Markdown would take its children for code. */
const BULLETLESS_HEADING = /^#{1,6} .*(?:\n[\w-]+:: .*)*(?=\n\t+- )/gm;

const markdown = new MarkdownIt({ html: true, linkify: true, breaks: true }).use(editorBlocks);
const { escapeHtml } = markdown.utils;
markdown.linkify.set({ fuzzyLink: false });

/** A rule that turns what a sticky pattern matches into HTML. */
function inlineRule(pattern: RegExp, htmlOf: (match: RegExpExecArray) => string): InlineRule {
  return (state, silent) => {
    pattern.lastIndex = state.pos;
    const match = pattern.exec(state.src);
    if (!match || pattern.lastIndex > state.posMax) return false;
    state.pos = pattern.lastIndex;
    if (!silent) state.push('html_inline', '', 0).content = htmlOf(match);
    return true;
  };
}

function wikilinkHtml([, embeds, inside = '', blockRef]: RegExpExecArray): string {
  const [target = '', label] = blockRef ? [blockRef, '(a block)'] : inside.split(/\\?\|/);
  const address = escapeHtml(encodeURIComponent(target.trim().toWellFormed()).replaceAll('%23', '#'));
  if (embeds && isImage(target.split('#')[0] ?? ''))
    return `<img src="${address}" alt="${escapeHtml(target)}">`;
  return `<a href="${address}">${escapeHtml(label ?? target)}</a>`;
}

function markCallout(quote: Token, text: Token): void {
  const [head, kind = '', title] = CALLOUT.exec(text.content) ?? [];
  if (!head) return;
  quote.attrSet('data-callout', kind.toLowerCase());
  text.content = calloutTitle(kind, title) + text.content.slice(head.length);
}

function markTask(text: Token): void {
  const box = (isDone: boolean): string => `<input type="checkbox"${isDone ? ' checked' : ''}> `;
  text.content = text.content
    .replace(LOGSEQ_TASK, (mark) => box(mark === 'DONE ') + (/^(?:TODO|DONE)/.test(mark) ? '' : mark))
    .replace(CHECKBOX, (mark) => box(/x/i.test(mark)) + (/\[[ x]/i.test(mark) ? '' : `\\${mark}`));
}

const editorMarks: CoreRule = ({ tokens }) => {
  for (const [at, text] of tokens.entries()) {
    if (text.type !== 'inline') continue;
    text.content = text.content.replaceAll(BOOKKEEPING, '').trim();
    const parent = tokens[at - 2];
    if (parent?.type === 'blockquote_open') markCallout(parent, text);
    if (parent?.type === 'list_item_open') markTask(text);
  }
};

markdown.core.ruler.before('inline', 'editor_marks', editorMarks);
markdown.inline.ruler.before('link', 'wikilink', inlineRule(WIKILINK, wikilinkHtml));
markdown.inline.ruler.before(
  'link',
  'footnote',
  inlineRule(FOOTNOTE, ([, name = '']) => `<sup>${escapeHtml(name)}</sup>`),
);
markdown.inline.ruler.push(
  'maths',
  inlineRule(MATHS, ([source]) => `<code>${escapeHtml(source)}</code>`),
);
markdown.inline.ruler.push(
  'highlight',
  inlineRule(HIGHLIGHT, ([, text = '']) => `<mark>${markdown.renderInline(text)}</mark>`),
);
// markdown-it stops at "(" only if it is told to.
markdown.inline.ruler.at('text', (state, silent) => {
  const plain = /[^\n!$&(*:<=[\\\]_`~]+/y;
  plain.lastIndex = state.pos;
  if (!plain.test(state.src)) return false;
  const end = Math.min(plain.lastIndex, state.posMax);
  if (!silent) state.pending += state.src.slice(state.pos, end);
  state.pos = end;
  return true;
});

/** A note's body as HTML that holds whatever the note held. Only `Note` may show it. */
export function noteHtml(body: string): string {
  const lines = body.replaceAll('\r\n', '\n');
  return markdown.render(
    lines.replaceAll(BULLETLESS_HEADING, (block) => `- ${block.replaceAll('\n', '\n  ')}`),
  );
}

function valueHtml(value: unknown): string {
  if (Array.isArray(value)) return value.map(valueHtml).join(', ');
  if (typeof value === 'string') return markdown.renderInline(value);
  return value === null ? '' : escapeHtml(JSON.stringify(value));
}

/** A note's properties as a table, with their links. It is as untrusted as the body. */
export function propertiesHtml(properties: Record<string, unknown>): string {
  const rows = Object.entries(properties).map(
    ([name, value]) => `<tr><th>${escapeHtml(name)}</th><td>${valueHtml(value)}</td></tr>`,
  );
  return rows.length > 0
    ? `<details open><summary>Properties</summary><table><tbody>${rows.join('')}</tbody></table></details>`
    : '';
}
