import type { PageKey } from '../../contract/calls/activity.ts';
import { isBlockRef } from '../../markdown/block-refs.ts';
import { namedPage } from '../../markdown/named-page.ts';
import { foldPath } from '../../access/fence.ts';
import type { Catalog, FileRow } from '../catalog/catalog.ts';
import type { StoredLink } from '../catalog/content.ts';
import { backlinkLeads, resolveLink } from '../catalog/link-graph.ts';
import type { Slice } from '../catalog/page-filter.ts';
import { backlinkTerms } from '../catalog/terms.ts';
import { pathsOf } from '../formats/slug.ts';
import { CARD } from '../formats/format.ts';
import { isUnsharedKind } from '../formats/table.ts';
import type { PageSummary } from '../gate/shown.ts';
import type { Sight } from '../gate/sight.ts';
import { folderOf } from '../paths.ts';
import { takingTurns } from '../sync/walk.ts';
import { sourcesIn } from './filter.ts';
import type { IndexParts } from './parts.ts';

export interface LinkRow {
  from: PageSummary;
  to: Pick<PageSummary, 'source' | 'slug' | 'title'>;
  type: string;
  context: string;
}

/** One row for each pair of pages and type of link. */
export interface Links {
  rows: LinkRow[];
  total: number;
  /** False when the count stopped before the last page. */
  isTotalExact: boolean;
}

/** Without `to`, it leads to a name that has no file. */
interface Found {
  from: FileRow;
  to: FileRow | undefined;
  link: StoredLink;
}

const CONTEXT_CHARS = 100;
/** Past the rows that were asked for. */
const MOST_COUNTED = 10_000;
const MOST_UNRESOLVED = 2000;
const PAGES_AT_ONCE = 100;

const NO_LINKS: Links = { rows: [], total: 0, isTotalExact: true };

/** The link's line, as far as it is near. */
function contextAt(text: string, start: number): string {
  const before = text.slice(Math.max(0, start - CONTEXT_CHARS), start);
  const [after = ''] = text.slice(start, start + CONTEXT_CHARS).split('\n', 1);
  return (before.slice(before.lastIndexOf('\n') + 1) + after).trim().toWellFormed();
}

export function pageAt(catalog: Catalog, sight: Sight, { source, slug }: PageKey): FileRow | undefined {
  return pathsOf(slug)
    .flatMap((path) => catalog.at(source, path) ?? [])
    .find(sight.shows);
}

async function rowsOf(sight: Sight, found: Found[]): Promise<LinkRow[]> {
  await sight.confirm([...new Set(found.flatMap(({ to }) => to ?? []))]);
  const texts = await sight.read([...new Set(found.map(({ from }) => from))], { willQuote: true });
  const textById = new Map(texts.map(({ file, text }) => [file.id, text]));
  return found.map(({ from, to, link: [target, start, type] }) => {
    const context = contextAt(textById.get(from.id) ?? '', start ?? 0);
    sight.quote(from, context);
    return {
      from: sight.summary(from),
      to: to ? sight.summary(to) : { source: from.source, slug: target, title: target },
      type,
      context,
    };
  });
}

