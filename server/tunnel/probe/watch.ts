import { createNapper } from '../nap.ts';
import type { Provider } from '../providers/provider.ts';
import type { Setback } from '../setback.ts';
import { probeDelayMs, QUICK_NAME_DELAY_MS } from './schedule.ts';

export interface Watch {
  /** Probes now, and starts the schedule over. */
  again(): void;
  /** Starts the schedule over from the result of a probe made elsewhere. */
  learn(setback: Setback | undefined): void;
  stop(): void;
}

/** Probes for as long as a tunnel is up: seldom while it passes, and with backoff while it does not. */
export function watchPath(
  provider: Provider,
  isQuick: boolean,
  probe: (signal: AbortSignal) => Promise<Setback | undefined>,
  report: (setback: Setback | undefined, misses: number) => void,
): Watch {
  let round: AbortController | undefined;

  async function startOver(first: (signal: AbortSignal) => Promise<Setback | undefined>): Promise<void> {
    round?.abort();
    const { signal } = (round = new AbortController());
    const { nap } = createNapper(signal);
    let setback = await first(signal);
    for (let misses = 0; !signal.aborted;) {
      misses = setback ? misses + 1 : 0;
      report(setback, misses);
      await nap(probeDelayMs(provider, setback, misses));
      if (!signal.aborted) setback = await probe(signal);
    }
  }
  void startOver(async (signal) => {
    await createNapper(signal).nap(isQuick ? QUICK_NAME_DELAY_MS : 0);
    return signal.aborted ? undefined : probe(signal);
  });

  return {
    again: () => void startOver(probe),
    learn: (setback) => void startOver(async () => setback),
    stop: () => round?.abort(),
  };
}
