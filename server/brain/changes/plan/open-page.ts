import { posix } from 'node:path';
import { AppError } from '../../../contract/errors.ts';
import { parsePage } from '../../../markdown/parse-page.ts';
import type { ParsedPage } from '../../../markdown/parsed-page.ts';
import { nearMissOf, stateOf } from '../../catalog/content.ts';
import { isReleasedBy, type SecretReleases, secretReleasesOf } from '../../catalog/secrets.ts';
import type { StoredSource } from '../../../state/sources.ts';
import { pathOf, slugOf } from '../../formats/slug.ts';
import { formatOf, isEditable, namesOtherFile } from '../../formats/table.ts';
import { atMostOne, pageNotFound, pageNotFoundBy } from '../../queries/refusals.ts';
import type { Job, Target } from './job.ts';
import { dialectOf } from './link-targets.ts';
import { assertPlainPath, assertPortableNames } from './page-path.ts';
import { mayNotWrite, mayWrite, sourceFor } from '../rights.ts';
import { entryAt, realPath, splitAtNew } from '../source-folder.ts';
import type { FileRow } from '../../catalog/catalog.ts';
import { type Standing, standingOf } from '../../gate/page-text.ts';
import { reaches } from '../../gate/reach.ts';
import { named } from '../../queries/list.ts';
import { decodePageId, isPageId } from '../../queries/page-id.ts';
import { findPages, type FoundPage as PageMeant } from '../../queries/find-pages.ts';
import { dailyNotesNamed } from '../../daily-note.ts';
import { namedPage } from '../../../markdown/named-page.ts';
import { foldName } from '../../paths.ts';
import { read } from '../../queries/read.ts';
import { takingTurns } from '../../sync/walk.ts';
import type { PastStep } from '../history/change-log.ts';
import type { Step } from '../step.ts';
import type { SavedFile } from './saves.ts';

const CONFIRMED_AT_ONCE = 500;

export interface Place {
  source: StoredSource;
  path: string;
  /** Set for a page that has been read. */
  releases?: SecretReleases | undefined;
}

/** A page that the caller can see. */
export interface FoundPage extends Place {
  /** Differs from `path` when the page is a symbolic link, which then has this name. */
  entryPath: string;
  /** The heading or block that the client's link named. */
  anchor?: string | undefined;
  quarantined: boolean;
}

/** A page as the disk holds it now. */
export interface OpenPage extends FoundPage, Standing, Omit<SavedFile, 'text'> {
  fileText: string;
  releases: SecretReleases;
}

export function isOpen(place: Place): place is OpenPage {
  return 'fileText' in place;
}

/** The step that gives a place this file text. With `to`, an open page moves there. */
export function stepFor(place: OpenPage | Place, after: string, to = place.path): Step {
  const step = { source: place.source.id, folder: place.source.folder, from: null, to, before: null, after };
  if (!isOpen(place)) return step;
  const { path, fileText, savedAt, isInEditor } = place;
  return { ...step, from: path, before: fileText, savedAt, isInEditor };
}

/** The slug of a file in sight, for an answer or a refusal. The gate records that its name may leave. */
export function nameToTell({ parts, sight }: Job, source: string, path: string): string {
  const file = parts.catalog.at(source, path);
  return file ? sight.summary(file).slug : slugOf(path);
}

/** Whether the grant lets the caller write here without asking the owner. */
export function isWritable({ actor }: Job, { source, path }: Place): boolean {
  return mayWrite(actor, { source: source.id, path }, actor.now);
}

/** Refuses early what the policy would refuse in the end, so that a client hears of the cause that matters first. */
export async function assertWritable(job: Job, place: Place): Promise<void> {
  const { parts, sight, actor } = job;
  const isAllowed = actor.ask || isWritable(job, place);
  if (isAllowed && (await reaches(parts, sight, place.source.id, place.path))) return;
  throw mayNotWrite(actor, place.source.id);
}

