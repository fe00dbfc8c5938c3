import { foldPath, isWithin } from '../../access/fence.ts';
import type { Catalog as RankingCatalog, Mask, Neighbour } from '../search/engine.ts';
import type { FileRow } from '../catalog/catalog.ts';
import type { StoredLink } from '../catalog/content.ts';
import { backlinkLeads, resolveLink } from '../catalog/link-graph.ts';
import { textOf } from '../gate/page-text.ts';
import type { IndexParts } from './parts.ts';

/** A name that more pages share, such as `index`, names none of them. */
const MOST_NAMESAKES = 20;
/** Beyond this a page is a hub, and more of its backlinks would say nothing. */
const MOST_BACKLINKS = 200;

type Deps = Pick<IndexParts, 'sql' | 'catalog' | 'sources' | 'resolutions'>;

/** The pages of the mask that a page links to, and those that link to it, by links in their visible text. */
function neighboursOf({ catalog, resolutions }: Deps, page: FileRow, mask: Mask): Neighbour[] {
  const shows = (id: number): boolean => mask[id] === 1;
  const visibleLinksOf = ({ id }: FileRow): StoredLink[] =>
    catalog.linksOf(id).filter(([, start]) => start !== null);

  function leadsTo(from: FileRow, [target]: StoredLink): number | undefined {
    const { to, candidates } = resolutions.of(from, target);
    if (candidates.every(shows)) return to ?? undefined;
    return resolveLink(catalog, ({ id }) => shows(id), from, target)?.id;
  }

  resolutions.catchUp();
  const citedIds = new Set(visibleLinksOf(page).flatMap((link) => leadsTo(page, link) ?? []));
  const { ids, mayLeadThere } = backlinkLeads(catalog, page);
  const leads = ids.filter(shows).slice(-MOST_BACKLINKS);
  const citing = catalog
    .byIds(leads.filter((id) => !citedIds.has(id)))
    .filter((from) =>
      visibleLinksOf(from).some((link) => mayLeadThere(link) && leadsTo(from, link) === page.id),
    );
  return [...catalog.byIds([...citedIds]), ...citing]
    .filter(({ id }) => id !== page.id)
    .map(({ id, title }) => ({ id, title, cited: citedIds.has(id) }));
}

/** What the search engine asks of the catalog. */
export function rankingCatalog(deps: Deps): RankingCatalog {
  const { sql, catalog, sources } = deps;
  return {
    named(phrases, mask) {
      const found = sql.column<string>(
        'SELECT json_array(phrase.key, json_group_array(n.id)) FROM json_each(?) phrase CROSS JOIN names n ON name = phrase.value GROUP BY phrase.key',
        JSON.stringify(phrases.map(foldPath)),
      );
      return found.flatMap((json) => {
        const [at, ids]: [number, number[]] = JSON.parse(json);
        const visible = ids.filter((id) => mask[id]);
        return visible.length > MOST_NAMESAKES
          ? []
          : visible.map((id) => ({ id, phrase: phrases[at] ?? '' }));
      });
    },
    neighbours(id, mask) {
      const page = catalog.byId(id);
      return page ? neighboursOf(deps, page, mask) : [];
    },
    isTemplate(id) {
      if (![...sources.values()].some(({ templateFolder }) => templateFolder)) return false;
      const file = sql.get<{ source: string; folded: string }>(
        'SELECT source, folded FROM files WHERE id = ?',
        id,
      );
      const folder = file && sources.get(file.source)?.templateFolder;
      return !!folder && isWithin(foldPath(folder), file.folded);
    },
    page(id) {
      const row = catalog.byId(id);
      const page = row && textOf(deps, row);
      if (!page) return null;
      return {
        title: row.title,
        frontmatter: page.text.slice(0, page.bodyStart),
        body: page.text.slice(page.bodyStart),
      };
    },
  };
}
