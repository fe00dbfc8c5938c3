import type { Format } from './format.ts';
import { image } from './image.ts';
import { markdown } from './markdown.ts';
import { pdf } from './pdf.ts';

export const FORMATS: Format[] = [markdown, pdf, image];

const BY_EXTENSION = new Map(
  FORMATS.flatMap((format) => Object.keys(format.mediaTypes).map((extension) => [extension, format])),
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
export const isHeavy = (path: string): boolean => formatOf(path)?.isHeavy === true;
export const holdsLinks = (path: string): boolean => formatOf(path)?.holdsLinks === true;

/** The media type of an attachment. */
export function mediaTypeOf(path: string): string | undefined {
  return isAttachment(path) ? formatOf(path)?.mediaTypes[extensionOf(path)] : undefined;
}
