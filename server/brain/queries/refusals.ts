import type { Fence } from '../../access/fence.ts';
import type { PageKey } from '../../contract/calls/activity.ts';
import { AppError } from '../../contract/errors.ts';
import { namedPage } from '../../markdown/named-page.ts';
import { slugOf } from '../formats/slug.ts';
import { nameOf } from '../paths.ts';

/** The one answer for a page that is missing, deleted, private or outside the grant. */
export function pageNotFound(): AppError {
  return new AppError(
    'page_not_found',
    'There is no such page.',
    'Use search or list_pages to find its slug.',
  );
}

/** One answer for a source that is missing and one that is not granted. An empty list would pass for "no notes". */
export function assertGranted(source: string | undefined, fence: Fence): void {
  const granted = fence.map((each) => each.source);
  if (source === undefined || granted.includes(source)) return;
  const choices = granted.length > 0 ? `, or pass one of: ${granted.join(', ')}` : '';
  throw new AppError('source_not_found', 'There is no such source.', `Leave source_id out${choices}.`);
}

function listed(pages: PageKey[]): string {
  return pages
    .slice(0, 10)
    .map(({ source, slug }) => `"${slug}" in source "${source}"`)
    .join(', ');
}

/** Models ask for a page in the folder that it has left. */
function nameIn(slug: string): string {
  return slugOf(nameOf(namedPage(slug).target));
}

/** `named` finds the visible pages that have a name. */
export async function pageNotFoundBy(
  slug: string,
  named: (name: string) => Promise<PageKey[]>,
): Promise<AppError> {
  const missing = pageNotFound();
  const alike = await named(nameIn(slug));
  if (alike.length === 0) return missing;
  return new AppError(
    missing.code,
    missing.message,
    `If you mean a page of that name, pass its whole slug: ${listed(alike)}.`,
  );
}

/** The only page of those that a slug found, or undefined when it found none. */
export function atMostOne<Page extends PageKey>(pages: Page[]): Page | undefined {
  if (pages.length <= 1) return pages[0];
  throw new AppError(
    'ambiguous_id',
    `Several pages have this slug: ${listed(pages)}.`,
    'Pass the exact slug with source_id, or an id from search.',
  );
}
