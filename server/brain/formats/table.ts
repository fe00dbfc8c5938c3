import type { Format, Reader } from './format.ts';

const IMAGES = {
  avif: 'image/avif',
  bmp: 'image/bmp',
  gif: 'image/gif',
  jpeg: 'image/jpeg',
  jpg: 'image/jpeg',
  png: 'image/png',
  svg: 'image/svg+xml',
  webp: 'image/webp',
};
const BOARD = { isFurther: true, holdsLinks: true };
const DOCUMENT = { isFurther: true, isAttachment: true, isHeavy: true };

export const FORMATS: Format[] = [
  {
    name: 'markdown',
    label: 'Markdown pages',
    extensions: ['md', 'mdx'],
    holdsLinks: true,
    isEditable: true,
    load: () => import('./markdown.ts'),
  },
  {
    name: 'pdf',
    label: 'PDFs',
    extensions: ['pdf'],
    mediaTypes: { pdf: 'application/pdf' },
    isAttachment: true,
    isHeavy: true,
    isPlainText: true,
    load: () => import('./pdf.ts'),
  },
  { name: 'image', label: 'images', extensions: Object.keys(IMAGES), mediaTypes: IMAGES, isAttachment: true },
  { name: 'canvas', label: 'canvases', extensions: ['canvas'], ...BOARD, load: () => import('./canvas.ts') },
  {
    name: 'base',
    label: 'bases',
    extensions: ['base'],
    ...BOARD,
    namesFolders: true,
    load: () => import('./base.ts'),
  },
  {
    name: 'docx',
    label: 'Word documents',
    extensions: ['docx'],
    ...DOCUMENT,
    load: () => import('./docx.ts'),
  },
  {
    name: 'html',
    label: 'web pages',
    extensions: ['html', 'htm'],
    ...DOCUMENT,
    load: () => import('./html.ts'),
  },
  {
    name: 'csv',
    label: 'CSV tables',
    extensions: ['csv', 'tsv'],
    ...DOCUMENT,
    load: () => import('./csv.ts'),
  },
  {
    name: 'txt',
    label: 'text files',
    extensions: ['txt'],
    ...DOCUMENT,
    isPlainText: true,
    load: () => import('./txt.ts'),
  },
  { name: 'org', label: 'Org files', extensions: ['org'], ...DOCUMENT, load: () => import('./org.ts') },
];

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

/** Importing a file again takes as long as parsing a short page. */
const readers = new Map<Format, Promise<Reader> | undefined>();

/** Undefined for a file that is no page. */
export async function readerOf(path: string): Promise<Reader | undefined> {
  const format = formatOf(path);
  if (format && !readers.has(format)) readers.set(format, format.load?.());
  return format && readers.get(format);
}

/** Whether such a file has a text to read. */
export const isPage = (path: string): boolean => formatOf(path)?.load !== undefined;
export const isAttachment = (path: string): boolean => formatOf(path)?.isAttachment === true;
/** A drawing is a page, but people put it into their notes as they do an image. A link may leave out its `.md`. */
export const namesDrawing = (path: string): boolean => /\.excalidraw(?:\.md)?$/i.test(path);
/** Whether such a file is hidden when a page that links to it is. */
export const followsItsPages = (path: string): boolean => isAttachment(path) || namesDrawing(path);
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
