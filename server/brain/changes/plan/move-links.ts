import { admits, foldPath } from '../../../access/fence.ts';
import { AppError } from '../../../contract/errors.ts';
import { readHead } from '../../../markdown/head.ts';
import { hiddenTargets } from '../../formats/hidden-links.ts';
import { pageNameOf } from '../../../markdown/logseq.ts';
import type { Link } from '../../../markdown/parsed-page.ts';
import type { LinkMarks } from '../../../markdown/rewrite-links.ts';
import type { StoredSource } from '../../../state/sources.ts';
import type { FileRow } from '../../catalog/catalog.ts';
import { resolveLink } from '../../catalog/link-graph.ts';
import type { Retarget } from '../../formats/format.ts';
import { foldedNameOf } from '../../formats/slug.ts';
import { holdsLinks, isEditable } from '../../formats/table.ts';
import { isOpenByItself } from '../../gate/verdict.ts';
import { folderOf } from '../../paths.ts';
import { takingTurns } from '../../sync/walk.ts';
import { isReadOnly } from '../source-folder.ts';
import { groupBy, type Plan, type Step, type WrittenLink } from '../step.ts';
import type { Job } from './job.ts';
import {
  besidePage,
  exactTarget,
  followingTarget,
  isByName,
  isRelative,
  isSameName,
  relativeTarget,
} from './link-targets.ts';
import { pagesWithBlocks, withBlocksFollowing } from './move-bases.ts';
import { isWritable, type OpenPage, openPages, stepFor } from './open-page.ts';
import { guarded, marksIn, relinked, workOn } from './rewrite-page.ts';
import { leadsFrom, linksInto } from './written-links.ts';

/** A file that the caller can see, and its new path. */
export interface Moving {
  from: string;
  to: string;
  /** Left out for a file that is not Markdown. */
  page?: OpenPage | undefined;
}

/** What a move does to links. Whatever the caller gets to see of it depends on visible pages alone. */
export interface LinkPlan extends Required<Pick<Plan, 'outdated' | 'expected'>> {
  /** The files that move, then each one whose links follow them. */
  steps: Step[];
  /** The paths of files that the caller may not write, whose links need to change. */
  leftAlone: string[];
}

interface Move {
  job: Job;
  source: StoredSource;
  /** By the old path. */
  moving: Map<string, Moving>;
  /** The new path of each folder that moves, by its old one. */
  folders: Map<string, string>;
  /** The old paths of those whose new name another visible file has too. */
  sharingName: Set<string>;
  /** The move itself will wait for the owner, who can as well be asked about every link. */
  isAsked: boolean;
  plan: LinkPlan;
}

const newPathOf = ({ moving }: Move, path: string): string => moving.get(path)?.to ?? path;

/** The new target of a link in `page` that leads to a moving file. */
function follow(move: Move, link: Link, page: string, { from, to, page: moved }: Moving): string {
  if (moved && isByName(move.source, link)) {
    // A title outranks the file's name.
    const [old, fresh] = [pageNameOf(from), pageNameOf(to)];
    const isRenamed = old !== fresh && !('title' in readHead(moved.text).properties);
    return isRenamed && foldPath(link.target) === foldPath(old) ? fresh : link.target;
  }
  const after = { page: newPathOf(move, page), leadsTo: to };
  return followingTarget(link, { page, leadsTo: from }, after, move.sharingName.has(from));
}

/** A file's step, with new targets in its links. One that can hold none only moves, and is not read. */
async function relinkedStep(
  { job, source }: Move,
  { from, to, page }: Moving,
  retarget: Retarget,
  marks?: LinkMarks,
): Promise<Step> {
  if (page) {
    const text = await relinked(job, page, retarget, marks);
    return stepFor(page, text === page.text ? page.fileText : await guarded(job, page, text), to);
  }
  const step = { source: source.id, folder: source.folder, from, to, before: null, after: null };
  const saved = holdsLinks(from) ? job.saves.read(source.folder, from) : null;
  if (!saved) return step;
  const { text, ...seen } = saved;
  return {
    ...step,
    ...seen,
    before: text,
    after: await relinked(job, { source, path: from, text }, retarget),
  };
}

/** Whether the caller knows of this file, which for an attachment takes only its folder. */
function isKnown({ sight }: Job, file: FileRow): boolean {
  return isEditable(file.path) ? sight.shows(file) : admits(sight.fence, file.source, file.path);
}

/** No client's change touches a private row, so its links stay as they are written. */
function targetsInRowsOf(page: OpenPage | undefined): string[] {
  return page ? hiddenTargets(page.fileText, page.path) : [];
}

function indexedTargets({ job, source }: Move, path: string): string[] {
  const file = job.parts.catalog.at(source.id, path);
  return file ? job.parts.catalog.linksOf(file.id).map(([target]) => target) : [];
}

