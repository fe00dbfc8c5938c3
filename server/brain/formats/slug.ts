import { foldPath } from '../../access/fence.ts';
import { nameOf } from '../paths.ts';
import { formatOf, isEditable } from './table.ts';

const MARKDOWN = /\.mdx?$/i;

/** Any other format keeps its extension, so as not to be taken for a note; so does `..md`, or it would name a folder. */
export function slugOf(path: string): string {
  return /(?:^|\/)\.+md$/i.test(path) ? path : path.replace(MARKDOWN, '');
}

/** The name by which the catalog finds a file: without its folder or `.md`, and folded. */
export const foldedNameOf = (path: string): string => foldPath(slugOf(nameOf(path)));

/** A link may begin with a source, as GBrain's `[[work:folder/page]]` does. */
export const SOURCE_PREFIX = /^([a-z\d-]{1,32}):(?=\S)/;

/** The folded names that a link may mean. `work:plan` may name a source, but `10:30.png` is a file's whole name. */
export function namesMeantBy(target: string): string[] {
  const names = SOURCE_PREFIX.test(target) ? [target, target.replace(SOURCE_PREFIX, '')] : [target];
  return [...new Set(names.map(foldedNameOf))];
}

/** The file of a new page. */
export function pathOf(slug: string, extension = '.md'): string {
  return isEditable(slug) ? slug : slug + extension;
}

/** The files that a slug or a link may mean, likeliest first. */
export function pathsOf(slug: string): string[] {
  return [...(formatOf(slug) ? [slug] : []), `${slug}.md`, `${slug}.mdx`];
}
