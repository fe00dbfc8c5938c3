import { posix } from 'node:path';
import { foldPath } from '../../../access/fence.ts';
import type { Dialect } from '../../../markdown/parse-page.ts';
import type { Link } from '../../../markdown/parsed-page.ts';
import { simplifiedSlug } from '../../../markdown/simplified-slug.ts';
import type { StoredSource } from '../../../state/sources.ts';
import { slugOf, SOURCE_PREFIX } from '../../formats/slug.ts';
import { isEditable } from '../../formats/table.ts';

/** The two ends of a link, as paths in one source. */
export interface Ends {
  page: string;
  leadsTo: string;
}

type Written = Pick<Link, 'syntax' | 'target'>;

export function dialectOf({ kind }: StoredSource): Dialect {
  return { logseq: kind === 'logseq' };
}

/** Logseq links by a page's name alone, so such a link must never be given a path. */
export function isByName({ kind }: StoredSource, { syntax }: Written): boolean {
  return kind === 'logseq' && (syntax === 'wiki' || syntax === 'tag');
}

export function isSameName(one: string, other: string): boolean {
  return foldPath(slugOf(posix.basename(one))) === foldPath(slugOf(posix.basename(other)));
}

function namesFile(target: string, path: string): boolean {
  const [name, fileName] = [posix.basename(target.replace(SOURCE_PREFIX, '')), posix.basename(path)];
  return isSameName(name, fileName) || isSameName(target, fileName) || name === simplifiedSlug(fileName);
}

export function besidePage(page: string, target: string): string {
  return posix.join(posix.dirname(page), target);
}

function isDotted(target: string): boolean {
  return /^\.\.?\//.test(target);
}

/** Whether a link is a path from its page's folder. A Markdown link that leads nowhere known is taken for one. */
export function isRelative({ syntax, target }: Written, page: string, leadsTo?: string): boolean {
  if (isDotted(target)) return true;
  if (syntax !== 'markdown' || target.startsWith('/')) return false;
  return leadsTo === undefined || foldPath(slugOf(besidePage(page, target))) === foldPath(slugOf(leadsTo));
}

/** `path` with the extension if the old target had one. */
function endedLike(target: string, path: string): string {
  return isEditable(target) ? path : slugOf(path);
}

export function relativeTarget({ syntax, target }: Written, { page, leadsTo }: Ends): string {
  const wayTo = (path: string): string => posix.relative(`/${posix.dirname(page)}`, `/${path}`) || '.';
  const way = leadsTo.startsWith('../') ? posix.join(wayTo(''), leadsTo) : wayTo(leadsTo);
  const dotted = (syntax === 'wiki' || target.startsWith('./')) && !isDotted(way);
  return (
    (dotted ? './' : '') + endedLike(target, way) + (target.endsWith('/') && !way.endsWith('/') ? '/' : '')
  );
}

/** A target that can mean only one file. */
export function exactTarget(link: Written, ends: Ends): string {
  const { syntax, target } = link;
  if (target.startsWith('/')) return `/${endedLike(target, ends.leadsTo)}`;
  if (syntax === 'markdown' || isDotted(target)) return relativeTarget(link, ends);
  return (SOURCE_PREFIX.exec(target)?.[0] ?? '') + endedLike(target, ends.leadsTo);
}

/** A link's target after the page that it leads to has moved, in the style that it was written in. */
export function followingTarget(link: Written, before: Ends, after: Ends, nameIsShared: boolean): string {
  const { target } = link;
  if (isRelative(link, before.page, before.leadsTo)) return relativeTarget(link, after);
  // A title or an alias moves with the page.
  if (!namesFile(target, before.leadsTo)) return target;
  if (target.includes('/') || SOURCE_PREFIX.test(target)) {
    const fromTop = link.syntax === 'markdown' && !target.startsWith('/');
    return fromTop ? endedLike(target, after.leadsTo) : exactTarget(link, after);
  }
  if (nameIsShared) return exactTarget(link, after);
  const name = posix.basename(after.leadsTo);
  return name === posix.basename(before.leadsTo) ? target : endedLike(target, name);
}
