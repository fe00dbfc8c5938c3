import type { CallOutput } from '../../../server/contract/owner-calls.ts';

export type StdioCommand = CallOutput<'app.stdioCommand'>;

const quoteForPosix = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;

// A Windows path cannot hold a double quote, and both cmd and PowerShell take this form.
const quoteForWindows = (word: string): string => (/^[\w:.\\/-]+$/.test(word) ? word : `"${word}"`);

const onWindows = ({ command }: StdioCommand): boolean => /^(?:[a-z]:|\\)\\/i.test(command);

/** The command as it would be typed on the computer that runs Brainstem, which may not be this browser's. */
export function commandLine(stdio: StdioCommand): string {
  return [stdio.command, ...stdio.args].map(onWindows(stdio) ? quoteForWindows : quoteForPosix).join(' ');
}

/** The command after `--`, which PowerShell drops on its way to a script unless it is quoted. */
export function afterDashes(stdio: StdioCommand): string {
  return `${onWindows(stdio) ? '"--"' : '--'} ${commandLine(stdio)}`;
}
