/** One word of a POSIX shell command. */
export const shellWord = (word: string): string => `'${word.replaceAll("'", String.raw`'\''`)}'`;

/** One word of a Windows batch file, where a percent sign starts a variable. A path there holds no double quote. */
export const batchWord = (word: string): string => `"${word.replaceAll('%', '%%')}"`;

/**
 * One word of a desktop entry's Exec key. The word is quoted, and the result is then escaped as a value.
 * https://specifications.freedesktop.org/desktop-entry-spec/latest/exec-variables.html
 */
export const desktopEntryWord = (word: string): string =>
  `"${word.replace(/["`$\\]/g, String.raw`\$&`)}"`
    .replaceAll('\\', '\\\\')
    .replaceAll('\n', String.raw`\n`)
    .replaceAll('%', '%%');
