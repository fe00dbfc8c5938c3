import { posix } from 'node:path';
import { AppError } from '../../../contract/errors.ts';
import { namedPage } from '../../../markdown/named-page.ts';
import { isPrivateName } from '../../../markdown/near-misses.ts';
import { isDrawing } from '../../../markdown/plugin-data.ts';
import { exportsOf } from '../../catalog/named-attachments.ts';
import { slugOf } from '../../formats/slug.ts';
import { formatOf, isEditable, isPage, namesDrawing } from '../../formats/table.ts';
import { nameOf, pathIn } from '../../paths.ts';
import { scansEnded, sourcesIn } from '../../queries/filter.ts';
import { list } from '../../queries/list.ts';
import { decodePageId, isPageId } from '../../queries/page-id.ts';
import { atMostOne } from '../../queries/refusals.ts';
import { isFolder } from '../source-folder.ts';
import { privacyRefusal } from './guard-text.ts';
import type { Job, Planned, Target, Written } from './job.ts';
import { isSameName } from './link-targets.ts';
import { type MovedLinks, moveFiles } from './move-files.ts';
import type { Moving } from './move-links.ts';
import {
  assertNamesMarkdown,
  freePlaceFor,
  type FoundPage,
  locatePage,
  nameToTell,
  newPathIn,
  type OpenPage,
  openPage,
  type Place,
  placeFor,
} from './open-page.ts';
import { assertChangeable, assertRevision, written } from './rewrite-page.ts';
import type { Revised } from './text-writes.ts';

export interface MoveInput extends Revised {
  to: string;
}

export interface Moved extends MovedLinks {
  from: string;
}

function assertIsFile(job: Job, { source, path, entryPath }: FoundPage): void {
  if (path === entryPath) return;
  throw new AppError(
    'invalid_params',
    'This page is a symbolic link to another.',
    `Move "${nameToTell(job, source.id, path)}" instead.`,
  );
}

/** Such a name would also withhold the pages whose links follow it, and an undo would not share the page again. */
function assertNameHidesNothing(from: string, to: string): void {
  if (isPage(to) && nameOf(to) !== nameOf(from) && isPrivateName(nameOf(to)))
    throw privacyRefusal('This name says private, and would withhold the page. Nothing was moved.');
}

/** A folder of hidden pages does not count. */
async function holdsPages(
  { parts, sight }: Job,
  source: string | undefined,
  folder: string,
): Promise<boolean> {
  const pages = await list(parts, sight, { source, folder }, 'slug', { offset: 0, limit: 1 });
  return pages.length > 0;
}

/** As `locatePage`, but it knows a folder whose slash was left out. */
async function pageToMove(job: Job, target: Target): Promise<FoundPage> {
  try {
    return await locatePage(job, target);
  } catch (error) {
    const isMissing = error instanceof AppError && error.code === 'page_not_found';
    if (!isMissing || !(await holdsPages(job, target.source, target.slug))) throw error;
    throw new AppError(
      'invalid_params',
      `"${target.slug}" is a folder. Nothing was moved.`,
      `Pass "${target.slug}/" to move it with all that it holds.`,
    );
  }
}

/** Without its slash, a folder's name would quietly become the page's. */
async function assertIsNoFolder(job: Job, { source, path }: Place, to: string): Promise<void> {
  if (isEditable(to) || isSameName(path, to) || !isFolder(source.folder, to)) return;
  if (!(await holdsPages(job, source.id, to))) return;
  throw new AppError(
    'invalid_params',
    `"${to}" is a folder. Nothing was moved.`,
    `Pass "${to}/" to move the page into it, or "${to}${posix.extname(path)}" to give the page that name.`,
  );
}

