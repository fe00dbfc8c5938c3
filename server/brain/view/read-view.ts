import type { Caller } from '../../access/caller.ts';
import type { Depth } from '../../contract/depths.ts';
import { AppError } from '../../contract/errors.ts';
import { hasScope } from '../../contract/grant.ts';
import type { Context } from '../../state/context.ts';
import type { Place } from '../catalog/config.ts';
import { dailyNotesNamed } from '../daily-note.ts';
import { slugOf } from '../formats/slug.ts';
import { quotation, type ShownPages } from '../gate/shown.ts';
import { decodePageId, isPageId } from '../queries/page-id.ts';
import type { FindOptions, FoundPage } from '../queries/find-pages.ts';
import { fitsOnePart } from '../queries/page-part.ts';
import type { Page } from '../queries/read.ts';
import { atMostOne, pageNotFound, pageNotFoundBy } from '../queries/refusals.ts';
import type { Queries } from '../queries/table.ts';
import type { Citations } from './citations.ts';

type Looking = Partial<Pick<FindOptions, 'byName' | 'includeQuarantined'>>;

export interface ReadView extends Pick<Citations, 'cite'> {
  /** The pages that a slug, an id, a link as written or a day may mean. */
  find(slugOrId: string, source?: string, options?: Looking): Promise<FoundPage[]>;
  /** Throws `page_not_found` or `ambiguous_id`. `includeQuarantined` counts only from an admin. */
  page(slugOrId: string, source?: string, includeQuarantined?: boolean): Promise<FoundPage>;
  /** Records the page as seen if the answer holds this text of it. A long page counts in full by its last part. */
  quote(page: Page, text: string): void;
  /** Records what the answer gives of a file in some other form than its text. */
  record(file: Place, depth: Depth): void;
}

interface Deps {
  context: Context;
  queries: Queries;
  citations: Citations;
  shown: ShownPages;
}

export function readView(
  { context, queries, citations, shown }: Deps,
  { grant }: Pick<Caller, 'grant'>,
): ReadView {
  async function find(slugOrId: string, source?: string, options: Looking = {}): Promise<FoundPage[]> {
    const includeQuarantined = options.includeQuarantined && hasScope(grant, 'admin');
    if (isPageId(slugOrId)) {
      const key = citations.locate(decodePageId(slugOrId));
      const pages = key ? await queries.read(key.slug, { source: key.source, includeQuarantined }) : [];
      // An id means one page, never another with a like name.
      return pages.filter(({ slug }) => slug === key?.slug);
    }
    const dailyNotes = dailyNotesNamed(slugOrId, context.store.state.sources, context.now());
    return queries.findPages(slugOrId, {
      source,
      includeQuarantined,
      dailyNotes,
      byName: options.byName ?? true,
    });
  }

  async function notFound(name: string, source: string | undefined): Promise<AppError> {
    const { code, message } = pageNotFound();
    if (dailyNotesNamed(name, context.store.state.sources, context.now()).length > 0)
      return new AppError(
        code,
        message,
        'That day has no daily note. query with since and until finds the pages of a day.',
      );
    const { total } = await queries.linksToName(name, source, { offset: 0, limit: 0 });
    if (total === 0) return pageNotFoundBy(name, queries.named);
    return new AppError(
      code,
      message,
      'No file has this name, but pages link to it: get_backlinks gives what they say.',
    );
  }

  function record({ source, path }: Place, depth: Depth): void {
    shown.add({ source, slug: slugOf(path), depth, isCertain: true });
  }

  return {
    find,
    record,
    quote(page, text) {
      const isLastPart = (): boolean => text !== '' && page.text.endsWith(text) && !fitsOnePart(page.text);
      const isWhole = text === page.text && !(page.quarantined && text === '');
      quotation(page, text, isWhole || isLastPart()).forEach(shown.add);
    },
    cite(file, ...rest) {
      record(file, 'name');
      return citations.cite(file, ...rest);
    },
    async page(slugOrId, source, includeQuarantined) {
      const page = atMostOne(await find(slugOrId, source, { includeQuarantined }));
      if (!page) throw await notFound(slugOrId, source);
      record(page, 'name');
      return page;
    },
  };
}
