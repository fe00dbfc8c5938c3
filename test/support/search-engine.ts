import { onTestFinished } from 'vitest';
import { analyze } from '../../server/brain/search/analyze.ts';
import { type Catalog, openSearchEngine } from '../../server/brain/search/engine.ts';
import { choosePassages, type Room } from '../../server/brain/search/passages/choose.ts';
import { parsePage } from '../../server/markdown/parse-page.ts';
import type { ParsedPage } from '../../server/markdown/parsed-page.ts';
import { openDatabase, transaction } from '../../server/platform/sqlite.ts';

/** The engine alone, over a catalog in memory whose wiki links name slugs. Pages under `hidden/` are masked out. */
export function openEngine(files: Record<string, string> = {}) {
  const db = openDatabase(':memory:');
  const slugs: string[] = [];
  const pages = new Map<number, ParsedPage>();
  const wordsOf = ({ title, text, bodyStart }: ParsedPage) => ({
    title,
    frontmatter: text.slice(0, bodyStart),
    body: text.slice(bodyStart),
  });
  const linksTo = (from: number, to: number) =>
    pages.get(from).links.some(({ target }) => target === slugs[to]);
  const idOf = (slug: string) => (slugs.includes(slug) ? slugs.indexOf(slug) : slugs.push(slug) - 1);
  const catalog: Catalog = {
    named: (phrases, mask) =>
      [...pages].flatMap(([id, { title }]) =>
        mask[id] && phrases.includes(title.toLowerCase()) ? [{ id, phrase: title.toLowerCase() }] : [],
      ),
    neighbours: (id, mask) =>
      [...pages]
        .filter(([other]) => mask[other] && (linksTo(id, other) || linksTo(other, id)))
        .map(([other, { title }]) => ({ id: other, title, cited: linksTo(id, other) })),
    isTemplate: (id) => slugs[id].startsWith('templates/'),
    page: (id) => wordsOf(pages.get(id)),
  };
  const engine = openSearchEngine({ db, catalog, onSemanticChange() {}, isBusy: () => false });
  onTestFinished(() => engine.close());

  function put(changed: Record<string, string>) {
    transaction(db, () => {
      for (const [slug, text] of Object.entries(changed)) {
        const page = parsePage(text, `${slug}.md`);
        pages.set(idOf(slug), page);
        engine.put(idOf(slug), analyze({ ...page, slug }));
      }
      engine.commit();
    });
  }

  async function search(query: string | string[], limit = 10, room: Room = { sharedBytes: 3000 }) {
    const mask = Uint8Array.from(slugs, (slug) => Number(!slug.startsWith('hidden/')));
    const ranking = await engine.rank(query, mask, limit, () => undefined);
    const hits = ranking.pages.map((hit) => ({ ...pages.get(hit.id), ...hit }));
    const quoted = await choosePassages(hits, ranking, room, () => {});
    return quoted.map(({ id, score, passage }) => ({ slug: slugs[id], score, ...passage }));
  }

  put(files);
  return {
    engine,
    put,
    search,
    find: async (query: string | string[], limit?: number) =>
      (await search(query, limit)).map(({ slug }) => slug),
  };
}
