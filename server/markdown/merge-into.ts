import { appendText, type EditOptions } from './append.ts';
import { bodyStartOf } from './frontmatter-place.ts';
import { readFrontmatter } from './frontmatter.ts';
import { readHead } from './head.ts';
import { asBlock, lineBefore } from './lines.ts';
import { logseqProperties } from './logseq.ts';
import type { Heading } from './parsed-page.ts';
import { readBody } from './prose.ts';
import { namesOf } from './property-values.ts';
import { isNameOf } from './sections.ts';
import { setProperties } from './set-properties.ts';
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
  return setProperties(page, Object.fromEntries(changes), { logseq });
}

/** Puts content into a filled template: its properties, each section under the same heading, the rest at the end. */
export function mergeInto(page: string, content: string, { bullet = false }: EditOptions): string {
  if (page.trim() === '') return content;
  const known = headingsOf(page);
  const isKnownOnce = (name: string): boolean => known.filter((each) => isNameOf(each, name)).length === 1;
  const shared = headingsOf(content).filter(({ text }) => isKnownOnce(text));
  const bodyStart = logseqProperties(content, bodyStartOf(content)).at(-1)?.next ?? bodyStartOf(content);
  const sections = shared.map(({ text: heading, end }, at) => ({
    heading,
    text: content.slice(lineBefore(content, end).next, shared[at + 1]?.start),
  }));
  return [...sections, { heading: undefined, text: content.slice(bodyStart, shared[0]?.start) }]
    .filter(({ text }) => asBlock(text) !== '')
    .reduce(
      (merged, { heading, text }) => appendText(merged, text, { heading, bullet }),
      withPropertiesOf(page, content, bullet),
    );
}
