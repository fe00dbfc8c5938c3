import type { ParsedPage } from './parsed-page.ts';
import { valuesOf } from './property-values.ts';
import { readBody } from './prose.ts';

const WORD = /(?:priv(?:ate?|é|e|ad[oa]|at[oa])|confidential)/u.source;
const ONLY_WORD = new RegExp(`^\\P{L}*${WORD}\\P{L}*$`, 'iu');
const NOTES = /[ _-]?notes?\b/i;
/** Nearly every page ends here. */
export const MAY_HOLD_WORD = /priv|confidential|secret|sensitive/i;

/** Keys that say who may see a page. `sector: private` says something else. */
const ACCESS_KEY =
  /^(?:tags?|labels?|keywords|categor(?:y|ies)|type|status|state|access|privacy|shar(?:e|ed|ing)|audience|scope|security|classification|sensitivity|permissions?|publish|visibility)$/i;
const FLAG_KEY = new RegExp(`^(?:is[ _-]?)?(?:${WORD}|secret|sensitive)(?:[ _-]?(?:note|page))?$`, 'iu');
const YES = /^(?:true|yes|y|on|1)$/i;

/** `Tags: private`, `**Status:** private` or Dataview's `[access:: private]`. */
const FIELD = /(?:^[ \t>*_+-]{0,20}|[[(])([\p{L}_ -]{3,20}?)[*_]{0,2}[ \t]?::?[*_]{0,2}([^\r\n\0]{1,200})/gmu;
const LONE_TAG = /(?<=^|[\s`])#private(?:\/[\p{L}/-]{1,99})?(?=$|[\s.,!?`])/gimu;
const JOINED_TAG = /(?<=^|\s)(?:#[\p{L}\p{N}_/-]{1,99}){1,9}#private(?![\p{L}\p{N}_-])/imu;
/** A comment or a callout that says nothing else, or the tag as some exporters write it. */
const REMARK = new RegExp(
  String.raw`%% ?${WORD} ?%%|<!-- ?${WORD} ?-->|\[!${WORD}\]|(?<!\S)\\#private(?![\p{L}\p{N}_-])`,
  'iu',
);
const FENCE = /^[ \t>]*(?:`{3,}|~{3,})([^`\r\n]*)$/gm;

const MOST_NAMED = 5;

export type Signs = Pick<ParsedPage, 'text' | 'bodyStart' | 'properties' | 'tags' | 'links'>;

/** All that a page says that is no private mark, but was probably meant as one. */
export function nearMissIn({ text, bodyStart, properties, tags, links }: Signs): string | undefined {
  if (!MAY_HOLD_WORD.test(text)) return undefined;
  const { prose } = readBody(text, bodyStart);
  const fields = [
    ...Object.keys(properties).map((key) => [key, valuesOf(properties, key.toLowerCase()).join(', ')]),
    ...[...prose.matchAll(FIELD)].map(([, key, value]) => [key, value?.replace(/[\])].*/, '')]),
  ];
  const nearTags = tags.filter(hasPrivatePart);
  const said = fields
    .map(([key = '', value = '']) => ({ key: key.trim(), value: value.trim() }))
    .filter(({ key, value }) => meansPrivate(key, value) && !nearTags.some((tag) => value.includes(tag)));
  const linked = links.filter(({ syntax, target }) => syntax === 'wiki' && ONLY_WORD.test(target));
  const oddTag = JOINED_TAG.exec(prose)?.[0] ?? tagInStrayCode(text, prose);
  const remark = REMARK.exec(prose)?.[0];

  const all = new Set([
    ...nearTags.map((tag) => `#${tag}`),
    ...said.map(({ key, value }) => `${key}: ${value}`),
    ...linked.map(({ target }) => `[[${target}]]`),
    ...[oddTag, remark].filter(Boolean),
  ]);
  return all.size === 0 ? undefined : [...all].slice(0, MOST_NAMED).join(' … ');
}

/** Also by a part: a remark in brackets, a step of Dendron's `a.b`, or of Logseq's `a___b` or `a%2Fb`. */
export function isPrivateName(name: string): boolean {
  return name.split(/[.(]|___|%2F/i).some(isPrivateLabel);
}

function hasPrivatePart(value: string): boolean {
  return value.split(/[/,;#]/).some(isPrivateLabel);
}

const isPrivateLabel = (label: string): boolean => ONLY_WORD.test(label.replace(NOTES, ''));

function meansPrivate(key: string, value: string): boolean {
  if (FLAG_KEY.test(key)) return YES.test(value);
  if (/^tags?$/i.test(key)) return value.split(/\s/).some(hasPrivatePart);
  return ACCESS_KEY.test(key) && hasPrivatePart(value);
}

/** A `#private` that is code only because a fence was left open, its paragraph is indented, or it lies between two stray backticks. */
function tagInStrayCode(text: string, prose: string): string | undefined {
  const inCode = [...text.matchAll(LONE_TAG)].filter(({ index }) => prose[index] === '\0');
  if (inCode.length === 0) return undefined;
  const fences = [...text.matchAll(FENCE)];
  const hasOpenFence = fences.length % 2 === 1 || fences.some(([, info], at) => at % 2 === 1 && info?.trim());

  let fencesAbove = 0;
  for (const { index, 0: tag } of inCode) {
    while ((fences[fencesAbove]?.index ?? Infinity) < index) fencesAbove++;
    const isInBlock = fencesAbove % 2 === 1;
    if (hasOpenFence || (!isInBlock && liesInWords(text, index))) return tag;
  }
  return undefined;
}

const SPAN_CHARS = 2000;

/** Whether the indented line or the backticks around a place hold several words, and nothing that looks like a program. */
function liesInWords(text: string, at: number): boolean {
  const [before, after] = [text.slice(Math.max(0, at - SPAN_CHARS), at), text.slice(at, at + SPAN_CHARS)];
  const line = before.slice(before.lastIndexOf('\n') + 1) + after.split('\n', 1)[0];
  const isIndented = /^(?:\t| {4})[^`]*$/.test(line);
  if (!isIndented && !(before.includes('`') && after.includes('`'))) return false;
  const span = isIndented ? line : before.slice(before.lastIndexOf('`') + 1) + after.split('`', 1)[0];
  return /\S\s+\S/.test(span) && !/[{}=]|\w\(/.test(span);
}