/** The file in sight that is not Markdown and has this path or id, or that alone has this name. */
async function otherFile({ parts, sight, actor, history }: Job, target: Target): Promise<Place | undefined> {
  const key = isPageId(target.slug) ? history.refs.pageOf(decodePageId(target.slug)) : undefined;
  const name = key?.slug ?? namedPage(target.slug).target;
  if (!formatOf(name) || isEditable(name)) return undefined;
  const { catalog } = parts;
  const sources = sourcesIn(parts, sight, key?.source ?? target.source);
  await scansEnded(parts, sources);
  const atPath = sources.flatMap(({ id }) => catalog.spelledLike(id, [name])).filter(sight.shows);
  const byName = catalog
    .byIds(key ? [] : catalog.idsNamed(name))
    .filter(
      (file) =>
        isSameName(file.path, name) && sources.some(({ id }) => id === file.source) && sight.shows(file),
    );
  const choices =
    [atPath.filter(({ path }) => path === name), atPath, byName].find(({ length }) => length > 0) ?? [];
  await sight.confirm(choices);
  const file = atMostOne(choices.filter(({ path }) => !isEditable(path)).map((each) => sight.summary(each)));
  const source = actor.sources.find(({ id }) => id === file?.source);
  return file && source && { source, path: file.path };
}

/** A file that is not Markdown keeps its extension, which says what it is. */
function withExtensionOf(from: string, asked: string): string {
  const extension = posix.extname(from);
  if (asked.toLowerCase().endsWith(extension.toLowerCase())) return asked;
  if (!formatOf(asked)) return asked + extension;
  throw new AppError(
    'invalid_params',
    'A move cannot change the kind of a file.',
    `End the new name in ${extension}.`,
  );
}

/** Only its name ties an exported picture to its drawing. One left behind would stay open when the drawing is hidden. */
async function movingExports(job: Job, { source, path, text }: OpenPage, to: string): Promise<Moving[]> {
  if (!namesDrawing(path) && !isDrawing(text)) return [];
  const { parts, sight } = job;
  await parts.scanners.get(source.id)?.catchUp();
  const newPaths = exportsOf(to);
  const moving: Moving[] = [];
  for (const [at, name] of exportsOf(path).entries()) {
    const files = parts.catalog.spelledLike(source.id, [name]).filter(sight.shows);
    await sight.confirm(files);
    const file = files.find((each) => each.path === name) ?? files[0];
    if (!file) continue;
    const place = await placeFor(job, { source, path: newPaths[at] ?? '' });
    if (place.path !== file.path) moving.push({ from: file.path, to: place.path });
  }
  return moving;
}

export async function move(job: Job, input: MoveInput): Promise<Planned<Written<Moved>>> {
  const other = await otherFile(job, input);
  const located = other ? undefined : await pageToMove(job, input);
  const found = other ?? (located as FoundPage);
  const { source, path: from } = found;
  if (located) {
    await assertChangeable(job, located);
    assertIsFile(job, located);
    if (!isSameName(from, input.to)) assertNamesMarkdown(input.to);
  }
  const asked = input.to.endsWith('/') ? pathIn(input.to.slice(0, -1), nameOf(from)) : input.to;
  const path = located ? newPathIn(job, source, asked, posix.extname(from)) : withExtensionOf(from, asked);
  assertNameHidesNothing(from, path);
  const place = await freePlaceFor(job, { source, path }, from);
  const page = located && (await openPage(job, located));
  if (page) assertRevision(page, input.expectedRevision);
  if (place.path === from) {
    const nothing = { from: slugOf(from), linksUpdated: [], linksNotUpdated: [] };
    const answer = await written(job, page ?? place, page?.fileText ?? '', nothing);
    return { kind: 'move', steps: [], answer: { ...answer, changed: false } };
  }
  await assertIsNoFolder(job, found, asked);

  const pictures = page ? await movingExports(job, page, place.path) : [];
  const { answer: links, ...plan } = await moveFiles(job, source, [
    { from, to: place.path, page },
    ...pictures,
  ]);
  const text = (page && plan.steps[0]?.after) ?? '';
  return {
    ...plan,
    answer: await written(job, { ...page, ...place }, text, { ...links, from: slugOf(from) }),
  };
}
