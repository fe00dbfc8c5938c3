import { foldPath, isWithin } from '../../access/fence.ts';
import type { Catalog as RankingCatalog, Neighbour } from '../search/engine.ts';
import type { Catalog, FileRow } from '../catalog/catalog.ts';
import { isInVisibleText, linksFrom, linksTo } from '../catalog/link-graph.ts';
import { textOf } from '../gate/page-text.ts';
import type { IndexParts } from './parts.ts';

/** A name that more pages share, such as `index`, names none of them. */
const MOST_NAMESAKES = 20;
/** Beyond this a page is a hub, and more of its backlinks would say nothing. */
const MOST_BACKLINKS = 200;

function remembered<Args extends unknown[], Answer>(
  ask: (...args: Args) => Answer,
): (...args: Args) => Answer {
  const answers = new Map<string, Answer>();
  return (...args) => {
    const key = JSON.stringify(args);
    const answer = answers.get(key) ?? ask(...args);
    answers.set(key, answer);
    return answer;
  };
}

/** A page's backlinks nearly all spell its name alike, so each look-up by name is made once. */
function remembering(catalog: Catalog): Catalog {
  return {
    ...catalog,
    spelledLike: remembered((source, paths) => catalog.spelledLike(source, paths)),
    endingIn: remembered((name, endings) => catalog.endingIn(name, endings)),
    bySimpleSlug: remembered((slug) => catalog.bySimpleSlug(slug)),
    idsNamed: remembered((name) => catalog.idsNamed(name)),
  };
}

/** What the search engine asks of the catalog. */
export function rankingCatalog(deps: Pick<IndexParts, 'sql' | 'catalog' | 'sources'>): RankingCatalog {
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
      if (!page) return [];
      const shows = (file: FileRow): boolean => mask[file.id] === 1;
      const among = (ids: number[]): number[] => ids.filter((each) => mask[each]).slice(-MOST_BACKLINKS);
      const edges = [
        ...linksFrom(catalog, shows, page),
        ...linksTo(remembering(catalog), shows, page, among),
      ];
      const neighbours = new Map<number, Neighbour>();
      for (const { from, to } of edges.filter(isInVisibleText)) {
        const cited = from.id === id;
        const other = cited ? to : from;
        if (!neighbours.has(other.id)) neighbours.set(other.id, { id: other.id, title: other.title, cited });
      }
      neighbours.delete(id);
      return [...neighbours.values()];
    },
    isTemplate(id) {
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
        body: page.text.slice(page.bodyStart),
      };
    },
  };
}
