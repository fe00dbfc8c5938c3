import { posix } from 'node:path';
import { percentDecoded } from '../../markdown/inline.ts';
import { valuesOf } from '../../markdown/property-values.ts';
import type { Document } from '../formats/format.ts';
import { slugOf } from '../formats/slug.ts';
import { followsItsPages, namesDrawing } from '../formats/table.ts';
import { folderOf, nameOf } from '../paths.ts';

/** Ways to write a file's path, wherever they stand, even in code. */
const FORMS = [
  /!\[\[([^\]|#\n]{1,300})/g,
  // Where a link or its definition leads. Unlike the parser, this allows spaces and a size.
  /\][(:]\s{0,20}<?(?!https?:)((?:[^()<>"?#\n]|\([^()\n]{0,50}\)){1,300}\.\w+)/g,
  /(?:href|src)=(?:["']([^"'<>?#\r\n]{1,1000})|([^\s"'<>?#]{1,1000}))/g,
  /obsidian:\/\/\S{0,200}?[?&](?:file|path)=([^\s&)>#]{1,1000})/g,
];
const ON_THIS_COMPUTER = /^(?:file:|[A-Z]:|[a-z]:\/|~\/|\/(?:home|Users|Volumes|mnt|media|storage)\/)/;

/** A path from outside may reach the source's folder at any of its steps. */
function endingsOf(path: string): string[] {
  return [...path.matchAll(/\/(?!\/)/g)].map(({ index }) => path.slice(index));
}

function pathsMeantBy(written: string, folder: string): string[] {
  const path = percentDecoded(written).replaceAll('\\', '/');
  // Some editors go by the name alone.
  if (ON_THIS_COMPUTER.test(path)) return [nameOf(path), ...endingsOf(path)];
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
  const values = valuesOf(properties, ...Object.keys(properties).map((key) => key.toLowerCase()));
  const targets = links.map(({ target }) => target);
  const written = FORMS.flatMap((form) =>
    [...text.matchAll(form)].map(([, first, second]) => first ?? second ?? ''),
  );
  const linked = new Set(targets.filter(followsItsPages));
  const loose = [...written.filter((path) => !/^https?:/.test(path)), ...linked]
    .flatMap((path) => pathsMeantBy(path, folderOf(slug)))
    .filter((path) => !linked.has(path));
  const exports = [`./${nameOf(slug)}`, ...targets].flatMap(exportsOf);
  return [...new Set([...values, ...loose, ...exports])].filter(followsItsPages);
}
