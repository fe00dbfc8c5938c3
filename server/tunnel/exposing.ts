import type { TunnelState } from '../contract/calls/exposure.ts';
import type { Context } from '../state/context.ts';
import { instability } from './choice.ts';
import { pinOrigin } from './identity.ts';
import { type Watch, watchPath } from './probe/watch.ts';
import type { Provider } from './providers/provider.ts';
import { runTunnel, type Up } from './run-tunnel.ts';
import type { Setback } from './setback.ts';
import { supervise } from './supervisor.ts';
import { watchSurroundings } from './surroundings.ts';

/** A program can lose its network without noticing. After this many dead probes it is started afresh. */
const MISSES_BEFORE_RESTART = 3;
const DEAD = new Set(['path_dead', 'endpoint_offline', 'no_public_dns']);

export interface Exposing {
  /** Tries again now, whether it was waiting to run or to probe. */
  nudge(): void;
  /** Asks the program whether its tunnel still stands, and shows the cause if not. */
  inspect(): Promise<void>;
  /** Takes in the result of a probe made elsewhere. */
  learn(setback: Setback | undefined): void;
  /** The program says that it is up, whatever the probe says. */
  isUp(): boolean;
  hasBeenUp(): boolean;
  /** It is up, or is a quick tunnel that may come back with its URL. */
  isWorthKeeping(): boolean;
  stop(): Promise<void>;
}

/** One spell of being exposed in one mode: the program's signs and the probe's findings, as one state. */
export function startExposing(
  context: Context,
  provider: Provider,
  probe: (signal: AbortSignal) => Promise<Setback | undefined>,
  show: (state: TunnelState) => void,
): Exposing {
  const { program } = provider;
  const savedOrigin = context.store.state.exposure.origins[provider.mode];
  const isQuick = instability(provider, savedOrigin) !== undefined;
  let up: (Up & { watch: Watch }) | undefined;
  let hasBeenUp = false;
  let isReconnecting = false;
  /** A quick tunnel's URL lasts as long as its program. */
  let runHasUrl = false;
  let restartMayHelp = false;

  /** A probe sees only that the path is dead. The program may know why, and is then heard first. */
  async function probeForCause(signal: AbortSignal): Promise<Setback | undefined> {
    const setback = await probe(signal);
    if (setback && !signal.aborted) await up?.inspect();
    return setback;
  }

  function onFinding(setback: Setback | undefined, misses: number): void {
    show(setback ?? { state: 'online' });
    // Restarting a quick tunnel would change its URL.
    if (!setback) restartMayHelp = !isQuick;
    else if (restartMayHelp && misses >= MISSES_BEFORE_RESTART && DEAD.has(setback.reason)) {
      restartMayHelp = false;
      supervisor?.restart();
    }
  }

  function onSign(sign: Up | Setback): void {
    if (sign.state === 'up' && sign.origin === up?.origin) return;
    up?.watch.stop();
    up = undefined;
    isReconnecting = sign.state === 'reconnecting';
    if (sign.state !== 'up') return show(sign);
    hasBeenUp = runHasUrl = true;
    // It takes effect at once. If the disk refuses it, the next save carries it.
    pinOrigin(context, provider, sign.origin).catch(() => {});
    show({ state: 'starting' });
    up = { ...sign, watch: watchPath(provider, isQuick, probeForCause, onFinding) };
  }

  const supervisor =
    program &&
    supervise(
      (signal, report) =>
        runTunnel(context, { ...provider, program }, signal, report).finally(() => (runHasUrl = false)),
      onSign,
      context.now,
    );
  if (!program && savedOrigin) onSign({ state: 'up', origin: savedOrigin, inspect: async () => {} });
  const nudge = (): void => (up ? up.watch.again() : supervisor?.retryNow());
  const stopWatching = watchSurroundings(nudge);

  return {
    nudge,
    inspect: async () => up?.inspect(),
    learn: (setback) => up?.watch.learn(setback),
    isUp: () => up !== undefined,
    hasBeenUp: () => hasBeenUp,
    isWorthKeeping: () => up !== undefined || (isQuick && runHasUrl && isReconnecting),
    async stop() {
      stopWatching();
      up?.watch.stop();
      up = undefined;
      await supervisor?.stop();
    },
  };
}
