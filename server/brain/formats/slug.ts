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

/** The file of a new page. */
export function pathOf(slug: string, extension = '.md'): string {
  return isEditable(slug) ? slug : slug + extension;
}

/** The files that a slug or a link may mean, likeliest first. */
export function pathsOf(slug: string): string[] {
  return [...(formatOf(slug) ? [slug] : []), `${slug}.md`, `${slug}.mdx`];
}
