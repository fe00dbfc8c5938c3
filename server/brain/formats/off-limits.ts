// Logseq keeps old copies of pages, from before they were made private too. `~$a.docx` is Word's lock on `a.docx`.
// A Synology keeps small copies of images in `@eaDir`.
const OFF_LIMITS =
  /(?:^|\/)(?:\.(?!\.+md$)|~\$[^/]*\.docx$|(?:node_modules|@eaDir|logseq\/(?:bak|version-files)|)(?:\/|$))|\0/i;

/**
 * Dot-files, dot-folders, program folders and whatever is not a plain path are no part of a source.
 * `..md` is no dot-file, but a page named ".".
 */
export function isOffLimits(path: string): boolean {
  return OFF_LIMITS.test(path);
}