/** Whether the path that a page had at the time of a change is open to the caller. */
export async function wasReadable(
  { parts, sight, history }: Job,
  change: Pick<PastStep, 'id' | 'source' | 'folder'>,
  path: string,
): Promise<boolean> {
  return history.folders.accountsFor(change, path) && reaches(parts, sight, change.source, path);
}

/** The pages that a slug, an id, a link as written or a day may mean. */
async function pagesMeant(
  { parts, sight, history, actor }: Job,
  { slug, source }: Target,
): Promise<PageMeant[]> {
  if (isPageId(slug)) {
    const key = history.refs.pageOf(decodePageId(slug));
    const pages = key ? await read(parts, sight, key.slug, { source: key.source }) : [];
    return pages.filter((page) => page.slug === key?.slug);
  }
  const dailyNotes = dailyNotesNamed(slug, actor.sources, actor.now);
  return findPages(parts, sight, slug, { source, dailyNotes, byName: false });
}

function notEditable(path: string): AppError {
  const format = formatOf(path);
  const reason = format ? `${format.label} can only be read` : 'such files can be neither read nor written';
  return new AppError(
    'invalid_params',
    `Only Markdown pages can be written, and "${posix.basename(path)}" names another format: ${reason}.`,
    'Write a Markdown page instead. For one with this very name, end the slug in ".md".',
  );
}

/** Otherwise `Movies.base` would quietly become `Movies.base.md`. */
export function assertNamesMarkdown(slug: string): void {
  const { target, form } = namedPage(slug);
  const name = form === 'link' ? target : slug;
  if (namesOtherFile(name)) throw notEditable(name);
}

function anchorRefused(): AppError {
  return new AppError(
    'invalid_params',
    'The slug has an anchor, but this write is not to one section or block.',
    'Leave out the part from "#" to write to the whole page. For a part of it, use edit_page with edits, or with a heading.',
  );
}

/** For a text that the catalog does not have. */
export function standingIn(parsed: ParsedPage, path: string): Standing {
  return { text: parsed.text, state: stateOf(parsed), nearMiss: nearMissOf(path, parsed) };
}

/** Reads a page that the gate has confirmed. Undefined when it has since gone, or become private. */
function readPage({ parts, saves }: Job, found: FoundPage): OpenPage | undefined {
  const { source, path } = found;
  const file = saves.read(source.folder, path);
  if (!file) return undefined;
  const { text: fileText, ...seen } = file;
  const place = { source: source.id, path };
  const releases = secretReleasesOf(parts, place);
  const standing =
    standingOf(parts, place, fileText) ??
    standingIn(parsePage(fileText, path, { ...dialectOf(source), isReleased: isReleasedBy(releases) }), path);
  return standing.state === 'private' ? undefined : { ...found, ...seen, ...standing, fileText, releases };
}

async function lookUp(job: Job, target: Target): Promise<FoundPage | undefined> {
  const found = atMostOne(await pagesMeant(job, target));
  const source = job.actor.sources.find(({ id }) => id === found?.source);
  if (!found || !source) return undefined;
  const { anchor } = found;
  if (anchor !== undefined && !target.takesAnchor?.(anchor)) throw anchorRefused();
  const path = realPath(source.folder, found.path) ?? found.path;
  if (!isEditable(path)) throw notEditable(path);
  const entryPath = entryAt(source.folder, found.path)?.isSymbolicLink()
    ? posix.join(realPath(source.folder, posix.dirname(found.path)) ?? '', posix.basename(found.path))
    : path;
  return { source, path, entryPath, anchor, quarantined: found.quarantined };
}

/** Undefined when the caller can see no such page. */
export async function findPage(job: Job, target: Target): Promise<OpenPage | undefined> {
  const pause = takingTurns();
  const found = await lookUp(job, target);
  await pause();
  return found && readPage(job, found);
}

/** Without its text, for the refusals that need not wait until a save of the page has ended. */
export async function locatePage(job: Job, target: Target): Promise<FoundPage> {
  const found = await lookUp(job, target);
  if (found) return found;
  throw await pageNotFoundBy(target.slug, (name) => named(job.parts, job.sight, name));
}

