import { posix } from 'node:path';
import { admits } from '../../../access/fence.ts';
import { AppError } from '../../../contract/errors.ts';
import { slugOf } from '../../formats/file-kind.ts';
import { isEditable, isShared } from '../../formats/table.ts';
import { pathIn } from '../../paths.ts';
import type { Job, Planned, Written } from './job.ts';
import { isSameName } from './link-targets.ts';
import { planLinks } from './move-links.ts';
import {
  assertNamesMarkdown,
  freePlaceFor,
  type FoundPage,
  locatePage,
  openPage,
  pathFor,
} from './open-page.ts';
import { assertChangeable, assertMayLeave, assertRevision, written } from './rewrite-page.ts';
import { isFolder } from '../source-folder.ts';
import type { Revised } from './text-writes.ts';
import { list } from '../../queries/list.ts';

export interface MoveInput extends Revised {
  to: string;
}

export interface Moved {
  from: string;
  linksUpdated: string[];
  linksNotUpdated: string[];
}

function assertIsFile({ path, entryPath }: FoundPage): void {
  if (path === entryPath) return;
  throw new AppError(
    'invalid_params',
    'This page is a symbolic link to another.',
    `Move "${slugOf(path)}" instead.`,
  );
}

function assertNoWider({ actor: { audiences } }: Job, { source, path }: FoundPage, to: string): void {
  if (!audiences.some((fence) => admits(fence, source.id, to) && !admits(fence, source.id, path))) return;
  throw new AppError(
    'move_widens_access',
    'This move would show the page to a client that cannot see it now.',
    'Choose another folder, or ask the owner to move it.',
  );
}

/** Without its slash, a folder's name would quietly become the page's. A folder of hidden pages does not count. */
async function assertIsNoFolder(
  { parts, sight }: Job,
  { source, path }: FoundPage,
  to: string,
): Promise<void> {
  if (isEditable(to) || isSameName(path, to) || !isFolder(source.folder, to)) return;
  const pages = await list(parts, sight, { source: source.id, folder: to }, 'slug', {
    offset: 0,
    limit: 1,
  });
  if (pages.length === 0) return;
  throw new AppError(
    'invalid_params',
    `"${to}" is a folder. Nothing was moved.`,
    `Pass "${to}/" to move the page into it, or "${to}.md" to give the page that name.`,
  );
}

export async function move(job: Job, input: MoveInput): Promise<Planned<Written<Moved>>> {
  const found = await locatePage(job, input);
  const { source, path: from } = found;
  await assertChangeable(job, found);
  assertIsFile(found);
  if (!isSameName(from, input.to)) assertNamesMarkdown(input.to);
  const asked = input.to.endsWith('/') ? pathIn(input.to.slice(0, -1), posix.basename(from)) : input.to;
  const place = await freePlaceFor(job, { source, path: pathFor(asked, posix.extname(from)) }, from);
  const page = await openPage(job, found);
  assertMayLeave(page);
  assertRevision(page, input.expectedRevision);
  const nothing = { from: slugOf(from), linksUpdated: [], linksNotUpdated: [] };
  if (place.path === from)
    return { kind: 'move', steps: [], answer: { ...written(page, page.fileText, nothing), changed: false } };
  await assertIsNoFolder(job, page, asked);
  assertNoWider(job, page, place.path);

  const { leftAlone, ...plan } = await planLinks(job, page, place.path);
  const { steps } = plan;
  const isTold = (path: string): boolean => isShared(path, source.formats);
  const linksUpdated = steps
    .slice(1)
    .map(({ to }) => to ?? '')
    .filter(isTold)
    .map(slugOf);
  const answer = written(place, steps[0]?.after ?? '', {
    ...nothing,
    linksUpdated,
    linksNotUpdated: leftAlone.filter(isTold).map(slugOf),
  });
  return { ...plan, kind: 'move', answer };
}
