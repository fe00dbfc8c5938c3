import { setTimeout } from 'node:timers/promises';
import { SECOND_MS } from '../../contract/limits.ts';
import { type Command, startGuarded } from './guarded-child.ts';

// A daemon that stops ends all its clients within milliseconds. The rest is for a busy computer.
const OUTLIVE_MS = 2 * SECOND_MS;

/** What became of the daemon behind a tunnel program. */
export type DaemonFate = 'running' | 'stopped' | 'unknown';

export interface Witness {
  /** Ask as soon as the tunnel program has exited. */
  daemonFate(): Promise<DaemonFate>;
  stop(): Promise<void>;
}

/** Runs a command that prints `connected`, and from then on lives exactly as long as the daemon does. */
export function startWitness(command: Command, connected: string): Witness {
  let hasConnected = false;
  const child = startGuarded(command, (line) => (hasConnected ||= line === connected));
  return {
    async daemonFate() {
      if (!hasConnected) return 'unknown';
      const stopped = child.ended.then(() => 'stopped' as const);
      return Promise.race([stopped, setTimeout(OUTLIVE_MS, 'running' as const, { ref: false })]);
    },
    async stop() {
      child.stop();
      await child.ended;
    },
  };
}
