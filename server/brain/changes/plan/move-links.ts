import { posix } from 'node:path';
import { admits, foldPath } from '../../../access/fence.ts';
import { AppError } from '../../../contract/errors.ts';
import { hiddenLinks } from '../../../markdown/hidden-links.ts';
import { pageNameOf } from '../../../markdown/logseq.ts';
import type { Link } from '../../../markdown/parsed-page.ts';
import { rewriteLinks } from '../../../markdown/rewrite-links.ts';
import { slugOf } from '../../formats/file-kind.ts';
import { formatOf, holdsLinks, isEditable } from '../../formats/table.ts';
import { isOpenByItself } from '../../gate/verdict.ts';
import { guardedFileText } from './guard-text.ts';
import type { Job } from './job.ts';
import {
  besidePage,
  dialectOf,
  exactTarget,
  followingTarget,
  isByName,
  isRelative,
  isSameName,
  relativeTarget,
} from './link-targets.ts';
import { isWritable, type OpenPage, openPages, stepFor } from './open-page.ts';
import { isReadOnly } from '../source-folder.ts';
import { named } from '../../queries/list.ts';
import { groupBy, type Step, type WrittenLink } from '../step.ts';
import { leadsFrom, linksInto } from './written-links.ts';
import type { FileRow } from '../../catalog/catalog.ts';

/** What a move does to links. Whatever the caller gets to see of it depends on visible pages alone. */
export interface LinkPlan {
  /** The move itself, then each page whose links follow it. */
  steps: Step[];
  /** The paths of files that the caller may not write, whose links need to change. */
  leftAlone: string[];
  /** Other pages' links that need to change, as they are written now. */
  outdated: WrittenLink[];
  /** Every link that the move might upset, as it will be written and where it must lead. */
  expected: WrittenLink[];
}

interface Move {
  job: Job;
  moving: OpenPage;
  to: string;
  /** Visible pages that have the new name too. */
  namesakes: string[];
  /** The move itself will wait for the owner, who can as well be asked about every link. */
  isAsked: boolean;
  plan: LinkPlan;
}

function follow(
  { moving, to, namesakes }: Move,
  link: Pick<Link, 'syntax' | 'target'>,
  page: string,
): string {
  if (isByName(moving.source, link)) {
    // A title outranks the file's name.
    const [old, fresh] = [pageNameOf(moving.path), pageNameOf(to)];
    const isRenamed = old !== fresh && !('title' in moving.parsed.properties);
    return isRenamed && foldPath(link.target) === foldPath(old) ? fresh : link.target;
  }
  const after = { page: page === moving.path ? to : page, leadsTo: to };
  return followingTarget(link, { page, leadsTo: moving.path }, after, namesakes.length > 0);
}

function addStep({ job, plan }: Move, page: OpenPage, to: string, retarget: (link: Link) => string): void {
  const { source, path, fileText, parsed } = page;
  const text = rewriteLinks(parsed.text, retarget, dialectOf(source));
  if (text === parsed.text && to === path) return;
  const after = text === parsed.text ? fileText : guardedFileText(job.actor, page, text);
  plan.steps.push(stepFor(page, after, to));
}

/** False for a page that no client may write, such as one over the size limit. That must not stop the move. */
function tryStep(move: Move, page: OpenPage, retarget: (link: Link) => string): boolean {
  try {
    addStep(move, page, page.path, retarget);
    return true;
  } catch (error) {
    if (error instanceof AppError && error.code !== 'link_not_rewritable') return false;
    throw error;
  }
}

/** Whether the caller knows of this file, which for an attachment takes only its folder. */
function isKnown({ sight }: Job, file: FileRow): boolean {
  return isEditable(file.path) ? sight.shows(file) : admits(sight.fence, file.source, file.path);
}

/** No client's change touches a private row, so its links stay as they are written. */
function hiddenTargets({ fileText, path }: OpenPage): string[] {
  return hiddenLinks(fileText, path).map(({ target }) => target);
}

/** The moving page's own links must lead where they did, though they start from another folder. */
async function planLinksOut(move: Move): Promise<void> {
  const { job, moving, to, plan } = move;
  const from = moving.path;
  const unseen = hiddenTargets(moving);
  const targets = [...new Set([...moving.parsed.links.map(({ target }) => target), ...unseen])];
  const oldFiles = await leadsFrom(job.parts, moving.source.id, from, targets);
  const freshFiles = await leadsFrom(job.parts, moving.source.id, to, targets);
  const pathsIn = (files: typeof oldFiles): Map<string, string | undefined> =>
    new Map([...files].map(([target, file]) => [target, file?.path]));
  const [old, fresh] = [pathsIn(oldFiles), pathsIn(freshFiles)];
  const sameFolder = posix.dirname(from) === posix.dirname(to);
  const files = sameFolder ? [] : [...oldFiles.values(), ...freshFiles.values()].filter((file) => !!file);
  await job.sight.assertCurrent(files);
  const hidden = new Set<string | undefined>(
    files.filter((file) => !isKnown(job, file)).map(({ path }) => path),
  );

  function retarget(link: Link): string {
    const { target } = link;
    const leadsTo = hidden.has(old.get(target)) ? undefined : old.get(target);
    if (leadsTo === from) return follow(move, link, from);
    if (sameFolder || isByName(moving.source, link)) return target;
    if (isRelative(link, from, leadsTo))
      return relativeTarget(link, { page: to, leadsTo: besidePage(from, target) });
    const strays = leadsTo !== undefined && fresh.get(target) !== leadsTo && !hidden.has(fresh.get(target));
    return strays ? exactTarget(link, { page: to, leadsTo }) : target;
  }

  addStep(move, moving, to, retarget);
  function expect(was: string, target: string): void {
    const leadsTo = old.get(was);
    if (leadsTo) plan.expected.push({ path: to, target, leadsTo: leadsTo === from ? to : leadsTo });
  }
  for (const link of moving.parsed.links) expect(link.target, retarget(link));
  for (const target of unseen) expect(target, target);
}

