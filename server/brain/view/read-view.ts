import type { Caller } from '../../access/caller.ts';
import { hasScope } from '../../contract/grant.ts';
import { kindOf, slugOf } from '../formats/file-kind.ts';
import type { ShownPages } from '../gate/shown.ts';
import { decodePageId, isPageId } from '../queries/page-id.ts';
import type { Page } from '../queries/read.ts';
import { atMostOne, pageNotFoundBy } from '../queries/refusals.ts';
import type { Queries } from '../queries/table.ts';
import type { Citations } from './citations.ts';

export interface ReadView extends Pick<Citations, 'cite'> {
  /** The pages that a slug or an id may mean. */
  find(slugOrId: string, source?: string): Promise<Page[]>;
  /** Throws `page_not_found` or `ambiguous_id`. `includeQuarantined` counts only from an admin. */
  page(slugOrId: string, source?: string, includeQuarantined?: boolean): Promise<Page>;
}

interface Deps {
  queries: Queries;
  citations: Citations;
  shown: ShownPages;
}

export function readView({ queries, citations, shown }: Deps, { grant }: Pick<Caller, 'grant'>): ReadView {
  async function find(slugOrId: string, source?: string, wantsQuarantined = false): Promise<Page[]> {
    const includeQuarantined = wantsQuarantined && hasScope(grant, 'admin');
    if (isPageId(slugOrId)) {
      const key = citations.locate(decodePageId(slugOrId));
      const pages = key ? await queries.read(key.slug, { source: key.source, includeQuarantined }) : [];
      // An id means one page, never another with a like name.
      return pages.filter(({ slug }) => slug === key?.slug);
    }
    const pages = await queries.read(slugOrId, { source, includeQuarantined });
    // Models often give the file's name.
    const isFileName = pages.length === 0 && kindOf(slugOrId) === 'markdown';
    return isFileName ? queries.read(slugOf(slugOrId), { source, includeQuarantined }) : pages;
  }

  return {
    find,
    cite(file, ...rest) {
      shown.add({ source: file.source, slug: slugOf(file.path), depth: 'name', isCertain: true });
      return citations.cite(file, ...rest);
    },
    async page(slugOrId, source, includeQuarantined) {
      const page = atMostOne(await find(slugOrId, source, includeQuarantined));
      if (!page) throw await pageNotFoundBy(slugOrId, queries.named);
      shown.add({ ...page, depth: 'name', isCertain: true });
      return page;
    },
  };
}