export async function openPage(job: Job, target: Target | FoundPage): Promise<OpenPage> {
  const pause = takingTurns();
  const found = 'slug' in target ? await locatePage(job, target) : target;
  await pause();
  const page = readPage(job, found);
  if (page) return page;
  throw pageNotFound();
}

/** Comes before any of many files is read, since one that the catalog had wrong starts the whole plan again. */
export async function confirmAll({ sight }: Job, files: FileRow[]): Promise<void> {
  const pause = takingTurns();
  for (let at = 0; at < files.length; at += CONFIRMED_AT_ONCE) {
    await pause();
    const some = files.slice(at, at + CONFIRMED_AT_ONCE);
    await sight.assertCurrent(some.filter((file) => !sight.shows(file)));
    await sight.confirm(some.filter(sight.shows));
  }
}

/** The Markdown pages among these files that the caller can see. Other calls get their turn between them. */
export async function* openPages(job: Job, files: FileRow[]): AsyncGenerator<OpenPage> {
  const { sight, actor } = job;
  const pause = takingTurns();
  const shown = files.filter((file) => isEditable(file.path) && sight.shows(file));
  await confirmAll(job, shown);
  for (const file of shown) {
    await pause();
    const source = actor.sources.find(({ id }) => id === file.source);
    const { path } = file;
    const page =
      source && readPage(job, { source, path, entryPath: path, quarantined: sight.isQuarantined(file) });
    if (page) yield page;
  }
}

/** Where the disk will put a new file, if the caller may write there. Something may be there already. */
export async function placeFor(job: Job, { source, path: asked }: Place): Promise<Place> {
  assertPlainPath(asked);
  // Before the disk is read, so that no error tells what lies in a hidden folder.
  await assertWritable(job, { source, path: asked });
  const { existing, fresh } = splitAtNew(source.folder, asked);
  const place = { source, path: job.history.folders.respelled(source.folder, existing, fresh) };
  if (place.path !== asked) await assertWritable(job, place);
  assertPortableNames(fresh);
  return place;
}

/** As `placeFor`, where the caller sees no page but `leaving`. The policy refuses what it cannot see. */
export async function freePlaceFor(job: Job, asked: Place, leaving?: string): Promise<Place> {
  const place = await placeFor(job, asked);
  const { source, path } = place;
  const found = await read(job.parts, job.sight, slugOf(path), { source: source.id });
  // In any letter case, since the folder may be synced to a disk that holds only one of the two.
  if (found.some((page) => page.path !== leaving && foldName(page.path) === foldName(path))) {
    throw new AppError(
      'page_exists',
      'A page already has this slug.',
      'Choose another, or move that page first.',
    );
  }
  return place;
}

export function pathFor(slug: string, extension?: string): string {
  assertPlainPath(slug);
  return pathOf(slug, extension);
}

/** A day is its daily note, and a link is its target, which Logseq keeps in `pages/`. */
export function newPathIn({ actor }: Job, source: StoredSource, slug: string, extension?: string): string {
  const { target, anchor, form } = namedPage(slug);
  const [dailyNote] = dailyNotesNamed(slug, [source], actor.now);
  if (form !== 'link' && !dailyNote) return pathFor(slug, extension);
  if (anchor !== undefined) throw anchorRefused();
  return (
    dailyNote?.path ??
    pathFor(source.kind === 'logseq' ? `pages/${target.replaceAll('/', '___')}` : target, extension)
  );
}

/** The page at the target, or else the place for a new one. */
export async function openOrPlace(job: Job, target: Target): Promise<OpenPage | Place> {
  const page = await findPage(job, target);
  if (page) return page;
  if (isPageId(target.slug)) throw pageNotFound();
  const source = sourceFor(job.actor, target.source, (each) =>
    isWritable(job, { source: each, path: newPathIn(job, each, target.slug) }),
  );
  const path = newPathIn(job, source, target.slug);
  const place = await placeFor(job, { source, path });
  const respelled = place.path !== path && (await findPage(job, { slug: place.path, source: source.id }));
  return respelled || place;
}
