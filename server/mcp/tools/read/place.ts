import type { PageFilter } from '../../../brain/catalog/page-filter.ts';
import type { BrainView } from '../../../brain/view/view.ts';
import { AppError } from '../../../contract/errors.ts';
import type { List } from './rows.ts';

/** Where a call asks to look. */
interface Asked {
  source_id?: string | undefined;
  folder?: string | undefined;
  slug?: string | undefined;
}

/** The filter for a source, a folder or one page. */
export async function placeOf(
  view: BrainView,
  { source_id: source, folder, slug }: Asked,
): Promise<Pick<PageFilter, 'source' | 'folder'>> {
  if (!slug) return { source, folder };
  if (folder) throw new AppError('invalid_params', 'Both slug and folder were given.', 'Pass one of them.');
  const page = await view.page(slug, source);
  if (page.anchor !== undefined)
    throw new AppError('invalid_params', 'slug: this takes a whole page.', 'Leave out the part from "#".');
  return { source: page.source, folder: page.path };
}

/** Without this, the empty list from a mistaken folder would pass for "you have none". */
export async function withFolderHint<Row>(
  view: BrainView,
  { source_id: source, folder }: Asked,
  list: List<Row>,
): Promise<List<Row>> {
  if (!folder || list.total !== 0) return list;
  const pages = await view.list({ source, folder }, 'slug', { offset: 0, limit: 1 });
  if (pages.length > 0) return list;
  return { ...list, hint: 'No page is in this folder. Give its whole path, as get_overview shows it.' };
}
