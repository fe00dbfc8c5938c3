import { readdir } from 'node:fs/promises';
import { join, posix, relative, sep } from 'node:path';
import { isWithin, liesIn } from '../../../access/fence.ts';
import type { PageKey } from '../../../contract/calls/activity.ts';
import { AppError } from '../../../contract/errors.ts';
import type { StoredSource } from '../../../state/sources.ts';
import type { FileRow } from '../../catalog/catalog.ts';
import { slugOf } from '../../formats/slug.ts';
import { isEditable } from '../../formats/table.ts';
import { isOffLimits } from '../../formats/off-limits.ts';
import { folderOf, nameOf, pathIn } from '../../paths.ts';
import { hearChanges } from '../../queries/select/counting.ts';
import { assertGranted } from '../../queries/refusals.ts';
import { takingTurns } from '../../sync/walk.ts';
import { splitAtNew } from '../source-folder.ts';
import { assertOneChange } from './guard-text.ts';
import { idsBelow, MOST_UNSEEN } from './hidden-pages.ts';
import type { Job, Planned } from './job.ts';
import { withBasesFollowing } from './move-bases.ts';
import { type MovedLinks, moveFiles } from './move-files.ts';
import type { Moving } from './move-links.ts';
import { type OpenPage, openPages, placeFor } from './open-page.ts';

export interface FolderMove {
  /** Neither has a slash at its end. The top of the source is empty. */
  from: string;
  to: string;
  source?: string | undefined;
}

export interface MovedFolder extends MovedLinks, FolderMove {
  files: number;
}

interface Folder {
  source: StoredSource;
  /** As the disk spells it. */
  path: string;
  /** Those that the caller can see. */
  files: FileRow[];
}

const refusal = (message: string, next: string): AppError => new AppError('invalid_params', message, next);

async function folderIn(job: Job, source: StoredSource, asked: string): Promise<Folder | undefined> {
  const { parts, sight } = job;
  await parts.scanners.get(source.id)?.catchUp();
  const pause = takingTurns();
  const shown: FileRow[] = [];
  for (const id of idsBelow(job, source.id, asked)) {
    await pause();
    const file = parts.catalog.byId(id);
    if (file && sight.shows(file)) shown.push(file);
    assertOneChange(shown.length, 0);
  }
  await sight.confirm(shown);
  // Where the disk has the name in two letter cases, the one that was asked for moves.
  const first = shown.find(({ path }) => isWithin(asked, path)) ?? shown[0];
  const path = first?.path.split('/', asked.split('/').length).join('/');
  return path === undefined
    ? undefined
    : { source, path, files: shown.filter((file) => isWithin(path, file.path)) };
}

/** A folder is there for the caller only if it holds a file that the caller can see. */
async function findFolder(job: Job, { from, source }: FolderMove): Promise<Folder> {
  assertGranted(source, job.sight.granted);
  await hearChanges(job.parts, job.sight);
  const found: Folder[] = [];
  for (const each of job.actor.sources.filter(({ id }) => id === (source ?? id))) {
    const folder = await folderIn(job, each, from);
    if (folder) found.push(folder);
  }
  const [folder] = found;
  if (!folder)
    throw new AppError('page_not_found', 'There is no such folder.', 'get_overview lists the folders.');
  if (found.length === 1) return folder;
  const ids = found.map((each) => each.source.id).join(', ');
  throw new AppError('ambiguous_id', `Several sources have this folder: ${ids}.`, 'Pass source_id.');
}

async function movingFiles(job: Job, { source, path, files }: Folder, to: string): Promise<Moving[]> {
  const pages = new Map<string, OpenPage>();
  let bytes = 0;
  for await (const page of openPages(job, files)) {
    pages.set(page.path, page);
    bytes += page.fileText.length;
    assertOneChange(pages.size, bytes);
  }
  const folders = new Map<string, string>();
  function newPathOf(from: string): string {
    const asked = pathIn(to, from.slice(path.length + 1));
    if (!folders.has(folderOf(asked))) {
      const { existing, fresh } = splitAtNew(source.folder, asked);
      folders.set(folderOf(asked), folderOf(posix.join(existing, ...fresh)));
    }
    return pathIn(folders.get(folderOf(asked)) ?? '', nameOf(from));
  }
  return files
    .filter((file) => pages.has(file.path) || !isEditable(file.path))
    .map(({ path: from }) => ({ from, to: newPathOf(from), page: pages.get(from) }));
}

/** For the owner: hidden files, and those of a kind that Brainstem does not read. */
async function leftBehind({ source, path }: Folder, moving: Moving[]): Promise<PageKey[]> {
  const leaving = new Set(moving.map(({ from }) => from));
  const entries = await readdir(join(source.folder, path), { recursive: true, withFileTypes: true }).catch(
    () => [],
  );
  const left = entries
    .filter((entry) => !entry.isDirectory())
    .map(({ parentPath, name }) => relative(source.folder, join(parentPath, name)).replaceAll(sep, '/'))
    .filter((each) => !leaving.has(each) && !isOffLimits(each));
  return left.slice(0, MOST_UNSEEN).map((each) => ({ source: source.id, slug: slugOf(each) }));
}

/** The new path of the folder, and of each one in it from which a file moves. */
function movingFolders({ path }: Folder, moving: Moving[]): Map<string, string> {
  const folders = new Map<string, string>();
  for (let { from, to } of moving) {
    while (from !== path) {
      [from, to] = [folderOf(from), folderOf(to)];
      folders.set(from, to);
    }
  }
  return folders;
}

/** Moves what the caller can see in a folder. The rest stays where it is, and so stays as hidden as it is. */
export async function moveFolder(job: Job, input: FolderMove): Promise<Planned<MovedFolder>> {
  if (input.from === '')
    throw refusal('A whole source cannot be moved.', 'Name one of its folders, such as "Projects/".');
  const folder = await findFolder(job, input);
  const { source, path: from } = folder;
  const to = input.to && folderOf((await placeFor(job, { source, path: pathIn(input.to, 'any.md') })).path);
  if (liesIn(from, to))
    throw refusal(
      `"${to}/" is this folder, or lies in it. Nothing was moved.`,
      "Pass the folder's new path. Only the owner can change just its letter case.",
    );

  const moving = await movingFiles(job, folder, to);
  const folders = movingFolders(folder, moving);
  const { answer, ...plan } = await moveFiles(job, source, moving, folders);
  const namedInSettings = [source.inboxFolder, source.dailyFolder, source.templateFolder];
  return {
    ...plan,
    steps: await withBasesFollowing(job, { source, from, to }, plan.steps),
    answer: { ...answer, source: source.id, from, to, files: moving.length },
    summary: `Move the folder ${from}/ to ${to}/`,
    unseen: await leftBehind(folder, moving),
    vacates: [...folders.keys()].filter((each) => !namedInSettings.includes(each)),
  };
}
