import { posix } from 'node:path';
import { aboutOf, sortableDate } from '../../markdown/facts.ts';
import type { FactRow } from '../queries/facts.ts';
import type { Page } from '../queries/read.ts';
import type { PageSummary } from '../gate/shown.ts';
import type { BrainView } from '../view/view.ts';
import { entitySlugOf, isMemoryPage, nameKey } from './stored-fact.ts';
import { MEMORY_PAGE } from '../changes/fact-identity.ts';

/** Someone or something that a client names. It need not have a page. */
export interface Entity {
  name: string;
  page: Page | undefined;
  /** Other pages that the name fits as well as it fits `page`. */
  rivals: PageSummary[];
  /** Pages that it fits less well. */
  runnersUp: PageSummary[];
}

/** In GBrain's order: an alias, a title, a slug or file name; then the page touched last. A path is a slug. */
export async function findEntity(view: BrainView, name: string, source?: string): Promise<Entity> {
  const key = nameKey(name);
  const bySlug = await view.find(name, source, { byName: false });
  const isPath = name.includes('/') && bySlug.length > 0;
  const byName = isPath
    ? []
    : (await Promise.all([...new Set([name, key])].map((one) => view.named(one)))).flat();
  const rank = (page: PageSummary): number => {
    if (nameKey(page.title) === key) return 1;
    return nameKey(posix.basename(page.slug)) === key || bySlug.some((one) => one === page) ? 2 : 0;
  };
  const [best, ...others] = [
    ...new Map([...bySlug, ...byName].map((one) => [`${one.source}/${one.slug}`, one])).values(),
  ]
    .filter((page) => page.source === (source ?? page.source))
    .sort((a, b) => rank(a) - rank(b) || b.updatedAt - a.updatedAt);
  if (!best) return { name, page: undefined, rivals: [], runnersUp: [] };

  const page = await view.page(best.slug, best.source);
  return {
    name,
    page: page.quarantined ? undefined : page,
    rivals: others.filter((other) => rank(other) === rank(best)),
    runnersUp: others.filter((other) => rank(other) > rank(best)),
  };
}

/** Whether a row's link, though it fits this page's name, means a page of another source. */
async function meansNamesake(view: BrainView, row: FactRow, own: Page): Promise<boolean> {
  const about = aboutOf(row);
  if (!about?.isLink || (about.source ?? row.page.source) === own.source) return false;
  return about.source !== undefined || (await view.find(about.name, row.page.source)).length > 0;
}

/** From the entity's page and from memory pages, newest first. With no entity, the facts about nobody. */
export async function factsAbout(view: BrainView, entity: Entity | undefined): Promise<FactRow[]> {
  const own = entity?.page;
  const names = own ? [own.slug, posix.basename(own.slug), own.title, ...own.aliases] : [];
  const keys = new Set(entity ? [entity.name, ...names].map(nameKey) : [null]);
  const memoryPages = (await view.named(MEMORY_PAGE)).filter(
    (page) => isMemoryPage(page) && !(page.source === own?.source && page.slug === own.slug),
  );
  const pages = await Promise.all(memoryPages.map(({ slug, source }) => view.page(slug, source)));
  const rowsOf = (page: Page): FactRow[] => {
    for (const { claim } of page.facts) view.quote(page, claim);
    return page.facts.map((fact) => ({ ...fact, page }));
  };
  const elsewhere: FactRow[] = [];
  for (const row of pages.flatMap(rowsOf)) {
    const about = entitySlugOf(row, row.page);
    if (keys.has(about && nameKey(about)) && !(own && (await meansNamesake(view, row, own))))
      elsewhere.push(row);
  }
  const dateOf = ({ validFrom }: FactRow): string => sortableDate(validFrom) ?? '';
  return elsewhere
    .concat(own ? rowsOf(own) : [])
    .reverse()
    .sort((a, b) => dateOf(b).localeCompare(dateOf(a)));
}