/** A canvas's card may name a hidden file, and GBrain's `company: Acme` need not name any. Neither is a broken link. */
function isWrittenAsLink(text: string, [, start, type]: StoredLink): boolean {
  if (start === null || type === CARD) return false;
  return type === 'mentions' || /[[(]/.test(text.slice(Math.max(0, start - 2), start));
}

/** The pages that a page links to, and the names that lead nowhere. To a caller, a hidden page is nowhere. */
export async function links(
  { catalog, sources }: IndexParts,
  sight: Sight,
  key: PageKey,
  { offset, limit }: Slice,
): Promise<Links & { unresolved: string[]; unresolvedCount: number }> {
  const from = pageAt(catalog, sight, key);
  // Junk says nothing of what it links to, and its text is not to be quoted.
  const [own] = from && !sight.isQuarantined(from) ? await sight.read([from], { willQuote: true }) : [];
  if (!own) return { ...NO_LINKS, unresolved: [], unresolvedCount: 0 };

  const turn = takingTurns();
  const resolved = new Map<string, FileRow | undefined>();
  const distinct = new Map<string, Found>();
  const unresolved = new Set<string>();
  const formats = sources.get(key.source)?.formats ?? [];
  for (const link of catalog.linksOf(own.file.id)) {
    const [target, start, type] = link;
    if (start === null) continue;
    await turn();
    if (!resolved.has(target)) resolved.set(target, resolveLink(catalog, sight.shows, own.file, target));
    const to = resolved.get(target);
    if (!to && isWrittenAsLink(own.text, link) && !isUnsharedKind(target, formats)) unresolved.add(target);
    if (!to || to.id === own.file.id || to.state === 'attachment' || distinct.has(`${to.id} ${type}`))
      continue;
    distinct.set(`${to.id} ${type}`, { from: own.file, to, link });
  }
  const [firstUnresolved = ''] = unresolved;
  sight.quote(own.file, firstUnresolved);
  return {
    rows: await rowsOf(sight, [...distinct.values()].slice(offset, offset + limit)),
    total: distinct.size,
    isTotalExact: true,
    unresolved: [...unresolved].slice(0, MOST_UNRESOLVED),
    unresolvedCount: unresolved.size,
  };
}

interface Sought {
  /** Undefined for a name that has no file. */
  to: FileRow | undefined;
  /** The pages that may link there. */
  ids: number[];
  mayLeadThere: (link: StoredLink, from: FileRow) => boolean;
}

/** In the order of the linking pages' slugs. */
async function linksIn(
  { catalog, orders }: IndexParts,
  sight: Sight,
  { to, ids, mayLeadThere }: Sought,
  { offset, limit }: Slice,
  mostCounted = MOST_COUNTED,
): Promise<Links> {
  const inSight = sight.mask('search');
  const mask = new Uint8Array(inSight.length);
  const candidates = ids.filter((id) => inSight[id] && id !== to?.id);
  for (const id of candidates) mask[id] = 1;
  const ordered = orders.slice('slug', mask, { offset: 0, limit: candidates.length });

  // A link leads to the same file from every page of a folder.
  const answers = new Map<string, boolean>();
  function leadsThere(link: StoredLink, from: FileRow): boolean {
    const [target, start] = link;
    if (start === null || !mayLeadThere(link, from)) return false;
    const key = `${from.source}/${folderOf(from.path)}\0${target}`;
    if (!answers.has(key)) answers.set(key, resolveLink(catalog, sight.shows, from, target)?.id === to?.id);
    return answers.get(key) === true;
  }

  const turn = takingTurns();
  const found: Found[] = [];
  let opened = 0;
  for (; opened < ordered.length && found.length < offset + limit + mostCounted; opened += PAGES_AT_ONCE) {
    for (const from of catalog.byIds(ordered.slice(opened, opened + PAGES_AT_ONCE)).filter(sight.shows)) {
      await turn();
      const types = new Set<string>();
      for (const link of catalog.linksOf(from.id)) {
        if (types.has(link[2]) || !leadsThere(link, from)) continue;
        types.add(link[2]);
        found.push({ from, to, link });
      }
    }
  }
  const rows = await rowsOf(sight, found.slice(offset, offset + limit));
  return { rows, total: found.length, isTotalExact: opened >= ordered.length };
}

/** With a `((uuid))` as the anchor, only the references to that block. */
export async function backlinks(
  parts: IndexParts,
  sight: Sight,
  key: PageKey,
  slice: Slice,
  { anchor = '', mostCounted }: { anchor?: string | undefined; mostCounted?: number } = {},
): Promise<Links> {
  const to = pageAt(parts.catalog, sight, key);
  if (!to) return NO_LINKS;
  await sight.confirm([to]);
  sight.record(to, 'name');
  const leads = isBlockRef(anchor) ? leadsToName(parts, anchor) : backlinkLeads(parts.catalog, to);
  return linksIn(parts, sight, { to, ...leads }, slice, mostCounted);
}

function leadsToName({ catalog }: IndexParts, name: string): Omit<Sought, 'to'> {
  return {
    ids: catalog.idsMatching(backlinkTerms([], [name]).join(' OR ')),
    mayLeadThere: ([target, , type]) => type !== CARD && foldPath(target) === foldPath(name),
  };
}

/** People link to a page before they write it, and in Logseq many never get a file. */
export function linksToName(
  parts: IndexParts,
  sight: Sight,
  given: string,
  source: string | undefined,
  slice: Slice,
): Promise<Links> {
  const sources = sourcesIn(parts, sight, source);
  const { ids, mayLeadThere } = leadsToName(parts, namedPage(given).target.replace(/^#/, ''));
  const isInSources = (from: FileRow): boolean => sources.some(({ id }) => id === from.source);
  return linksIn(
    parts,
    sight,
    { to: undefined, ids, mayLeadThere: (link, from) => isInSources(from) && mayLeadThere(link, from) },
    slice,
  );
}
