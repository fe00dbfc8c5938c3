import { foldPath } from '../../access/fence.ts';
import { MONTHS } from '../../markdown/page-date.ts';
import type { Fact, ParsedPage } from '../../markdown/parsed-page.ts';
import { namesOf } from '../../markdown/property-values.ts';
import { simplifiedSlug } from '../../markdown/simplified-slug.ts';
import { propertyKey } from '../../markdown/typed-properties.ts';
import { revisionOf } from '../revision.ts';
import { analyze, type Analyzed } from '../search/analyze.ts';
import { slugOf } from '../formats/slug.ts';
import { type Document, plainDocument } from '../formats/format.ts';
import { followsItsPages, isPage } from '../formats/table.ts';
import { foldersAbove, foldName, nameOf } from '../paths.ts';
import { openingOf, sketchOf } from './sketch.ts';
import { isPrivateName, nearMissIn, type Signs } from '../../markdown/near-misses.ts';
import { namedAttachments, withPathsMeant } from './named-attachments.ts';
import { tasksJsonOf } from './stored-tasks.ts';
import { signatureOf } from './text-signatures.ts';
import { filterTermsOf, linkTerms, runTerm } from './terms.ts';

/** What a read needs beyond the file's own text and its row. */
export type Details = Pick<ParsedPage, 'aliases' | 'properties' | 'headings' | 'facts' | 'timeline'> & {
  revision: string;
};

/** A link in a private row or an unreadable page has no `start`, since it is nowhere in the visible text. */
export type StoredLink = [target: string, start: number | null, type: string, embed: boolean];

export function unseenLinks(path: string, targets: string[]): StoredLink[] {
  return withPathsMeant(path, targets).map((target) => [target, null, 'mentions', false]);
}

/** The type of a link that is only an attachment's name. It has no `start`, though it is in the visible text. */
const NAMED = 'named attachment';

export const isUnseen = ([, start, type]: StoredLink): boolean => start === null && type !== NAMED;

/** What the catalog keeps of a file. The JSON is made here, since this runs in parallel and the catalog does not. */
export interface Content {
  /** An `attachment` is an image, or a file such as a PDF whose text cannot be had. */
  state: 'page' | 'private' | 'quarantined' | 'attachment';
  /** What it says, its name, or the folder that it lies in, that looks like a private mark. A folder ends in a slash. */
  nearMiss: string | null;
  title: string;
  type: string;
  date: string | null;
  simpleSlug: string;
  typesJson: string;
  tagsJson: string;
  propertyKeysJson: string;
  /** Each value's JSON, by its `propertyKey`. */
  propertiesJson: string;
  namesJson: string;
  linksJson: string;
  attachmentLinks: StoredLink[];
  sketchJson: string;
  opening: number | null;
  bodyStart: number;
  detailsJson: string | null;
  /** The visible text, only where it is not the file's own. */
  text: string | null;
  terms: string;
  facts: Fact[];
  tasksJson: string | null;
  signature: Uint8Array | null;
  analyzed: Analyzed | null;
}

const ORDINALS = ['th', 'st', 'nd', 'rd'];

/** Logseq links to `journals/2026_03_01.md` as `[[Mar 1st, 2026]]`. */
function journalNames(slug: string): string[] {
  const [, year, month, digits] = /(?:^|\/)journals\/(\d{4})_(\d\d)_(\d\d)$/.exec(slug) ?? [];
  if (!year) return [];
  const day = Number(digits);
  const ordinal = (day < 11 || day > 13 ? ORDINALS[day % 10] : undefined) ?? 'th';
  return [
    `${MONTHS[Number(month) - 1]?.slice(0, 3)} ${day}${ordinal}, ${year}`,
    `${year}-${month}-${digits}`,
  ];
}

/** So many of a sketch's hashes can be looked up, which finds the files that may be copies of a text. */
const RUN_TERMS = 4;

/** A release names all of them, so one more withholds the page again. */
export function nearMissOf(path: string, page: Signs & Pick<Document, 'nearMiss'>): string | null {
  const folder = foldersAbove(path).find((each) => isPrivateName(nameOf(each)));
  const name = isPage(path) && isPrivateName(nameOf(path)) && nameOf(path);
  const all = [folder && `${folder}/`, name, page.nearMiss ?? nearMissIn(page)].filter(Boolean);
  return all.length === 0 ? null : all.join(' … ');
}

function contentIn(state: Content['state'], path: string, page: Document): Content {
  const slug = slugOf(path);
  const { text, bodyStart, title, type, date, aliases, tags, properties, headings, facts, timeline } = page;
  const simpleSlug = simplifiedSlug(slug) || (typeof properties.slug === 'string' ? properties.slug : '');
  const names = [nameOf(slug), nameOf(simpleSlug), title, ...aliases, ...journalNames(slug)].filter(Boolean);
  const nearMiss = state === 'private' ? null : nearMissOf(path, page);
  const sketch = sketchOf(text);
  const links = [
    ...page.links.map((link): StoredLink => [link.target, link.start, link.type, link.embed]),
    // A block's `((uuid))` is one more name of its page, so a reference to it resolves like any link.
    ...page.blockRefs.map(({ name, start }): StoredLink => [name, start, 'mentions', false]),
    ...unseenLinks(path, page.hiddenTargets),
    ...namedAttachments(slug, page).map((target): StoredLink => [target, null, NAMED, false]),
  ];
  const terms = [
    ...filterTermsOf(page),
    ...linkTerms(path, links),
    ...sketch.slice(0, RUN_TERMS).map(runTerm),
  ];
  const readable = state === 'page' || state === 'quarantined';
  const typed = readable ? Object.entries(page.typedProperties) : [];
  const details: Details = {
    aliases,
    properties,
    headings,
    facts,
    timeline,
    revision: revisionOf(text),
  };
  return {
    state,
    nearMiss,
    title,
    type,
    date,
    simpleSlug,
    typesJson: JSON.stringify([...new Set([type, ...namesOf(properties, 'type')])]),
    tagsJson: JSON.stringify(tags),
    namesJson: JSON.stringify([
      ...new Set([...[...names, ...page.blockNames].map(foldPath), ...names.map(foldName)]),
    ]),
    propertyKeysJson: JSON.stringify(typed.map(([name]) => name)),
    propertiesJson: JSON.stringify(
      Object.fromEntries(typed.map(([name, value]) => [propertyKey(name), JSON.stringify(value)])),
    ),
    linksJson: JSON.stringify(links),
    attachmentLinks: links.filter(([target]) => followsItsPages(target)),
    sketchJson: JSON.stringify(sketch),
    opening: openingOf(text),
    bodyStart,
    detailsJson: readable ? JSON.stringify(details) : null,
    text: readable && !page.isVerbatim ? text : null,
    terms: terms.join(' '),
    facts: readable ? facts : [],
    tasksJson: readable ? tasksJsonOf(page.tasks) : null,
    signature: readable ? signatureOf(text) : null,
    analyzed: readable ? analyze({ text, bodyStart, title, aliases, tags, headings, slug }) : null,
  };
}

export function stateOf(page: Pick<Document, 'private' | 'quarantine'>): Content['state'] {
  if (page.private) return 'private';
  return page.quarantine ? 'quarantined' : 'page';
}

export function contentOf(path: string, document: Document): Content {
  return contentIn(stateOf(document), path, document);
}

/** Of an attachment that has only its name. */
export function namedContent(path: string): Content {
  return contentIn('attachment', path, plainDocument(path, 'attachment', ''));
}
