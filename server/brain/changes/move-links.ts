import { posix } from 'node:path';
import { admits, foldPath } from '../../access/fence.ts';
import { AppError } from '../../contract/errors.ts';
import { hiddenLinks } from '../../markdown/hidden-links.ts';
import { pageNameOf } from '../../markdown/logseq.ts';
import type { Link } from '../../markdown/parsed-page.ts';
import { rewriteLinks } from '../../markdown/rewrite-links.ts';
import { byPage } from './stale-links.ts';
import { kindOf, slugOf } from '../formats/file-kind.ts';
import type { WrittenLink } from '../queries/links.ts';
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
import { findPage, isWritable, type OpenPage } from './open-page.ts';
import { isReadOnly } from './source-folder.ts';
import type { Step } from './step.ts';

/** What a move does to links. Whatever the caller gets to see of it depends on visible pages alone. */
export interface LinkPlan {
  /** The move itself, then each page whose links follow it. */
  steps: Step[];
  /** Pages that the caller can see but not write, whose links need to change. */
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
  plan.steps.push({
    ref: job.refs.refOf({ source: source.id, path }),
    from: path,
    to,
    before: fileText,
    after,
  });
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

async function isVisible({ job, moving }: Move, path: string): Promise<boolean> {
  const { id } = moving.source;
  if (kindOf(path) !== 'markdown') return admits(job.actor.read, id, path);
  return (await job.host.find(job.actor.read, slugOf(path), id)).some((page) => page.path === path);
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
  const leads = async (page: string): Promise<Map<string, string | undefined>> => {
    const paths = await job.host.resolve(moving.source.id, page, targets);
    return new Map(targets.map((target, index) => [target, paths[index] ?? undefined]));
  };
  const [old, fresh] = [await leads(from), await leads(to)];
  const sameFolder = posix.dirname(from) === posix.dirname(to);
  const hidden = new Set<string | undefined>();
  for (const path of sameFolder ? [] : new Set([...old.values(), ...fresh.values()])) {
    if (path && !(await isVisible(move, path))) hidden.add(path);
  }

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

async function planLinksIn(move: Move, path: string, targets: string[]): Promise<void> {
  const { job, moving, to, plan } = move;
  const { source } = moving;
  const link = (target: string): WrittenLink => ({ path, target, leadsTo: to });
  const found = await findPage(job, { slug: slugOf(path), source: source.id }).catch(() => undefined);
  const page = found?.path === path ? found : undefined;
  const links = page?.parsed.links.filter(({ target }) => targets.includes(target)) ?? [];
  const outdated = links.filter((each) => follow(move, each, path) !== each.target);
  plan.outdated.push(...outdated.map(({ target }) => link(target)));

  const retarget = (each: Link): string =>
    targets.includes(each.target) ? follow(move, each, path) : each.target;
  const isChangeable =
    page &&
    !page.quarantined &&
    !isReadOnly(source.folder, { from: path, to: path }) &&
    (await isWritable(job, page));
  if (isChangeable && tryStep(move, page, retarget)) {
    const unseen = hiddenTargets(page).filter((target) => targets.includes(target));
    plan.expected.push(...[...links.map(retarget), ...unseen].map(link));
    return;
  }
  if (outdated.length > 0) plan.leftAlone.push(slugOf(path));
  plan.expected.push(...targets.map(link));
}

export async function planLinks(job: Job, moving: OpenPage, to: string): Promise<LinkPlan> {
  const { source, path: from } = moving;
  const linksTo = async (path: string): Promise<WrittenLink[]> =>
    (await job.host.linksTouching(source.id, path)).filter(
      (link) => link.leadsTo === path && link.path !== from,
    );
  const namesakes = (await job.host.named(job.actor.read, slugOf(posix.basename(to))))
    .filter((page) => page.source === source.id && page.path !== from && isSameName(page.path, to))
    .map(({ path }) => path);
  const plan: LinkPlan = { steps: [], leftAlone: [], outdated: [], expected: [] };
  const move = { job, moving, to, namesakes, plan };

  await planLinksOut(move);
  for (const [path, links] of byPage(await linksTo(from))) {
    await planLinksIn(
      move,
      path,
      links.map(({ target }) => target),
    );
  }
  // Under its new name the page may catch links that are meant for a namesake.
  for (const namesake of namesakes) plan.expected = plan.expected.concat(await linksTo(namesake));
  return plan;
}
