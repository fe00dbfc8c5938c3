import { AppError } from '../contract/errors.ts';
import { activeHtml, type Finding, isRemote } from './active-html.ts';
import { activeTokens } from './active-tokens.ts';
import { locateFrontmatter } from './frontmatter-place.ts';
import { readFrontmatter } from './frontmatter.ts';
import { hiddenSpans } from './hidden-spans.ts';
import { withoutLessThanSigns } from './less-than.ts';
import { oneLine, withLineEnding } from './lines.ts';
import { readPlainYaml } from './plain-yaml.ts';
import { valuesOf } from './property-values.ts';
import { readBody } from './prose.ts';

/**
 * Refuses a write that adds what the owner's editor would load or run. What the page had before may stay.
 * Editors disagree about Markdown, so the page is read both strictly and loosely, and either reading counts.
 */
export function assertNoActiveContentAdded(before: string, after: string): void {
  const [cause, what] = firstAdded(before, after) ?? [];
  if (what !== undefined) throw activeContent(`It is ${cause}: ${oneLine(what.slice(0, 80))}`);
}

/**
 * The same for the whole file, after the visible text has passed. A hidden line can open a code fence or
 * define an image's address, so that the editor reads the rest otherwise. This refusal quotes nothing.
 */
export function assertNoActiveContentWoken(fileBefore: string, fileAfter: string): void {
  if (hiddenSpans(fileBefore).length === 0 || !firstAdded(fileBefore, fileAfter)) return;
  throw activeContent('It would become active beside the facts or takes table.');
}

export const addsActiveContent = (before: string, after: string): boolean =>
  firstAdded(before, after) !== undefined;

function firstAdded(before: string, after: string): Finding | undefined {
  let known: Set<string> | undefined;
  for (const finding of findings(after)) {
    known ??= new Set(Array.from(findings(before), ([, what]) => what));
    if (!known.has(finding[1])) return finding;
  }
  return undefined;
}

function activeContent(detail: string): AppError {
  return new AppError(
    'active_content',
    `The owner's editor could load or run what this adds. ${detail}`,
    'Use a plain link or a plain code block, or ask the owner to allow active content for this connection.',
  );
}

/** Plugins act on these wherever they stand, in code too. */
const ANYWHERE: [cause: string, pattern: RegExp][] = [
  ['a Templater tag', /<%[^]*?(?:(?<needed>%>)|$)/g],
  ['an inline Dataview script', /(?:`|<code[^<>]{0,200}>)\s{0,200}\$=[^`]+/gi],
];

const IN_PROSE: [cause: string, pattern: RegExp][] = [
  [
    'a Logseq embed of another site',
    /\{\{\s{0,9}(?:video|youtube|vimeo|bilibili|tweet|twitter|renderer)\s[^}\n]*/gi,
  ],
  [
    'a Logseq Hiccup element',
    /\[:(?:img|iframe|script|style|link|video|audio|source|object|embed)[\s.#{][^\n]*/gi,
  ],
  [
    'a Logseq Hiccup element',
    /\{[^{}\n]{0,200}(?::style|:src|:on-?[a-z]{3,20})\s(?:[^\n]*(?<needed>\/\/|url\())?[^\n]*/gi,
  ],
  ['a Logseq query with code', /:(?:view|result-transform)\s{1,99}\([^]*?(?:#\+END_QUERY|$)/gi],
];

const IMAGE_PROPERTIES = ['banner', 'cover', 'image', 'thumbnail'];

function* findings(page: string): Generator<Finding> {
  const text = withLineEnding(page, '\n');
  const { start = 0, end = 0, bodyStart = 0 } = locateFrontmatter(text) ?? {};
  const properties = readPlainYaml(text.slice(start, end)) ?? readFrontmatter(text)?.properties ?? {};
  yield* matches(ANYWHERE, text);
  for (const value of valuesOf(properties, ...IMAGE_PROPERTIES)) {
    if (/^(?:https?:|\/\/)/i.test(value)) yield ['a remote image', value];
  }
  // Plugins render property values as Markdown, once YAML's escapes are undone.
  const names = Object.keys(properties).map((name) => name.toLowerCase());
  const values = valuesOf(properties, ...names);
  yield* looseFindings(withoutLessThanSigns(values.join('\n\n')));
  yield* looseFindings(withoutLessThanSigns(text.slice(0, bodyStart)));
  yield* looseFindings(withoutLessThanSigns(readBody(text, bodyStart).prose, text));
  for (const markdown of [...values, text.slice(bodyStart).replace(/^\uFEFF/, '')])
    yield* activeTokens(markdown, looseFindings);
}

/** A pattern matches without its `needed` part too, only so that the same text is not searched again and again. */
function* matches(patterns: [string, RegExp][], text: string): Generator<Finding> {
  for (const [cause, pattern] of patterns) {
    for (const { 0: what, groups } of text.matchAll(pattern)) {
      if (!groups || groups.needed) yield [cause, what];
    }
  }
}

function* looseFindings(prose: string): Generator<Finding> {
  yield* matches(IN_PROSE, prose);
  yield* activeHtml(prose);
  if (!prose.includes('![')) return;
  const defined = new Map<string, string>();
  for (const [, label = '', address = ''] of prose.matchAll(/\[([^[\]]{1,999})\]:\s{0,99}<?([^\s>]+)/g)) {
    if (isRemote(address) && address.includes('/')) defined.set(oneLine(label).toLowerCase(), address);
  }
  const image = /(?<!\\)!\[(?:\[(\w+:\/\/[^[\]]*)|([^[\]]*)\](?:\(\s*<?([^\s)>]+)|\[([^[\]]+)\])?)/g;
  for (const [, embedded, alt = '', inline, label = alt] of prose.matchAll(image)) {
    const address = embedded ?? inline ?? defined.get(oneLine(label).toLowerCase());
    if (address && isRemote(address)) yield ['a remote image', address];
  }
}
