import { hash } from 'node:crypto';
import { posix } from 'node:path';
import { foldPath } from '../../access/fence.ts';
import { mayHaveBaseBlocks } from '../../markdown/embedded-bases.ts';
import type { ParsedPage } from '../../markdown/parsed-page.ts';
import type { StoredLink } from './content.ts';
import { namesMeantBy, slugOf } from '../formats/slug.ts';
import { wholePageTags } from './stored-tasks.ts';
import type { PageFilter } from './page-filter.ts';
import { folderOf, foldersAbove, nameOf } from '../paths.ts';

// A term is something that a page can be looked up by. It is hashed into one plain word for FTS5.
function term(kind: string, text: string): string {
  return hash('sha256', `${kind} ${foldPath(text)}`).slice(0, 16);
}

/** For one hash of a sketch. */
export const runTerm = (hash: number): string => `r${hash.toString(36)}`;

const OPEN_TASKS = 'tasks';
const BASE_BLOCKS = 'bases';

export const wholePageTagTerm = (tag: string): string => term('page tag', tag);

/** The path that a link spells out from the root or from its page; null for one that goes by name. */
export function spelledPath(fromPath: string, target: string): string | null {
  if (target.startsWith('/')) return posix.normalize(target).slice(1);
  return /^\.\.?\//.test(target) ? posix.join(folderOf(fromPath), target) : null;
}

function targetTerms(fromPath: string, target: string): string[] {
  const path = spelledPath(fromPath, target);
  return path === null
    ? namesMeantBy(target).map((name) => term('name', name))
    : [term('path', slugOf(path))];
}

export function linkTerms(fromPath: string, links: StoredLink[]): string[] {
  return [...new Set(links.map(([target]) => target))].flatMap((target) => targetTerms(fromPath, target));
}

/** The terms of every link that could lead to a file with these slugs and names. */
export function backlinkTerms(slugs: string[], names: string[]): string[] {
  const byPath = [...new Set(slugs)].map((slug) => term('path', slug));
  return [...byPath, ...[...new Set(names.map(nameOf))].flatMap((name) => targetTerms('', name))];
}

/** What the filters can ask of a page. A nested tag also counts as each tag above it. */
export function filterTermsOf(page: ParsedPage): string[] {
  return [
    ...page.tags.flatMap((tag) => [...foldersAbove(tag), tag]).map((tag) => term('tag', tag)),
    ...wholePageTags(page).flatMap((tag) => [...foldersAbove(tag), tag].map(wholePageTagTerm)),
    ...(page.tasks.some(({ status }) => status === 'open') ? [OPEN_TASKS] : []),
    ...(mayHaveBaseBlocks(page.text) ? [BASE_BLOCKS] : []),
  ];
}

/** An FTS5 query for the parts of a filter that terms answer; empty when it has none. */
export function termQuery({ tag, openTasks, baseBlocks }: PageFilter): string {
  return [tag && term('tag', tag.replace(/^#/, '')), openTasks && OPEN_TASKS, baseBlocks && BASE_BLOCKS]
    .filter(Boolean)
    .join(' AND ');
}
