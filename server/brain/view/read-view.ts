import type { Fence } from '../../access/fence.ts';
import type { PageKey } from '../../contract/calls/activity.ts';
import { kindOf, slugOf } from '../formats/file-kind.ts';
import type { FactRow, Page, PageIndex, Slice } from '../queries/page-index.ts';
import type { Citations } from './citations.ts';
import { decodePageId, isPageId } from '../queries/page-id.ts';
import { assertGranted, atMostOne, pageNotFoundBy } from '../queries/refusals.ts';

type Fenced<Call> = Call extends (fence: Fence, ...rest: infer Rest) => infer Result
  ? (...rest: Rest) => Result
  : never;
type FencedCalls = 'named' | 'search' | 'list' | 'overview' | 'count' | 'links' | 'attachments';

export interface ReadView
  extends Pick<Citations, 'cite'>, Pick<{ [Name in keyof PageIndex]: Fenced<PageIndex[Name]> }, FencedCalls> {
  /** `choose` narrows the rows before their pages count as read. */
  facts(
    filter: Parameters<PageIndex['facts']>[1],
    slice: Slice,
    choose?: (rows: FactRow[]) => FactRow[],
  ): Promise<FactRow[]>;
  /** The pages that a slug or an id may mean. */
  find(slugOrId: string, source?: string): Promise<Page[]>;
  /** Throws `page_not_found` or `ambiguous_id`. */
  page(slugOrId: string, source?: string): Promise<Page>;
}

interface Deps {
  index: PageIndex;
  citations: Citations;
  fence: Fence;
  touch: (pages: PageKey[]) => void;
}

export function readView({ index, citations, fence, touch }: Deps): ReadView {
  const read = (slug: string, source?: string): Promise<Page[]> => index.read(fence, slug, source);

  async function findById(id: string): Promise<Page[]> {
    const key = citations.locate(decodePageId(id));
    // An id means one page, never another with a like name.
    return key ? (await read(key.slug, key.source)).filter(({ slug }) => slug === key.slug) : [];
  }

  async function find(slugOrId: string, source?: string): Promise<Page[]> {
    if (isPageId(slugOrId)) return findById(slugOrId);
    const pages = await read(slugOrId, source);
    // Models often give the file's name.
    return pages.length === 0 && kindOf(slugOrId) === 'markdown' ? read(slugOf(slugOrId), source) : pages;
  }

  async function touching<Row>(answer: Promise<Row[]>, pageOf: (row: Row) => PageKey): Promise<Row[]> {
    const rows = await answer;
    touch(rows.map(pageOf));
    return rows;
  }

  function checked<Filter extends { source?: string | undefined }>(filter: Filter): Filter {
    assertGranted(filter.source, fence);
    return filter;
  }

  return {
    cite: (file, offset) => citations.cite(file, offset),
    find,
    async page(slugOrId, source) {
      const page = atMostOne(await find(slugOrId, source));
      if (!page) throw await pageNotFoundBy(slugOrId, (name) => index.named(fence, name));
      touch([page]);
      return page;
    },
    search: (query, filter, ...rest) =>
      touching(index.search(fence, query, checked(filter), ...rest), (hit) => hit),
    facts: (filter, slice, choose = (rows) => rows) =>
      touching(index.facts(fence, filter, slice).then(choose), (fact) => fact.page),
    named: (name) => index.named(fence, name),
    list: (filter, ...rest) => index.list(fence, checked(filter), ...rest),
    links: (...args) => index.links(fence, ...args),
    overview: (filter) => index.overview(fence, checked(filter)),
    count: () => index.count(fence),
    attachments: (filter, slice) => index.attachments(fence, checked(filter), slice),
  };
}
