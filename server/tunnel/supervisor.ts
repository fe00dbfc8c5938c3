import { MINUTE_MS, SECOND_MS } from '../contract/limits.ts';
import type { Ending } from './ending.ts';
import { createNapper } from './nap.ts';
import type { Report } from './run-tunnel.ts';

/** Trying again cannot mend these, and would only hammer the provider with a bad request. */
const NEEDS_NEW_INPUT = new Set(['bad_token', 'bad_domain', 'proxy_not_allowed', 'provider_refused']);

/** This many crashes in a row, each within a minute of its start, are a crash loop. */
const CRASHES_IN_A_LOOP = 3;
/** A run that never started the program asked only this computer, so it costs little to repeat. */
const LONGEST_LOCAL_WAIT_MS = 10 * SECOND_MS;

/**
 * A tunnel that was up comes back at once, and slows only if it keeps falling. One that never came up
 * slows gently, because the owner is probably mending it now and expects it to go on by itself.
 */
export function retryDelayMs(
  reason: string,
  { drops, failures }: { drops: number; failures: number },
): number {
  if (NEEDS_NEW_INPUT.has(reason) || reason === 'closed_by_owner') return Infinity;
  if (reason === 'quick_tunnel_limited') return 5 * MINUTE_MS;
  return Math.min(MINUTE_MS, failures === 0 ? 50 * 1.05 ** drops : SECOND_MS * 1.25 ** (failures - 1));
}

export interface Supervisor {
  /** Cuts short the wait before the next try. */
  retryNow(): void;
  /** Ends the current run, so that a new one starts. */
  restart(): void;
  stop(): Promise<void>;
}

/** Keeps `run` going until it is stopped. */
export function supervise(
  run: (signal: AbortSignal, report: Report) => Promise<Ending>,
  report: Report,
  now: () => number,
): Supervisor {
  const stopped = new AbortController();
  const { nap, wake } = createNapper(stopped.signal);
  const tally = { drops: 0, failures: 0 };
  let current = new AbortController();
  let crashes = 0;

  /** One run, which counts as up only once it has stayed so for `probationMs`. */
  async function runOnce(probationMs: number): Promise<Ending> {
    let probation: NodeJS.Timeout | undefined;
    const pass: Report = (sign) => {
      if (sign.state === 'up') tally.failures = 0;
      if (!stopped.signal.aborted) report(sign);
    };
    current = new AbortController();
    tally.failures++;
    const ending = await run(current.signal, (sign) => {
      clearTimeout(probation);
      if (sign.state === 'up' && probationMs > 0) probation = setTimeout(pass, probationMs, sign);
      else pass(sign);
    });
    clearTimeout(probation);
    return ending;
  }

  async function keepRunning(): Promise<void> {
    for (let probationMs = 0; !stopped.signal.aborted;) {
      const startedAt = now();
      const ending = await runOnce(probationMs);
      if (stopped.signal.aborted) return;
      const lastedMs = now() - startedAt;
      const wasBrief = lastedMs <= MINUTE_MS;
      tally.drops = wasBrief ? tally.drops + 1 : 0;
      crashes = wasBrief && ending.kind === 'crashed' ? crashes + 1 : 0;
      const isLoop = ending.kind === 'crashed' && crashes >= CRASHES_IN_A_LOOP;
      report(isLoop ? ending.ifRepeated : ending.setback);
      // The diagnosis stands until a run has clearly outlived the last one.
      probationMs = isLoop ? 2 * (lastedMs + SECOND_MS) : 0;
      const delayMs = retryDelayMs(ending.setback.reason, tally);
      await nap(ending.kind === 'not_started' ? Math.min(delayMs, LONGEST_LOCAL_WAIT_MS) : delayMs);
    }
  }
  const running = keepRunning();

  return {
    retryNow() {
      tally.failures = 0;
      wake();
    },
    restart: () => current.abort(),
    stop() {
      stopped.abort();
      current.abort();
      return running;
    },
  };
}
