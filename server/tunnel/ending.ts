import type { Launch, Program, Sign } from './providers/provider.ts';
import { blocked, quote, reconnecting, type Setback } from './setback.ts';

/** How one run of a tunnel program ended. */
export type Ending =
  | { kind: 'not_started' | 'ended'; setback: Setback }
  /** It was up, and left by itself. `ifRepeated` is what to say when that keeps happening. */
  | { kind: 'crashed'; setback: Setback; ifRepeated: Setback };

/** What a run's output has told so far. */
export interface Heard {
  latest?: Sign;
  lastWords: string;
}

/** The last line printed, or the first of a Go panic, since the lines after that are only its stack. */
export function lastWordsAfter({ lastWords }: Heard, line: string): string {
  return line.trim() && !/^(panic|fatal error): /.test(lastWords) ? line : lastWords;
}

/** `exit` is how the process ended, such as `exit code 1` or `SIGKILL`. */
export function explainEnding(
  { name, command }: Program,
  { quietExit }: Launch,
  { latest, lastWords }: Heard,
  exit: string,
): Ending {
  const said = lastWords && ` It said: ${quote(lastWords)}`;
  const update = `Update ${name}, and check that \`${command}\` works in a terminal. Brainstem keeps trying.`;
  const isClean = exit === 'exit code 0';

  if (latest?.state !== 'up') {
    const failed = blocked('program_failed', `${name} could not start (${exit}).${said}`, update);
    return { kind: 'ended', setback: latest ?? (isClean && quietExit ? quietExit : failed) };
  }
  const setback = isClean
    ? reconnecting(
        'closed_from_outside',
        `${name} closed the tunnel, and Brainstem is opening it again.`,
        'To keep it closed, choose Stop exposing, or run `brainstem mcp expose --off`.',
      )
    : reconnecting(
        'program_ended',
        `${name} stopped unexpectedly (${exit}).`,
        'Wait a moment. Brainstem is starting it again.',
      );
  // Being killed says nothing about the program's health.
  if (exit === 'SIGKILL' || exit === 'SIGTERM') return { kind: 'ended', setback };
  const ifRepeated = blocked('keeps_stopping', `${name} keeps stopping (${exit}).${said}`, update);
  return { kind: 'crashed', setback, ifRepeated };
}