/** Gives the targets that the page will have in place of these. */
function planLinksIn(move: Move, page: OpenPage, targets: string[]): string[] {
  const { job, moving, plan } = move;
  const { source, path } = page;
  const links = page.parsed.links.filter(({ target }) => targets.includes(target));
  const outdated = links.filter((each) => follow(move, each, path) !== each.target);
  for (const { target } of outdated) plan.outdated.push({ path, target, leadsTo: moving.path });

  const retarget = (each: Link): string =>
    targets.includes(each.target) ? follow(move, each, path) : each.target;
  const isChangeable =
    !page.quarantined &&
    !isReadOnly(source.folder, { from: path, to: path }) &&
    (move.isAsked || isWritable(job, page));
  if (isChangeable && tryStep(move, page, retarget))
    return [...links.map(retarget), ...hiddenTargets(page).filter((target) => targets.includes(target))];
  if (outdated.length > 0) plan.leftAlone.push(path);
  return targets;
}

/** As `planLinksIn`, for a canvas or base. It follows whether or not its format is shared, so it may refuse nothing. */
function planRelink(move: Move, { path }: FileRow, targets: string[]): string[] {
  const { job, moving, plan } = move;
  const { source } = moving;
  const saved = job.saves.read(source.folder, path);
  if (!saved) return targets;
  const { text: before, ...seen } = saved;
  const followed = new Map<string, string>();
  function retarget(link: Link): string | undefined {
    if (!targets.includes(link.target)) return undefined;
    followed.set(link.target, follow(move, link, path));
    return followed.get(link.target);
  }

  let after: string | undefined;
  try {
    after = formatOf(path)?.relink?.(before, retarget, { path, ...dialectOf(source) });
  } catch (error) {
    if (!(error instanceof AppError)) throw error;
  }
  if (after === before) return targets;
  for (const [target, next] of followed)
    if (next !== target) plan.outdated.push({ path, target, leadsTo: moving.path });
  const step = { ...seen, source: source.id, folder: source.folder, from: path, to: path, before };
  const isChangeable =
    !isReadOnly(source.folder, step) && (move.isAsked || isWritable(job, { source, path }));
  if (after === undefined || !isChangeable) {
    plan.leftAlone.push(path);
    return targets;
  }
  plan.steps.push({ ...step, after });
  return targets.map((target) => followed.get(target) ?? target);
}

export async function planLinks(job: Job, moving: OpenPage, to: string): Promise<LinkPlan> {
  const { parts, sight, actor } = job;
  const { source, path: from } = moving;
  // A link that the index has not met yet would be left behind.
  await parts.scanners.get(source.id)?.catchUp();
  const namesakes = (await named(parts, sight, slugOf(posix.basename(to))))
    .filter((page) => page.source === source.id && page.path !== from && isSameName(page.path, to))
    .map(({ path }) => path);
  const isAsked = actor.inboxOnly || !isWritable(job, moving) || !isWritable(job, { source, path: to });
  const plan: LinkPlan = { steps: [], leftAlone: [], outdated: [], expected: [] };
  const move = { job, moving, to, namesakes, isAsked, plan };

  await planLinksOut(move);
  const linking = groupBy(await linksInto(parts, source.id, from), ({ path }) => path);
  const targetsIn = new Map([...linking].map(([path, links]) => [path, links.map(({ target }) => target)]));
  const files = [...parts.catalog.atEach(source.id, [...linking.keys()]).values()];
  for await (const page of openPages(
    job,
    files.filter(({ path }) => linking.has(path)),
  ))
    targetsIn.set(page.path, planLinksIn(move, page, targetsIn.get(page.path) ?? []));
  const others = files.filter(({ path }) => linking.has(path) && holdsLinks(path) && !isEditable(path));
  await sight.assertCurrent(others);
  for (const file of others.filter((each) => isOpenByItself(parts, each, sight.fence)))
    targetsIn.set(file.path, planRelink(move, file, targetsIn.get(file.path) ?? []));
  for (const [path, targets] of targetsIn)
    for (const target of targets) plan.expected.push({ path, target, leadsTo: to });
  // Under its new name the page may catch links that are meant for a namesake.
  for (const namesake of namesakes)
    plan.expected = plan.expected.concat(await linksInto(parts, source.id, namesake));
  return plan;
}
