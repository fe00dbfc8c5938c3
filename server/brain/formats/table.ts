import { base } from './base.ts';
import { canvas } from './canvas.ts';
import { csv } from './csv.ts';
import { docx } from './docx.ts';
import type { Format } from './format.ts';
import { html } from './html.ts';
import { image } from './image.ts';
import { markdown } from './markdown.ts';
import { org } from './org.ts';
import { pdf } from './pdf.ts';
import { txt } from './txt.ts';

export const FORMATS: Format[] = [markdown, pdf, image, canvas, base, docx, html, csv, txt, org];

const BY_EXTENSION = new Map(
  FORMATS.flatMap((format) => format.extensions.map((extension) => [extension, format])),
);

function extensionOf(path: string): string {
  const dot = path.lastIndexOf('.');
  return dot === -1 ? '' : path.slice(dot + 1).toLowerCase();
}

/** Undefined for a file that no client may reach. */
export function formatOf(path: string): Format | undefined {
  return BY_EXTENSION.get(extensionOf(path));
}

/** Whether such a file has a text to read. */
export const isPage = (path: string): boolean => formatOf(path)?.read !== undefined;
export const isAttachment = (path: string): boolean => formatOf(path)?.isAttachment === true;
export const isEditable = (path: string): boolean => formatOf(path)?.isEditable === true;
export const isFurther = (path: string): boolean => formatOf(path)?.isFurther === true;
export const isHeavy = (path: string): boolean => formatOf(path)?.isHeavy === true;
export const holdsLinks = (path: string): boolean => formatOf(path)?.holdsLinks === true;

/** `listed` are the further formats that the file's source shares. */
export function isShared(path: string, listed: readonly string[]): boolean {
  const format = formatOf(path);
  return format !== undefined && (!format.isFurther || listed.includes(format.name));
}

/** What notes often link to, and Brainstem never reads. */
const OTHER_FILE = /\.(?:3gp|flac|m4a|mkv|mov|mp[34]|og[gv]|wav|webm|doc|pptx?|xlsx?|epub|zip)$/i;

/** Whether a name is that of a file which is not Markdown, such as `scan.pdf` but not `Node.js`. */
export function namesOtherFile(name: string): boolean {
  return formatOf(name) ? !isEditable(name) : OTHER_FILE.test(name);
}

/** No client can tell whether a file of such a kind exists, so a link to one is never called broken. */
export function isUnsharedKind(target: string, listed: readonly string[]): boolean {
  return formatOf(target) ? !isShared(target, listed) : OTHER_FILE.test(target);
}

/** Whether the index reads such a file's bytes, or keeps only its name. */
export function isParsed(path: string, listed: readonly string[]): boolean {
  return holdsLinks(path) || (isPage(path) && isShared(path, listed));
}

/** Defined only for an image or a PDF, whose bytes a client may get. */
export function mediaTypeOf(path: string): string | undefined {
  return formatOf(path)?.mediaTypes?.[extensionOf(path)];
}
