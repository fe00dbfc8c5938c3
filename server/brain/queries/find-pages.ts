import { type NamedPage, namedPage } from '../../markdown/named-page.ts';
import type { FileRow } from '../catalog/catalog.ts';
import type { Place } from '../catalog/config.ts';
import { slugOf } from '../formats/slug.ts';
import type { Sight } from '../gate/sight.ts';
import { foldName, nameOf } from '../paths.ts';
import { sourcesIn } from './filter.ts';
import type { IndexParts } from './parts.ts';
import { type Page, pagesNamed, read, type ReadOptions } from './read.ts';

export interface FindOptions extends ReadOptions {
  /** Where each source would keep the daily note that the text names, if it names a day. */
  dailyNotes: Place[];
  /** Whether a plain name, too, finds a page in any folder. A write must not: it may mean a new page. */
  byName: boolean;
}

export interface FoundPage extends Page {
  /** The heading or block that the link named. */
  anchor?: string | undefined;
}

/** Enough to show that a name is ambiguous, and between which pages. */
const MOST_FOUND = 10;

/** As in a link: by the end of the path, or else by title or alias. */
function filesLinkedAs(
  parts: IndexParts,
  sight: Sight,
  target: string,
  source: string | undefined,
): FileRow[] {
  const sources = sourcesIn(parts, sight, source);
  const slug = slugOf(target).replace(/^(?:\.{0,2}\/)+/, '');
  const ending = foldName(`/${slug}`);
  const byPath = pagesNamed(parts, sight, nameOf(slug), sources).filter(({ path }) =>
    foldName(`/${slugOf(path)}`).endsWith(ending),
  );
  return byPath.length > 0 ? byPath : pagesNamed(parts, sight, target, sources);
}

async function pagesFor(
  parts: IndexParts,
  sight: Sight,
  named: NamedPage,
  options: FindOptions,
): Promise<Page[]> {
  const { target, form } = named;
  async function readEach(places: Place[]): Promise<Page[]> {
    const pages: Page[] = [];
    for (const { source, path } of places.slice(0, MOST_FOUND)) {
      const found = await read(parts, sight, slugOf(path), { ...options, source });
      pages.push(...found.filter((page) => foldName(page.path) === foldName(path)));
    }
    return pages;
  }

  const bySlug = await read(parts, sight, slugOf(target).replace(/^\.?\//, ''), options);
  const dailyNotes = options.dailyNotes.filter(({ source }) => source === (options.source ?? source));
  if (bySlug.length > 0 || (form === 'plain' && !options.byName && dailyNotes.length === 0)) return bySlug;

  const linked = filesLinkedAs(parts, sight, target, options.source);
  // A page that is called "Today" comes before today's note, but a meeting that is named for its day does not.
  const isDate = /\d/.test(target);
  const daily = isDate || linked.length === 0 ? await readEach(dailyNotes) : [];
  return daily.length > 0 ? daily : readEach(linked);
}

/** The pages that a client may mean by a slug, a link as written, or a day. A page's own slug always wins. */
export async function findPages(
  parts: IndexParts,
  sight: Sight,
  given: string,
  options: FindOptions,
): Promise<FoundPage[]> {
  const exact = await read(parts, sight, given, options);
  if (exact.length > 0) return exact;
  // In Logseq a tag is a link.
  const named = namedPage(options.byName ? given.replace(/^#/, '') : given);
  const pages = await pagesFor(parts, sight, named, options);
  return pages.map((page) => ({ ...page, anchor: named.anchor }));
}
