import { posix } from 'node:path';
import { percentDecoded } from '../../markdown/inline.ts';
import { writtenPaths } from '../../markdown/written-paths.ts';
import type { Document } from '../formats/format.ts';
import { slugOf } from '../formats/slug.ts';
import { followsItsPages, namesDrawing } from '../formats/table.ts';
import { folderOf, nameOf } from '../paths.ts';

const ON_THIS_COMPUTER =
  /^(?:file:|(?:app|assets):\/\/|[A-Z]:|[a-z]:[/\\]|~[/\\]|\\\\|\/(?:home|Users|Volumes|mnt|media|storage)\/)/;
const MOST_STEPS = 16;

/** A path from outside may reach the source's folder at any of its steps. */
function endingsOf(path: string): string[] {
  return [...path.matchAll(/\/(?!\/)/g)].slice(-MOST_STEPS).map(({ index }) => path.slice(index));
}

/** Every text in a property's value, at any depth, as in `cover: { image: x.png }`. */
function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value.trim()];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

/** The paths in the source that a path may stand for, as a page in this folder writes it. */
export function pathsMeantBy(written: string, folder: string): string[] {
  if (/^https?:/.test(written)) return [];
  const decoded = percentDecoded(written);
  const path = decoded.replaceAll('\\', '/');
  // Some editors go by the name alone.
  if (ON_THIS_COMPUTER.test(decoded)) return [nameOf(path), ...endingsOf(path)];
  if (!path.includes('../')) return [path];
  const fromRoot = posix.join(folder, path);
  if (fromRoot.startsWith('../')) return endingsOf(fromRoot);
  return [path.startsWith('../') ? path : `/${fromRoot}`];
}

/** The Excalidraw plugin saves pictures of a drawing beside it. */
function exportsOf(target: string): string[] {
  if (!namesDrawing(target)) return [];
  return ['', '.dark', '.light'].flatMap((theme) =>
    ['svg', 'png'].map((kind) => `${slugOf(target)}${theme}.${kind}`),
  );
}

/**
 * The attachments that a page names in a way that no link resolves to: in a property such as `banner`, in HTML, by
 * a full path, or in an embed that is not quite one.
 */
export function namedAttachments(slug: string, { text, properties, links }: Document): string[] {
  const values = textsIn(properties).filter(followsItsPages);
  const targets = links.map(({ target }) => target);
  const linked = new Set(targets.filter(followsItsPages));
  const loose = [...writtenPaths(text), ...values, ...linked]
    .flatMap((path) => pathsMeantBy(path, folderOf(slug)))
    .filter((path) => !linked.has(path));
  const exports = [`./${nameOf(slug)}`, ...targets].flatMap(exportsOf);
  return [...new Set([...values, ...loose, ...exports])].filter(followsItsPages);
}
