import { isScalar } from 'yaml';
import { appendText, type EditOptions } from './append.ts';
import { bodyStartOf } from './frontmatter-place.ts';
import { readFrontmatter } from './frontmatter.ts';
import { readHead } from './head.ts';
import { asBlock, lineBefore, lineEndingOf } from './lines.ts';
import { logseqProperties } from './logseq.ts';
import type { Heading } from './parsed-page.ts';
import { readBody } from './prose.ts';
import { namesOf } from './property-values.ts';
import { isNameOf } from './sections.ts';
import { setProperties } from './set-properties.ts';
import { splice } from './splice.ts';
import { AppError } from '../contract/errors.ts';

const headingsOf = (text: string): Heading[] => readBody(text, bodyStartOf(text)).headings;

/** Adds text under a heading, and first the heading, if the page has none of that name. */
export function appendUnder(
  text: string,
  heading: string | undefined,
  addition: string,
  options: EditOptions,
): string {
  if (!heading) return appendText(text, addition, options);
  try {
    return appendText(text, addition, { ...options, heading });
  } catch (error) {
    if (!(error instanceof AppError) || error.code !== 'heading_not_found') throw error;
    const name = heading.trim().replace(/^.* > /, '');
    const line = /^#{1,6} /.test(name) ? name : `## ${name}`;
    return appendText(appendText(text, line, options), addition, { ...options, heading: line });
  }
}

/** Written from its value, the content's `version: 1.10` would be `1.1` in the page. */
function withNumbersSpelled(page: string, content: string): string {
  const given = readFrontmatter(content)?.map;
  const { map, start = 0 } = readFrontmatter(page) ?? {};
  const numbers = (map?.items ?? []).flatMap(({ key, value }) => {
    const own = given?.get(key, true);
    if (!isScalar(own) || !isScalar(value) || typeof own.value !== 'number' || own.value !== value.value)
      return [];
    return [{ start: start + value.range[0], end: start + value.range[1], insert: own.source ?? '' }];
  });
  return splice(page, numbers);
}

/** Its lists, such as the tags, gain items and lose none. */
function withPropertiesOf(page: string, content: string, logseq: boolean): string {
  const { fault } = readFrontmatter(content) ?? {};
  if (fault) {
    const message = `The content's frontmatter is not valid YAML at line ${fault.line}: ${fault.reason}.`;
    throw new AppError('invalid_frontmatter', message, 'Correct that line.');
  }
  const old = readHead(page).properties;
  const changes = Object.entries(readHead(content).properties).flatMap(([key, value]) => {
    const had = key === 'tags' && typeof old[key] === 'string' ? namesOf(old, key) : old[key];
    if (value === null) return [];
    return [[key, Array.isArray(had) ? [...new Set([...had, ...[value].flat()])] : value]];
  });
  return withNumbersSpelled(setProperties(page, Object.fromEntries(changes), { logseq }), content);
}

/** The heading of the first level that opens a text, if one does. */
function titleOf(text: string, [first] = headingsOf(text)): Heading | undefined {
  return first?.level === 1 && text.slice(bodyStartOf(text), first.start).trim() === '' ? first : undefined;
}

const afterProperties = (text: string): number =>
  logseqProperties(text, bodyStartOf(text)).at(-1)?.next ?? bodyStartOf(text);

/** Puts a title on top of a page, unless the page's own has the same words. */
function withTitle(page: string, title: string): string {
  const own = titleOf(page)?.text ?? '';
  if (` ${own} `.includes(` ${title} `)) return page;
  const start = afterProperties(page);
  if (start === page.length) return appendText(page, `# ${title}`, {});
  return splice(page, [{ start, end: start, insert: `# ${title}${lineEndingOf(page).repeat(2)}` }]);
}

/** Puts content into a filled template: its properties, each section under the same heading, the rest at the end. */
export function mergeInto(template: string, content: string, { bullet = false }: EditOptions): string {
  if (template.trim() === '') return content;
  const known = headingsOf(template);
  const isKnownOnce = (name: string): boolean => known.filter((each) => isNameOf(each, name)).length === 1;
  const headings = headingsOf(content);
  const shared = headings.filter(({ text }) => isKnownOnce(text));
  const opening = bullet ? undefined : titleOf(content, headings);
  const title = opening && !isKnownOnce(opening.text) ? opening : undefined;
  const bodyStart = title ? lineBefore(content, title.end).next : afterProperties(content);
  const sections = shared.map(({ text: heading, end }, at) => ({
    heading,
    text: content.slice(lineBefore(content, end).next, shared[at + 1]?.start),
  }));
  const merged = [...sections, { heading: undefined, text: content.slice(bodyStart, shared[0]?.start) }]
    .filter(({ text }) => asBlock(text) !== '')
    .reduce(
      (page, { heading, text }) => appendText(page, text, { heading, bullet }),
      withPropertiesOf(template, content, bullet),
    );
  return title ? withTitle(merged, title.text) : merged;
}
