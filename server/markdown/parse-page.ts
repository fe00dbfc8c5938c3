import { blockNamesIn, blockRefsIn } from './block-refs.ts';
import { factsOf } from './facts.ts';
import { readHead } from './head.ts';
import { unmaskedText, withFileLines } from './hidden-spans.ts';
import { scanInline } from './inline.ts';
import { tagLinks } from './logseq-tags.ts';
import { pageNameOf } from './logseq.ts';
import { pageDate } from './page-date.ts';
import { pageType } from './page-type.ts';
import type { Heading, ParsedPage } from './parsed-page.ts';
import { isDrawing } from './plugin-data.ts';
import { isPrivate } from './privacy.ts';
import { namesOf, valuesOf } from './property-values.ts';
import { readBody } from './prose.ts';
import { quarantineReason } from './quarantine.ts';
import { type IsReleased, maskSecrets } from './secrets/mask.ts';
import { tasksOf } from './tasks.ts';
import { timelineEntries } from './timeline.ts';
import { typedProperties } from './typed-properties.ts';

const MAX_TITLE_CHARS = 300;

export interface Dialect {
  /** In a Logseq graph, a tag is also a link. */
  logseq?: boolean;
  /** Without this, every secret is masked. */
  isReleased?: IsReleased | undefined;
}

/** Reads any text as a page and never throws. `path` is from the source's folder, with forward slashes. */
export function parsePage(fileText: string, path: string, dialect?: Dialect): ParsedPage {
  const { text, secrets } = maskSecrets(unmaskedText(fileText), dialect?.isReleased);
  const page = { ...parseText(text, path, dialect), secrets: withFileLines(fileText, secrets) };
  if (text !== fileText) page.private ||= marksOf(fileText).private;
  return page;
}

/** The part of a page that says whether it is private and what it links to. It takes half the time of all of it. */
export type Marks = Pick<
  ParsedPage,
  'text' | 'bodyStart' | 'private' | 'problem' | 'properties' | 'tags' | 'links'
>;

export function marksOf(text: string, { logseq }: Dialect = {}): Marks {
  const { bodyStart, properties, links, problem } = readHead(text);
  const { prose } = readBody(text, bodyStart);
  const inline = scanInline(prose);
  const tags = withoutRepeats(namesOf(properties, 'tags', 'tag').concat(inline.tags));
  return {
    text,
    bodyStart,
    private: isPrivate({ text, prose, properties, tags }),
    problem,
    properties,
    tags,
    links: links.concat(inline.links, logseq ? tagLinks(prose) : []),
  };
}

/** Reads the text as it is, hiding nothing. */
export function parseText(text: string, path: string, dialect?: Dialect): ParsedPage {
  const marks = marksOf(text, dialect);
  const { bodyStart, properties } = marks;
  const { headings, prose, uncommented } = readBody(text, bodyStart);
  const title =
    valuesOf(properties, 'title')[0] ??
    titleHeading(text, headings) ??
    pageNameOf(path).replace(/\.excalidraw$/, '');

  return {
    text,
    bodyStart,
    private: marks.private,
    quarantine: quarantineReason(text.slice(bodyStart), properties),
    problem: marks.problem,
    title: title.slice(0, MAX_TITLE_CHARS),
    type: pageType(properties, path),
    aliases: withoutRepeats(namesOf(properties, 'aliases', 'alias')),
    tags: marks.tags,
    date: pageDate(properties, path),
    properties,
    typedProperties: typedProperties(text, bodyStart, properties, uncommented),
    headings,
    links: marks.links,
    facts: factsOf(text),
    timeline: timelineEntries(text, uncommented).map(({ start: _start, end: _end, ...entry }) => entry),
    tasks: tasksOf(text, { uncommented, headings }),
    blockNames: blockNamesIn(prose),
    blockRefs: blockRefsIn(prose),
    secrets: [],
  };
}

/** Only the first heading can name the page, and not if it is in a list item, as one of Logseq's blocks. */
function titleHeading(text: string, [first]: Heading[]): string | undefined {
  if (first?.level !== 1 || /^\s*[-+*]\s/.test(text.slice(first.start, first.end))) return undefined;
  return isDrawing(text) ? undefined : first.text || undefined;
}

/** Keeps the first spelling of names that differ only in letter case. */
function withoutRepeats(names: string[]): string[] {
  const first = new Map<string, string>();
  for (const name of names) if (!first.has(name.toLowerCase())) first.set(name.toLowerCase(), name);
  return [...first.values()];
}
