import { posix } from 'node:path';
import { foldPath } from '../../access/fence.ts';
import { AppError } from '../../contract/errors.ts';
import { parsePage } from '../../markdown/parse-page.ts';
import type { ParsedPage } from '../../markdown/parsed-page.ts';
import type { StoredSource } from '../../state/sources.ts';
import type { Entry } from './change-log.ts';
import { kindOf, slugOf } from '../formats/file-kind.ts';
import { isPageId } from '../queries/page-id.ts';
import { atMostOne, pageNotFound, pageNotFoundBy } from '../queries/refusals.ts';
import { dailyNotePath } from './daily-note.ts';
import type { Actor, Job, Target } from './job.ts';
import { dialectOf } from './link-targets.ts';
import { assertPlainPath, assertPortableNames } from './page-path.ts';
import { mayNotWrite, mayWrite, sourceFor } from './rights.ts';
import { entryAt, readText, realPath, splitAtNew } from './source-folder.ts';

export interface Place {
  source: StoredSource;
  path: string;
}

/** A page as the disk holds it now. */
export interface OpenPage extends Place {
  /** Differs from `path` when the page is a symbolic link, which then has this name. */
  entryPath: string;
  fileText: string;
  parsed: ParsedPage;
  quarantined: boolean;
}

export function isOpen(place: Place): place is OpenPage {
  return 'parsed' in place;
}

function allows(actor: Actor, { source, path }: Place): boolean {
  const dailyNote = actor.inboxOnly ? dailyNotePath(source, actor.now) : undefined;
  return mayWrite(actor, { source: source.id, path }, dailyNote);
}

export async function isWritable({ actor, host }: Job, place: Place): Promise<boolean> {
  return allows(actor, place) && host.reaches(actor.write, place.source.id, place.path);
}

export async function assertWritable(job: Job, place: Place): Promise<void> {
  if (!(await isWritable(job, place))) throw mayNotWrite(job.actor, place.source);
}

/** Whether the path that a page had at the time of a change is open to the caller. */
export async function wasReadable(
  { actor, host, folders }: Job,
  change: Entry,
  path: string,
): Promise<boolean> {
  return folders.accountsFor(change, path) && host.reaches(actor.read, change.source, path);
}

/** Undefined when the caller can see no such page. */
export async function findPage({ actor, host }: Job, target: Target): Promise<OpenPage | undefined> {
  const found = atMostOne(await host.find(actor.read, target.slug, target.source));
  const source = actor.sources.find(({ id }) => id === found?.source);
  if (!found || !source) return undefined;
  const path = realPath(source.folder, found.path) ?? found.path;
  if (kindOf(path) !== 'markdown') {
    throw new AppError(
      'invalid_params',
      'Only Markdown pages can change, and this is a PDF.',
      'Write a page that links to it.',
    );
  }
  const fileText = readText(source.folder, path);
  const parsed = fileText === null ? null : parsePage(fileText, path, dialectOf(source));
  if (fileText === null || !parsed || parsed.private) return undefined;
  const entryPath = entryAt(source.folder, found.path)?.isSymbolicLink()
    ? posix.join(realPath(source.folder, posix.dirname(found.path)) ?? '', posix.basename(found.path))
    : path;
  return { source, path, entryPath, fileText, parsed, quarantined: found.quarantined };
}

export async function openPage(job: Job, target: Target): Promise<OpenPage> {
  const page = await findPage(job, target);
  if (page) return page;
  throw await pageNotFoundBy(target.slug, (name) => job.host.named(job.actor.read, name));
}

/** Where the disk will put a new file, if the caller may write there. Something may be there already. */
async function placeFor(job: Job, { source, path: asked }: Place): Promise<Place> {
  assertPlainPath(asked);
  // Before the disk is read, so that no error tells what lies in a hidden folder.
  await assertWritable(job, { source, path: asked });
  const { existing, fresh } = splitAtNew(source.folder, asked);
  const place = { source, path: posix.join(existing, ...fresh) };
  if (place.path !== asked) await assertWritable(job, place);
  assertPortableNames(fresh);
  return place;
}

/** As `placeFor`, where the caller sees no page but `leaving`. `commitChange` refuses what it cannot see. */
export async function freePlaceFor(job: Job, asked: Place, leaving?: string): Promise<Place> {
  const place = await placeFor(job, asked);
  const { source, path } = place;
  const found = await job.host.find(job.actor.read, slugOf(path), source.id);
  // In any letter case, since the folder may be synced to a disk that holds only one of the two.
  if (found.some((page) => page.path !== leaving && foldPath(page.path) === foldPath(path))) {
    throw new AppError(
      'page_exists',
      'A page already has this slug.',
      'Choose another, or move that page first.',
    );
  }
  return place;
}

export function pathFor(slug: string, extension = '.md'): string {
  assertPlainPath(slug);
  return kindOf(slug) === 'markdown' ? slug : slug + extension;
}

/** The page at the target, or else the place for a new one. */
export async function openOrPlace(job: Job, target: Target): Promise<OpenPage | Place> {
  const page = await findPage(job, target);
  if (page) return page;
  if (isPageId(target.slug)) throw pageNotFound();
  const path = pathFor(target.slug);
  const source = sourceFor(job.actor, target.source, (each) => allows(job.actor, { source: each, path }));
  const place = await placeFor(job, { source, path });
  const respelled = place.path !== path && (await findPage(job, { slug: place.path, source: source.id }));
  return respelled || place;
}
