/** The slug that GBrain gives a path: `My Folder/Café.md` is `my-folder/cafe`. It may be empty, or shared. */
export function simplifiedSlug(path: string): string {
  return path
    .replace(/\.mdx?$/i, '')
    .normalize('NFD')
    .replaceAll(/[\u0300-\u036f\u0591-\u05c7]/g, '')
    .normalize('NFC')
    .toLowerCase()
    .replaceAll(/[^\p{L}\p{M}\p{N}._\s/-]/gu, '')
    .replaceAll(/[\s-]+/g, '-')
    .split('/')
    .map((segment) => segment.replaceAll(/^-|-$/g, ''))
    .filter((segment) => segment !== '')
    .join('/');
}
