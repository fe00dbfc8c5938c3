import { foldPath } from '../../../access/fence.ts';
import { isBlockRef } from '../../../markdown/block-refs.ts';
import { isBase } from '../../../markdown/embedded-bases.ts';
import { linkAsWritten } from '../../../markdown/link-as-written.ts';
import type { StoredLink } from '../../catalog/content.ts';
import type { Place } from '../../catalog/config.ts';
import type { Facet } from '../../catalog/facets.ts';
import { FILE_FACETS } from '../../catalog/file-facets.ts';
import { isInVisibleText, linksTo, resolveLink } from '../../catalog/link-graph.ts';
import type { Resolution } from '../../catalog/resolutions.ts';
import type { Vault } from '../../expressions/run.ts';
import type { Link } from '../../expressions/values.ts';
import { CARD } from '../../formats/format.ts';
import { isUnsharedKind } from '../../formats/table.ts';
import { textOf } from '../../gate/page-text.ts';
import type { Sight } from '../../gate/sight.ts';
import { takingTurns } from '../../sync/walk.ts';
import type { IndexParts } from '../parts.ts';

interface KeptLink {
  target: string;
  start: number;
  /** The property that holds it, else `mentions`. */
  type: string;
  isEmbed: boolean;
  resolution: Resolution | undefined;
}

/** The links in a page's visible text. Obsidian lists embeds last, and takes nothing in a base for a link. */
const LINKS: Facet<StoredLink[], KeptLink[]> = {
  name: 'links',
  table: 'contents',
  select: "json(iif((SELECT folded GLOB '*.BASE' FROM files WHERE files.id = contents.id), '[]', links))",
  parse: (links) =>
    links
      .flatMap(([target, start, type, isEmbed]) =>
        start === null ? [] : { target, start, type, isEmbed, resolution: undefined },
      )
      .sort((a, b) => Number(a.isEmbed) - Number(b.isEmbed)),
};

const LINKS_AT_ONCE = 200;

export interface PageLinks extends Pick<
  Vault,
  'links' | 'embeds' | 'isBroken' | 'backlinks' | 'isBacklink' | 'resolve'
> {
  /** Follows every link in sight once, which is far quicker than finding the backlinks of each page in turn. */
  findAllBacklinks(): Promise<void>;
}

