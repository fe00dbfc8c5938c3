export type FileKind = 'markdown' | 'pdf' | 'image';

const MARKDOWN = /\.mdx?$/i;

const MEDIA_TYPES = new Map([
  ['pdf', 'application/pdf'],
  ['avif', 'image/avif'],
  ['bmp', 'image/bmp'],
  ['gif', 'image/gif'],
  ['jpeg', 'image/jpeg'],
  ['jpg', 'image/jpeg'],
  ['png', 'image/png'],
  ['svg', 'image/svg+xml'],
  ['webp', 'image/webp'],
]);

/** The media type of an image or PDF. */
export function mediaTypeOf(path: string): string | undefined {
  return MEDIA_TYPES.get(/\.(\w+)$/.exec(path)?.[1]?.toLowerCase() ?? '');
}

/** Null for a file that no client may reach. */
export function kindOf(path: string): FileKind | null {
  if (MARKDOWN.test(path)) return 'markdown';
  const mediaType = mediaTypeOf(path);
  if (!mediaType) return null;
  return mediaType === 'application/pdf' ? 'pdf' : 'image';
}

/** A PDF keeps its extension, so as not to be taken for a note; so does `..md`, or it would name a folder. */
export function slugOf(path: string): string {
  return /(?:^|\/)\.+md$/i.test(path) ? path : path.replace(MARKDOWN, '');
}

/** The files that a slug or a link may mean, likeliest first. */
export function pathsOf(slug: string): string[] {
  return [...(kindOf(slug) ? [slug] : []), `${slug}.md`, `${slug}.mdx`];
}
