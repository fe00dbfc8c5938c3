import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { CitedPage } from '../../contract/calls/pages.ts';
import { AppError } from '../../contract/errors.ts';
import { unlessMissing } from '../../platform/files.ts';
import type { Store } from '../../state/store.ts';
import type { PageRefs } from '../changes/history/page-refs.ts';
import { slugOf } from '../formats/file-kind.ts';
import { isEditable } from '../formats/table.ts';
import type { LiveIndex } from '../sources/live-index.ts';
import { isOffLimits } from '../paths.ts';

function gone(): AppError {
  return new AppError(
    'page_not_found',
    'This link leads to no page here.',
    'The page may have been deleted, or the link may come from another Brainstem.',
  );
}

/** The page behind a citation link, for the owner, who may see all of it. */
export async function citedPage(
  deps: { store: Store; refs: PageRefs; index: LiveIndex },
  ref: string,
): Promise<CitedPage> {
  const { source, path = '' } = deps.refs.locate(ref) ?? {};
  const folder = deps.store.state.sources.find(({ id }) => id === source)?.folder;
  if (!source || !folder || isOffLimits(path)) throw gone();

  const [slug, file] = [slugOf(path), join(folder, path)];
  const pages = await deps.index.queries([{ source, allow: [''], deny: [] }]).read(slug);
  const page = pages.find((each) => each.path === path);
  const text = isEditable(path) ? await unlessMissing(readFile(file, 'utf8')) : page?.text;
  if (typeof text !== 'string') throw gone();
  return { source, slug, title: page?.title ?? slug, text, file };
}
