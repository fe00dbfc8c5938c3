import MarkdownIt, { type Token } from 'markdown-it';
import { activeHtml, type Finding, isRemote, isScriptLink } from './active-html.ts';

const SCRIPT_LANGUAGE =
  /^(?:dataviewjs|datacore[jt]sx?|js-engine|meta-bind-(?:js|button)|button\b|jsx:|run-|clojure\s+:results)/i;
/** Plugins render these blocks as Markdown or HTML. */
const RENDERED_LANGUAGE = /^(?:ad-|col\b|tabs\b|mermaid\b)/i;
/** By the start of a language's name: what it is when its code loads or runs something, and the test for that. */
const CODE_CHECKS: Record<string, [cause: string, isActive: (code: string) => boolean]> = {
  tasks: ['a Tasks query with code', (code) => /by\s+function/i.test(code)],
  mermaid: ['a remote image', (code) => /img["']?\s*:|url\s*\(/i.test(code)],
  dataview: ['a Dataview query that builds an image or HTML', queryCanEmbed],
};
const LANGUAGES = [
  ...[SCRIPT_LANGUAGE, RENDERED_LANGUAGE].map(({ source }) => source.replace('^', '')),
  ...Object.keys(CODE_CHECKS),
];
/** Any other code block only shows its code, unless that starts as Dataview's inline code does. */
const PLUGIN_BLOCK = new RegExp(`(?:\`\`\`|~~~)\\s*(?:${LANGUAGES.join('|')})`, 'iu');
const LINE_OF_DATAVIEW = /[\r\n][^\r\n\w=]*=/;
const MAX_NESTED_BLOCKS = 3;
/** markdown-it silently skips what is nested 100 deep. */
const MAX_NESTING = 90;
/** Each costs markdown-it some tokens of a few hundred bytes. Five megabytes of ordinary notes hold fewer. */
const MAX_MARKS = 500_000;

/** A paragraph without any of these makes nothing load or run. An entity can spell `javascript:`. */
const MAY_BE_ACTIVE = /[<&]|!\[|(?:script|data)\W{0,9}:|`\s*\$?=/i;

type Reader = (markdown: string) => Iterable<Finding>;

/** What a strict CommonMark parser would make load or run. `readLoosely` is for blocks that plugins render. */
export function* activeTokens(markdown: string, readLoosely: Reader, depth = 0): Generator<Finding> {
  if (![MAY_BE_ACTIVE, PLUGIN_BLOCK, LINE_OF_DATAVIEW].some((sign) => sign.test(markdown))) return;
  if (hasTooManyMarks(markdown)) {
    yield ['over 500,000 lines and marks, too many to check', markdown];
    return;
  }
  const { tokens, tooDeep } = parse(markdown);
  if (tooDeep) yield ['Markdown nested too deeply to check', markdown];
  for (const block of tokens) {
    for (const token of block.children ?? [block]) {
      yield* tokenFindings(token);
      if (token.type !== 'fence' || !RENDERED_LANGUAGE.test(token.info.trim())) continue;
      if (depth === MAX_NESTED_BLOCKS) yield ['Markdown nested too deeply to check', token.content];
      else yield* activeTokens(token.content, readLoosely, depth + 1);
      yield* readLoosely(token.content);
    }
  }
}

function* tokenFindings(token: Token): Generator<Finding> {
  const { type, content } = token;
  const address = String(token.attrGet('src') ?? token.attrGet('href') ?? '');
  if (type === 'image' && isRemote(address)) yield ['a remote image', address];
  if (type === 'link_open' && isScriptLink(address)) yield ['a script link', address];
  if (type === 'html_block' || type === 'html_inline') yield* activeHtml(content);
  if (type !== 'fence' && type !== 'code_inline') return;

  const language = token.info.trim().toLowerCase();
  const code = content.trim();
  const what = `${language}\n${code}`;
  if (SCRIPT_LANGUAGE.test(language)) yield [`a ${language.split(/\s/, 1)[0]?.slice(0, 30)} block`, what];
  if (/^\$=./s.test(code)) yield ['an inline Dataview script', what];
  for (const [name, [cause, isActive]] of Object.entries(CODE_CHECKS)) {
    const isInLanguage = language.startsWith(name) || (name === 'dataview' && /^=[^=]/.test(code));
    if (isInLanguage && isActive(code)) yield [cause, what];
  }
}

/** A Dataview query can put an image's address together from the text of other notes. */
function queryCanEmbed(query: string): boolean {
  const strings = query.split('"').filter((_text, index) => index % 2 === 1);
  return /embed\s*\(/i.test(query) || strings.some((text) => /[!<]|\\$/.test(text));
}

function hasTooManyMarks(markdown: string): boolean {
  const mark = /[\n|`<>[\\&]|[-+*.)][ \t]/g;
  let count = 0;
  while (count <= MAX_MARKS && mark.test(markdown)) count++;
  return count > MAX_MARKS;
}

let sharedParser: ReturnType<typeof newParser> | undefined;

function parse(markdown: string): { tokens: Token[]; tooDeep: boolean } {
  const env = { tooDeep: false };
  const tokens = (sharedParser ??= newParser()).parse(markdown, env);
  return { tokens, tooDeep: env.tooDeep };
}

function newParser(): InstanceType<typeof MarkdownIt> {
  // Outliners render indented text, so it is not taken for code.
  const parser = new MarkdownIt({ html: true }).disable(['code', 'emphasis', 'strikethrough', 'newline']);
  parser.validateLink = () => true;
  parser.normalizeLink = (address) => address;
  const watchDepth = ({ level, env }: { level: number; env: Record<string, unknown> }): false => {
    env.tooDeep ||= level > MAX_NESTING;
    return false;
  };
  parser.block.ruler.before('table', 'depth', watchDepth);
  parser.inline.ruler.before('text', 'depth', watchDepth);
  // Most paragraphs need no reading, unless a definition elsewhere makes a script link of their `[words]`.
  parser.core.ruler.at('inline', ({ tokens, env }) => {
    const readsAll = Object.values(env.references ?? {}).some(({ href }) => isScriptLink(href));
    for (const { type, content, children } of tokens) {
      if (type === 'inline' && children && (readsAll || MAY_BE_ACTIVE.test(content)))
        parser.inline.parse(content, parser, env, children);
    }
  });
  return parser;
}
