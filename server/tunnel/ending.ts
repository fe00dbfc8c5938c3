import type { DaemonFate } from './process/witness.ts';
import type { Launch, Program, Sign } from './providers/provider.ts';
import { blocked, quote, reconnecting, type Setback } from './setback.ts';

export const CLEAN_EXIT = 'exit code 0';

/** How one run of a tunnel program ended. */
export type Ending =
  | { kind: 'not_started' | 'ended'; setback: Setback }
  /** It was up, and left by itself. `ifRepeated` is what to say when that keeps happening. */
  | { kind: 'crashed'; setback: Setback; ifRepeated: Setback };

/** What a run's output has told so far. */
export interface Heard {
  latest?: Sign;
  lastWords: string;
  /** Asked only when a program that was up exits with 0. */
  daemon?: DaemonFate;
}

/** The last line printed, or the first of a Go panic, since the lines after that are only its stack. */
export function lastWordsAfter({ lastWords }: Heard, line: string): string {
  return line.trim() && !/^(panic|fatal error): /.test(lastWords) ? line : lastWords;
}

const closedByOwner = (name: string): Setback =>
  blocked(
    'closed_by_owner',
    `The tunnel was closed in ${name}, so Brainstem has stopped exposing your brain.`,
    'To open it again, choose Expose my brain, or run your `brainstem mcp expose` command again.',
  );

const daemonStopped = (name: string): Setback =>
  reconnecting(
    'daemon_stopped',
    `${name} has quit or is restarting.`,
    'Wait a moment. Brainstem goes on when it is back.',
  );

/** `exit` is how the process ended, such as `exit code 1` or `SIGKILL`. */
export function explainEnding(
  { name, command }: Program,
  { quietExit }: Launch,
  { latest, lastWords, daemon }: Heard,
  exit: string,
): Ending {
  const said = lastWords && ` It said: ${quote(lastWords)}`;
  const update = `Update ${name}, and check that \`${command}\` works in a terminal. Brainstem keeps trying.`;
  const isClean = exit === CLEAN_EXIT;

  if (latest?.state !== 'up') {
    const failed = blocked('program_failed', `${name} could not start (${exit}).${said}`, update);
    return { kind: 'ended', setback: latest ?? (isClean && quietExit ? quietExit : failed) };
  }
  if (daemon === 'running') return { kind: 'ended', setback: closedByOwner(name) };
  if (daemon === 'stopped') return { kind: 'ended', setback: daemonStopped(name) };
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