/** A moving file's own links must lead where they did, though they start from another folder. */
async function planLinksOut(move: Move, moving: Moving): Promise<void> {
  const { job, source, plan } = move;
  const { from, to, page } = moving;
  const unseen = targetsInRowsOf(page);
  const marks = page && (await marksIn(job, page));
  const targets = [...(marks?.links.map(({ target }) => target) ?? indexedTargets(move, from)), ...unseen];
  const old = await leadsFrom(job.parts, source.id, from, targets);
  const fresh = await leadsFrom(job.parts, source.id, to, targets);
  const sameFolder = folderOf(from) === folderOf(to);
  const files = sameFolder ? [] : [...old.values(), ...fresh.values()].filter((file) => !!file);
  await job.sight.assertCurrent(files);
  const hidden = new Set<string | undefined>(
    files.filter((file) => !isKnown(job, file)).map(({ path }) => path),
  );

  function newTarget(link: Link): string {
    const { target } = link;
    const [was, willBe] = [old.get(target)?.path, fresh.get(target)?.path];
    const leadsTo = hidden.has(was) ? undefined : was;
    const moved = move.moving.get(leadsTo ?? '');
    if (moved) return follow(move, link, from, moved);
    if (sameFolder || isByName(source, link)) return target;
    if (isRelative(link, from, leadsTo)) {
      const path = besidePage(from, target);
      const folder = leadsTo ? undefined : move.folders.get(path.replace(/\/$/, ''));
      return relativeTarget(link, { page: to, leadsTo: folder ?? path });
    }
    const strays = leadsTo !== undefined && willBe !== leadsTo && !hidden.has(willBe);
    return strays ? exactTarget(link, { page: to, leadsTo }) : target;
  }

  function expect(was: string, target: string): string {
    const leadsTo = old.get(was)?.path;
    if (leadsTo) plan.expected.push({ path: to, target, leadsTo: newPathOf(move, leadsTo) });
    return target;
  }

  // The text of a quarantined page is not the caller's to change.
  const retarget = (link: Link): string =>
    expect(link.target, page?.quarantined ? link.target : newTarget(link));
  plan.steps.push(await relinkedStep(move, moving, retarget, marks));
  for (const target of unseen) expect(target, target);
}

/** Undefined for a file that no client may write, such as one over the size limit. That must not stop the move. */
async function tryStep(move: Move, file: Moving, retarget: Retarget): Promise<Step | undefined> {
  try {
    return await relinkedStep(move, file, retarget);
  } catch (error) {
    // A canvas follows whether or not its format is shared, so it may refuse nothing.
    if (error instanceof AppError && (!file.page || error.code !== 'link_not_rewritable')) return undefined;
    throw error;
  }
}

function mayChange({ job, source, isAsked }: Move, path: string): boolean {
  return (
    !isReadOnly(source.folder, { from: path, to: path }) && (isAsked || isWritable(job, { source, path }))
  );
}

/** Makes a file's links follow the moving files. Gives those links as they will be written. */
async function planLinksIn(
  move: Move,
  path: string,
  page: OpenPage | undefined,
  links: WrittenLink[],
): Promise<WrittenLink[]> {
  const { job, plan } = move;
  const byTarget = new Map(links.map((link) => [link.target, link]));
  const outdated = new Set<WrittenLink>();
  const followed: WrittenLink[] = [];
  function retarget(link: Link): string {
    const written = byTarget.get(link.target);
    const moved = move.moving.get(written?.leadsTo ?? '');
    if (!written || !moved) return link.target;
    const target = follow(move, link, path, moved);
    if (target !== link.target) outdated.add(written);
    followed.push({ ...written, target });
    return target;
  }

  const isChangeable = !page?.quarantined && mayChange(move, path);
  // A page that stays as it is must not refuse the move, so its links are only looked at.
  if (page && !isChangeable) (await marksIn(job, page)).links.forEach(retarget);
  const step =
    page && !isChangeable ? undefined : await tryStep(move, { from: path, to: path, page }, retarget);
  plan.outdated.push(...outdated);
  if (!step || !isChangeable) {
    if (outdated.size > 0) plan.leftAlone.push(path);
    return links;
  }
  if (step.after !== step.before) plan.steps.push(step);
  return [...followed, ...targetsInRowsOf(page).flatMap((target) => byTarget.get(target) ?? [])];
}

/** The links to these files from files that do not move. */
async function linksFromOutside({ job, source, moving }: Move, paths: string[]): Promise<WrittenLink[]> {
  const links = await linksInto(job.parts, source.id, paths);
  return links.filter(({ path }) => !moving.has(path));
}

