import { posix } from 'node:path';
import { percentDecoded } from '../../markdown/inline.ts';
import { isDrawing } from '../../markdown/plugin-data.ts';
import type { Document } from '../formats/format.ts';
import { slugOf } from '../formats/slug.ts';
import { followsItsPages, namesDrawing } from '../formats/table.ts';
import { writtenPaths } from '../formats/written-paths.ts';
import { folderOf, nameOf } from '../paths.ts';

const ON_THE_WEB = /^(?:https?:|\/\/[^/]*\.[^/]*\/)/i;
/** After a scheme, a drive, a home folder or a server, or through two folders from the top. */
const FULL_PATH = /^(?:[\w-]+:\/|[A-Z]:|~\/|\/[^/]*\/[^/]+\/)/;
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

function pathsMeantBy(written: string, folder: string): string[] {
  const path = percentDecoded(written).replaceAll(/\\+/g, '/');
  // Some editors go by the name alone.
  if (FULL_PATH.test(path)) return [nameOf(path), ...endingsOf(path)];
  // For a website, the top is a folder such as `static`.
  if (path.startsWith('/')) return [path, path.slice(1)];
  if (!path.includes('../')) return [path];
  const fromRoot = posix.join(folder, path);
  if (fromRoot.startsWith('../')) return endingsOf(fromRoot);
  return [path.startsWith('../') ? path : `/${fromRoot}`];
}

/** These targets of a page, and the other paths in the source that those of attachments may stand for. */
export function withPathsMeant(pagePath: string, targets: string[]): string[] {
  const written = [...new Set(targets)].filter((target) => !ON_THE_WEB.test(target));
  const meant = written.filter(followsItsPages).flatMap((target) => pathsMeantBy(target, folderOf(pagePath)));
  return [...new Set([...written, ...meant])];
}

/** The Excalidraw plugin saves pictures of a drawing beside it. */
export function exportsOf(drawing: string): string[] {
  return ['', '.dark', '.light'].flatMap((theme) =>
    ['svg', 'png'].map((kind) => `${slugOf(drawing)}${theme}.${kind}`),
  );
}

/**
 * The attachments that a page names in a way that no link resolves to: in a property such as `banner`, in HTML, by
 * a full path, or in an embed that is not quite one.
 */
export function namedAttachments(slug: string, { text, properties, links }: Document): string[] {
  const linked = new Set(links.map(({ target }) => target).filter(followsItsPages));
  // YAML may fold a name or escape its letters, so the properties are searched as they were parsed too.
  const values = textsIn(properties);
  const written = [...values.filter(followsItsPages), ...[text, values.join('\n')].flatMap(writtenPaths)];
  const loose = withPathsMeant(slug, [...written, ...linked]).filter((path) => !linked.has(path));
  const itself = namesDrawing(slug) || isDrawing(text) ? [`./${nameOf(slug)}`] : [];
  const drawings = [...itself, ...[...linked].filter(namesDrawing)];
  return [...new Set([...loose, ...drawings.flatMap(exportsOf)])];
}