/** The links between the files in sight. A link resolves as if there were no others. */
export function pageLinks(parts: IndexParts, sight: Sight, property: Vault['property']): PageLinks {
  const { catalog, facets, orders, resolutions } = parts;
  const listed = sight.mask('list');
  const searchable = sight.mask('search');
  const storedLinks = facets.column(LINKS);
  // What a quarantined page links to is not given.
  const linksIn = (id: number): KeptLink[] => (searchable[id] ? (storedLinks(id) ?? []) : []);
  const [sourceOf, pathOf] = [facets.column(FILE_FACETS.source), facets.column(FILE_FACETS.path)];
  const placeOf = (id: number): Place => ({ source: sourceOf(id) ?? '', path: pathOf(id) ?? '' });
  const shownAttachments = new Map<number, boolean>();
  const amongShown = new Map<Resolution, number | null>();
  const asked = new Map<string, { source: string | undefined; resolution: Resolution }>();
  const backlinks = new Map<number, number[]>();
  const backlinkSets = new Map<number, Set<number>>();
  let hasAllBacklinks = false;
  resolutions.catchUp();

  function shows(id: number): boolean {
    if (listed[id]) return true;
    if (!shownAttachments.has(id)) shownAttachments.set(id, catalog.byIds([id]).some(sight.shows));
    return shownAttachments.get(id) === true;
  }

  function leadsTo(resolution: Resolution, from: number, target: string): number | null {
    if (resolution.candidates.every(shows)) return resolution.to;
    if (!amongShown.has(resolution))
      amongShown.set(
        resolution,
        resolveLink(catalog, ({ id }) => shows(id), placeOf(from), target)?.id ?? null,
      );
    return amongShown.get(resolution) ?? null;
  }

  function follow(link: KeptLink, from: number): number | null {
    if (link.resolution?.isOutdated !== false) link.resolution = resolutions.of(placeOf(from), link.target);
    return leadsTo(link.resolution, from, link.target);
  }

  /** An expression asks for the same few targets on every page. */
  function resolve(from: number, target: string): number | undefined {
    let known = asked.get(target);
    if (!known || known.resolution.dependsOnFolder || known.source !== sourceOf(from)) {
      known = { source: sourceOf(from), resolution: resolutions.of(placeOf(from), target) };
      asked.set(target, known);
    }
    return leadsTo(known.resolution, from, target) ?? undefined;
  }

  let lastRead = { id: -1, text: '' };
  function written({ target, start }: KeptLink, from: number): string {
    if (lastRead.id !== from) {
      const file = catalog.byId(from);
      const text = file && textOf(parts, file)?.text;
      lastRead = { id: from, text: text ?? '' };
    }
    return isBlockRef(target) ? target : linkAsWritten(lastRead.text, start, target);
  }

  /** GBrain takes `company: Acme` for a link. Where there is no such page it is only a name, and not broken. */
  function isPlainName({ type, target }: KeptLink, from: number): boolean {
    return type !== 'mentions' && [property(from, type)].flat().includes(target);
  }

  function valuesOf(links: KeptLink[], from: number): Link[] {
    const values: Link[] = [];
    for (const link of links) {
      const to = follow(link, from);
      // The name of the file on a canvas's card is not in its text, and may be that of a hidden page.
      if (to === null && (link.type === CARD || isPlainName(link, from))) continue;
      values.push({ type: 'link', target: link.target, from, to, written: () => written(link, from) });
    }
    return values;
  }

  function findBacklinks(id: number): number[] {
    const inSight = (ids: number[]): number[] => ids.filter((from) => searchable[from] && from !== id);
    const edges = catalog.byIds([id]).flatMap((file) => [...linksTo(catalog, sight.shows, file, inSight)]);
    const pages = edges
      .filter((edge) => isInVisibleText(edge) && !isBase(edge.from.path))
      .map(({ from }) => from);
    pages.sort((a, b) => (foldPath(a.path) < foldPath(b.path) ? -1 : 1));
    return [...new Set(pages.map((page) => page.id))];
  }

  function backlinksOf(id: number): number[] {
    if (!hasAllBacklinks && !backlinks.has(id)) backlinks.set(id, findBacklinks(id));
    return backlinks.get(id) ?? [];
  }

  return {
    links: (id) => valuesOf(linksIn(id), id),
    embeds: (id) =>
      valuesOf(
        linksIn(id).filter(({ isEmbed }) => isEmbed),
        id,
      ),
    resolve,
    isBroken: ({ from, target, to }) =>
      to === null && !isUnsharedKind(target, parts.sources.get(sourceOf(from) ?? '')?.formats ?? []),
    backlinks: backlinksOf,
    isBacklink(from, to) {
      if (!backlinkSets.has(to)) backlinkSets.set(to, new Set(backlinksOf(to)));
      return backlinkSets.get(to)?.has(from) === true;
    },
    async findAllBacklinks() {
      if (hasAllBacklinks) return;
      backlinks.clear();
      const pause = takingTurns();
      let followed = 0;
      for (const from of orders.slice('slug', listed, { offset: 0, limit: listed.length })) {
        for (const link of linksIn(from)) {
          if (++followed % LINKS_AT_ONCE === 0) await pause();
          const to = follow(link, from);
          if (to === null || to === from) continue;
          const known = backlinks.get(to);
          if (!known) backlinks.set(to, [from]);
          else if (known.at(-1) !== from) known.push(from);
        }
      }
      hasAllBacklinks = true;
    },
  };
}
