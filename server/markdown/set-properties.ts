import { isDeepStrictEqual } from 'node:util';
import { isCollection, isScalar } from 'yaml';
import { AppError } from '../contract/errors.ts';
import { bodyStartOf } from './frontmatter-place.ts';
import { type Frontmatter, readFrontmatter } from './frontmatter.ts';
import { readHead } from './head.ts';
import { bomLength, insertLines, lastFilledLine, lineBefore, lineEndingOf, withLineEnding } from './lines.ts';
import { logseqProperties, setLogseqProperty } from './logseq.ts';
import type { Properties } from './property-values.ts';
import { readBody } from './prose.ts';
import { splice } from './splice.ts';
import { inlineFields, propertyKey } from './typed-properties.ts';
import { inStyleOf, pairText } from './yaml-style.ts';

const TOML_OPENER = /^\+\+\+[ \t]*[\r\n]/;
const YAML_OPENER = /^---[ \t]*[\r\n]+[\w-]+:\s/;

/** New properties would go above such a block, and turn it into text. */
function assertNoUnreadFrontmatter(text: string): void {
  const top = text.trimStart();
  const refusal = (cause: string, remedy: string): AppError =>
    new AppError('invalid_frontmatter', `The frontmatter ${cause}, so no property can be set.`, remedy);
  if (TOML_OPENER.test(top)) throw refusal('is TOML (+++)', 'Change it with a literal edit.');
  const yaml = readFrontmatter(top);
  if (!yaml?.map && !YAML_OPENER.test(top)) return;
  throw yaml
    ? refusal('has a blank line or a space before it', 'Remove that with a literal edit first.')
    : refusal('has no closing --- line', 'Add one with a literal edit first.');
}

/** `rating` sets a page's `Rating`, unless the changes name that too, as they do to respell it. */
function keyFor(name: string, properties: Properties, changes: Properties): string {
  if (Object.hasOwn(properties, name)) return name;
  const alike = Object.keys(properties).find((key) => key.toLowerCase() === name.toLowerCase());
  return alike === undefined || Object.hasOwn(changes, alike) ? name : alike;
}

/**
 * Queries read a Dataview field as a property of the page, so it would contradict a new property, or outlast a
 * removed one. In Logseq it is a block's property, and the page may have its own of that name.
 */
function assertNoInlineField(text: string, changes: Properties, logseq: boolean): void {
  if (!text.includes('::')) return;
  const { bodyStart, properties } = readHead(text);
  const headEnd = logseqProperties(text, bodyStart).at(-1)?.next ?? bodyStart;
  const fields = inlineFields(text.slice(headEnd), readBody(text, bodyStart).uncommented.slice(headEnd));
  const inline = new Set(fields.map(([name]) => propertyKey(name.trim())));
  const atTop = new Set(Object.keys(properties).map(propertyKey));
  for (const [name, value] of Object.entries(changes)) {
    if (!inline.has(propertyKey(name))) continue;
    const isAtTop = atTop.has(propertyKey(name));
    const isAllowed = value === null ? logseq && isAtTop : logseq || isAtTop;
    if (isAllowed) continue;
    const message = `"${name}" is an inline field (${name}:: …) in the page's text.`;
    throw new AppError('invalid_params', message, 'Change or remove it with a literal edit.');
  }
}

/** Null removes a property. `logseq` picks `key:: value` lines for a page that has no properties yet. */
export function setProperties(
  text: string,
  changes: Properties,
  { logseq = false, refusesInlineFields = false } = {},
): string {
  if (refusesInlineFields) assertNoInlineField(text, changes, logseq);
  return Object.entries(changes).reduce((edited, [name, value]) => {
    const frontmatter = readFrontmatter(edited);
    if (!frontmatter) assertNoUnreadFrontmatter(edited);
    const key = keyFor(name, frontmatter?.properties ?? {}, changes);
    const lines = logseqProperties(edited, bodyStartOf(edited));
    const inLogseqSyntax = frontmatter
      ? lines.some((line) => line.key === key) && !Object.hasOwn(frontmatter.properties, key)
      : logseq || lines.length > 0;
    if (inLogseqSyntax) return setLogseqProperty(edited, key, value);
    if (frontmatter) return setYamlProperty(edited, frontmatter, key, value);
    if (value === null) return edited;
    return insertLines(edited, bomLength(edited), `---\n${pairText(key, value)}\n---`);
  }, text);
}

function setYamlProperty(text: string, frontmatter: Frontmatter, key: string, value: unknown): string {
  const { fault, properties } = frontmatter;
  if (fault) {
    const message = `The frontmatter is not valid YAML at line ${fault.line}: ${fault.reason}.`;
    throw new AppError('invalid_frontmatter', message, 'Correct that line with a literal edit first.');
  }
  const expected = { ...properties, [key]: value };
  if (value === null) delete expected[key];
  if (isDeepStrictEqual(expected, properties)) return text;

  const edited = splicePair(text, frontmatter, key, value);
  const result = readFrontmatter(edited);
  if (result?.fault === null && isDeepStrictEqual(result.properties, expected)) return edited;
  const message = `"${key}" cannot be set without rewriting other parts of the frontmatter.`;
  throw new AppError('invalid_frontmatter', message, 'Change it with a literal edit.');
}

function splicePair(
  text: string,
  { start, end, map, properties }: Frontmatter,
  key: string,
  value: unknown,
): string {
  const margin = map ? map.range[0] + start - lineBefore(text, start + map.range[0] + 1).start : 0;
  const indented = (yaml: string): string => yaml.replaceAll(/\n(?!\n)/g, `\n${' '.repeat(margin)}`);
  const pair = map?.items.find((item) => isScalar(item.key) && String(item.key.value) === key);
  if (!pair) return insertLines(text, end, ' '.repeat(margin) + indented(pairText(key, value)));

  const keyStart = start + pair.key.range[0];
  const valueEnd = text.slice(0, start + (pair.value ?? pair.key).range[1]).trimEnd().length;
  const lastLine = lastFilledLine(text, valueEnd);
  if (value === null) return splice(text, [{ start: keyStart - margin, end: lastLine.next, insert: '' }]);

  const colon = text.indexOf(':', start + pair.key.range[1]) + 1;
  const old = text.slice(colon, valueEnd);
  const isBlock = isCollection(pair.value) && !pair.value.flow;
  const node = inStyleOf(text.slice(start, end), pair.value, properties[key], value);
  // A comment after the old value stays where it is, so only the one in `| # why` is written again.
  if (!isScalar(pair.value) || !pair.value.type?.startsWith('BLOCK')) node.comment = null;
  const written = pairText('key', node, isBlock ? indentIn(old, margin) : undefined).slice('key:'.length);
  const gap = /^[ \t]+(?=\S)/.exec(old)?.[0] ?? ' ';
  const opening = /^[ \t]+#/.test(old) ? /^\s+(?=#)|^ / : /^ /;
  // Where a value becomes a list, its comment stays beside the key.
  const comment = !isBlock && written.startsWith('\n') ? text.slice(valueEnd, lastLine.end).trimEnd() : '';
  const insert = comment + withLineEnding(indented(written.replace(opening, gap)), lineEndingOf(text));
  return splice(text, [{ start: colon, end: isBlock ? lastLine.end : valueEnd + comment.length, insert }]);
}

/** How far the entries of a list or a map stand in from its key. */
function indentIn(block: string, margin: number): number {
  return (/[\r\n]( *)[^\s#]/.exec(block)?.[1]?.length ?? 0) - margin;
}