async function planEachLinkIn(move: Move): Promise<void> {
  const { job, source, moving, plan } = move;
  const { parts, sight } = job;
  const pause = takingTurns();
  const inward = await linksFromOutside(move, [...moving.keys()]);
  const linking: Map<string, WrittenLink[]> = groupBy(inward, ({ path }) => path);
  const planFor = async (path: string, page?: OpenPage): Promise<unknown> =>
    linking.set(path, await planLinksIn(move, path, page, linking.get(path) ?? []));

  const found = parts.catalog.atEach(source.id, [...linking.keys()]);
  const files = [...found.values()].filter(({ path }) => linking.has(path));
  for await (const page of openPages(job, files)) await planFor(page.path, page);
  const others = files.filter(({ path }) => holdsLinks(path) && !isEditable(path));
  await sight.assertCurrent(others);
  for (const file of others.filter((each) => isOpenByItself(parts, each, sight.fence))) {
    await pause();
    await planFor(file.path);
  }
  for (const link of [...linking.values()].flat())
    plan.expected.push({ ...link, leadsTo: newPathOf(move, link.leadsTo) });
}

/** The page's step, with its `base` code blocks following the move. Undefined when they need to and cannot. */
async function withBlocks(move: Move, page: OpenPage, step: Step): Promise<Step | undefined> {
  const { job, source, moving, folders } = move;
  const { parts, sight } = job;
  function retarget(link: Link): string | undefined {
    const file = resolveLink(parts.catalog, sight.shows, { source: source.id, path: page.path }, link.target);
    const moved = file?.source === source.id ? moving.get(file.path) : undefined;
    return moved && follow(move, link, page.path, moved);
  }
  const fileText = step.after ?? page.fileText;
  const text = await workOn(job, fileText.length, 'visibleText', fileText, page.releases);
  try {
    const followed = await withBlocksFollowing(text, retarget, folders);
    if (followed === text) return step;
    return mayChange(move, page.path) ? { ...step, after: await guarded(job, page, followed) } : undefined;
  } catch (error) {
    if (error instanceof AppError) return undefined;
    throw error;
  }
}

async function planBaseBlocks(move: Move): Promise<void> {
  const { job, source, moving, folders, sharingName, plan } = move;
  // A file that moves with its folder keeps its name, which needs a path only if another file has it too.
  const paths = folders.size > 0 ? [...folders.keys(), ...sharingName] : [...moving.keys()];
  const byPath = new Map(plan.steps.map((step) => [step.from, step]));
  for await (const page of pagesWithBlocks(job, source, paths)) {
    const planned = byPath.get(page.path) ?? stepFor(page, page.fileText);
    const step = await withBlocks(move, page, planned);
    if (step && step !== planned) byPath.set(page.path, step);
    if (!step && !plan.leftAlone.includes(page.path)) plan.leftAlone.push(page.path);
  }
  plan.steps = [...byPath.values()];
}

function nameTaken(slug: string): AppError {
  return new AppError(
    'page_exists',
    `"${slug}" has that name already, and Logseq tells pages apart by name alone, whatever their folder. Nothing was moved.`,
    'Choose another name. For a namespace, pass to as a link, such as [[house/Roof]].',
  );
}

/**
 * Notes which new names are shared. Under its new name a file may catch links that are meant for another. Those are
 * left to the owner: where such a link leads may depend on hidden files, so rewriting it could give them away.
 */
async function planNamesakes(move: Move): Promise<void> {
  const { job, source, moving, plan } = move;
  const { parts, sight } = job;
  const pause = takingTurns();
  for (const [name, group] of groupBy([...moving.values()], ({ to }) => foldedNameOf(to))) {
    await pause();
    const named = parts.catalog
      .byIds(parts.catalog.idsNamed(name))
      .filter((file) => file.source === source.id);
    const namesakes = named.filter((file) => isSameName(file.path, group[0].to) && sight.shows(file));
    await sight.confirm(namesakes);
    for (const { from, to, page } of group) {
      const other = namesakes.find(({ path }) => path !== from);
      if (!other) continue;
      if (page && source.kind === 'logseq' && !isSameName(from, to))
        throw nameTaken(sight.summary(other).slug);
      move.sharingName.add(from);
    }
    const staying = named.map(({ path }) => path).filter((path) => !moving.has(path));
    for (const link of await linksFromOutside(move, staying)) plan.expected.push(link);
  }
}

/** The steps that move these files of one source, and keep every link that the caller may write. */
export async function planLinks(
  job: Job,
  source: StoredSource,
  files: Moving[],
  folders: Move['folders'],
): Promise<LinkPlan> {
  const { parts, actor } = job;
  // A link that the index has not met yet would be left behind.
  await parts.scanners.get(source.id)?.catchUp();
  const isAsked =
    actor.inboxOnly ||
    files.some(({ from, to }) => [from, to].some((path) => !isWritable(job, { source, path })));
  const plan: LinkPlan = { steps: [], leftAlone: [], outdated: [], expected: [] };
  const moving = new Map(files.map((file) => [file.from, file]));
  const move: Move = { job, source, moving, folders, sharingName: new Set(), isAsked, plan };

  await planNamesakes(move);
  const pause = takingTurns();
  for (const file of files) {
    await pause();
    await planLinksOut(move, file);
  }
  await planEachLinkIn(move);
  await planBaseBlocks(move);
  return plan;
}
