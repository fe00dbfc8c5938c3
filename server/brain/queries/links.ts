import type { PageKey } from '../../contract/calls/activity.ts';
import { type Catalog, type FileRow } from '../catalog/catalog.ts';
import { pathsOf } from '../formats/file-kind.ts';
import { type Edge, isInVisibleText, linksFrom, linksTo } from '../catalog/link-graph.ts';
import type { Slice } from '../catalog/page-filter.ts';
import type { IndexParts } from './parts.ts';
import type { Sight } from '../gate/sight.ts';

import type { PageSummary } from '../gate/shown.ts';

export interface LinkRow {
  from: PageSummary;
  to: PageSummary;
  type: string;
  context: string;
}

const CONTEXT_CHARS = 100;

/** The link's line, as far as it is near. */
function contextAt(text: string, start: number): string {
  const before = text.slice(Math.max(0, start - CONTEXT_CHARS), start);
  const [after = ''] = text.slice(start, start + CONTEXT_CHARS).split('\n', 1);
  return (before.slice(before.lastIndexOf('\n') + 1) + after).trim().toWellFormed();
}

/** One edge for each pair of pages and type of link. */
function firstDistinct(edges: Iterable<Edge>, count: number): Edge[] {
  const distinct = new Map<string, Edge>();
  for (const edge of edges) {
    if (distinct.size >= count) break;
    const { from, to, link } = edge;
    const key = `${from.id} ${to.id} ${link[2]}`;
    const isBetweenPages = from.id !== to.id && to.state !== 'attachment';
    if (isBetweenPages && isInVisibleText(edge) && !distinct.has(key)) distinct.set(key, edge);
  }
  return [...distinct.values()];
}

export function pageAt(catalog: Catalog, sight: Sight, { source, slug }: PageKey): FileRow | undefined {
  return pathsOf(slug)
    .flatMap((path) => catalog.at(source, path) ?? [])
    .find(sight.shows);
}

export async function links(
  { catalog }: IndexParts,
  sight: Sight,
  key: PageKey,
  direction: 'out' | 'in',
  { offset, limit }: Slice,
): Promise<LinkRow[]> {
  const page = pageAt(catalog, sight, key);
  if (!page) return [];
  // Junk says nothing of what it links to, and its text is not to be quoted.
  const mask = sight.mask('search');
  const among = (ids: number[]): number[] => ids.filter((id) => mask[id]);
  const found =
    direction === 'in'
      ? linksTo(catalog, sight.shows, page, among)
      : linksFrom(catalog, sight.shows, page, () => mask[page.id] === 1);
  const edges = firstDistinct(found, offset + limit).slice(offset);

  await sight.confirm([page, ...edges.map(({ to }) => to)]);
  const linking = new Map(edges.map(({ from }): [number, FileRow] => [from.id, from]));
  const texts = await sight.read([...linking.values()]);
  const textById = new Map(texts.map(({ file, text }) => [file.id, text]));
  return edges.map(({ from, to, link: [, start, type] }) => ({
    from: sight.summary(from),
    to: sight.summary(to),
    type,
    context: contextAt(textById.get(from.id) ?? '', start ?? 0),
  }));
}
