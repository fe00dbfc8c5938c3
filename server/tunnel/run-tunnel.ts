import { AppError } from '../contract/errors.ts';
import { SECOND_MS } from '../contract/limits.ts';
import { errorCode } from '../platform/files.ts';
import type { Context } from '../state/context.ts';
import { localOrigin } from '../state/schema.ts';
import { CLEAN_EXIT, type Ending, explainEnding, type Heard, lastWordsAfter } from './ending.ts';
import { startGuarded } from './process/guarded-child.ts';
import { forgetChild, recordChild } from './process/orphan.ts';
import { startWitness } from './process/witness.ts';
import { locate, notInstalled } from './programs.ts';
import type { Launch, Program, Provider } from './providers/provider.ts';
import { blocked, reconnecting, type Setback, SetbackError } from './setback.ts';

// A failure comes in several lines, and the last says the most.
const SETTLE_MS = 150;
const SILENCE_MS = 30 * SECOND_MS;
const INSPECT_EVERY_MS = 10 * SECOND_MS;

export interface Up {
  state: 'up';
  origin: string;
  /** Asks now whether the tunnel still stands. If not, the cause is reported before this resolves. */
  inspect(): Promise<void>;
}

export type Report = (sign: Up | Setback) => void;

export type WithProgram = Provider & { program: Program };

type Prepared = Launch & { path: string };

/** Finds the program and asks its provider how to start it. Throws a `SetbackError` if it cannot be. */
async function prepare(context: Context, provider: WithProgram, signal: AbortSignal): Promise<Prepared> {
  const { mode, program, token: field } = provider;
  const path = await locate(program, context.env);
  if (!path) throw new SetbackError(notInstalled(program));
  const { state } = context.store;
  const origin = state.exposure.origins[mode];
  const token = (field && ((await context.secrets.get(mode)) ?? (await field.find?.(context.env)))) ?? null;
  const launch = await program.prepare({ context, path, target: localOrigin(state), origin, token, signal });
  const tokenEnv = field && launch.token && { [field.variable]: launch.token.reveal() };
  return { ...launch, path, env: { ...context.env, ...launch.env, ...tokenEnv } };
}

/** Runs the program until it ends, loses its tunnel or `signal` aborts, and says why it ended. */
async function follow(
  home: string,
  program: Program,
  launch: Prepared,
  signal: AbortSignal,
  report: Report,
): Promise<Ending> {
  const { path, args, env = {}, token } = launch;
  const heard: Heard = { lastWords: '' };
  const silent = `${program.name} has not connected yet.`;
  const checkNetwork = 'Check this computer’s internet connection.';
  let pending = setTimeout(report, SILENCE_MS, reconnecting('not_connected', silent, checkNetwork));
  let isOver = false;
  let isMending = false;

  const witness =
    launch.witness && startWitness({ path, args: launch.witness.args, env }, launch.witness.connected);
  const child = startGuarded({ path, args, env }, (line) => {
    if (isOver) return;
    heard.lastWords = lastWordsAfter(heard, token ? line.replaceAll(token.reveal(), '[secret]') : line);
    const sign = launch.read(line);
    // While a program retries, the cause that it named still stands.
    if (!sign || (sign.state === 'reconnecting' && heard.latest?.state === 'blocked')) return;
    heard.latest = sign;
    clearTimeout(pending);
    if (sign.state === 'up') report({ ...sign, inspect });
    else pending = setTimeout(report, SETTLE_MS, sign);
  });

  function endWith(setback: Setback): void {
    if (isOver) return;
    isOver = true;
    heard.latest = setback;
    clearTimeout(pending);
    report(setback);
    child.stop();
  }

  async function inspect(): Promise<void> {
    const { latest } = heard;
    const loss = await launch.inspect?.(latest?.state === 'up' ? latest.origin : undefined);
    if (loss && !loss.mendsItself) return endWith(loss.setback);
    if (isOver || latest?.state !== 'up') return;
    if (loss) report(loss.setback);
    else if (isMending) report({ ...latest, inspect });
    isMending = loss !== undefined;
  }

  const inspections = launch.inspect && setInterval(() => void inspect(), INSPECT_EVERY_MS);
  const stop = (): void =>
    endWith(reconnecting('program_ended', `${program.name} is being started afresh.`, 'Wait a moment.'));
  signal.addEventListener('abort', stop);
  // The record is only a second line of defence, so a full disk must not keep the tunnel down.
  if (child.pid) await recordChild(home, child.pid, path).catch(() => {});
  const exit = await child.ended;
  isOver = true;
  clearTimeout(pending);
  clearInterval(inspections);
  signal.removeEventListener('abort', stop);
  if (heard.latest?.state === 'up' && exit === CLEAN_EXIT) heard.daemon = await witness?.daemonFate();
  await witness?.stop();
  await forgetChild(home);
  return explainEnding(program, launch, heard, exit);
}

function whyNotStarted({ name }: Program, error: unknown): Setback {
  if (error instanceof SetbackError) return error.setback;
  if (error instanceof AppError) return blocked(error.code, error.message, error.remedy);
  return blocked(
    'cannot_start',
    `${name} could not be started (${errorCode(error) ?? 'unknown error'}).`,
    'Check that the disk has free space and that the data folder can be written to.',
  );
}

/** One run of a tunnel program, from finding it to its end. It never throws: every failure is a setback. */
export async function runTunnel(
  context: Context,
  provider: WithProgram,
  signal: AbortSignal,
  report: Report,
): Promise<Ending> {
  try {
    const prepared = await prepare(context, provider, signal);
    signal.throwIfAborted();
    return await follow(context.home, provider.program, prepared, signal, report);
  } catch (error) {
    // A token that the keychain will not open is not asked for more often than a failed program is run.
    const kind = error instanceof SetbackError ? 'not_started' : 'ended';
    return { kind, setback: whyNotStarted(provider.program, error) };
  }
}
