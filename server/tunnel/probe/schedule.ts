import { DAY_MS, MINUTE_MS, SECOND_MS } from '../../contract/limits.ts';
import type { Provider } from '../providers/provider.ts';
import { type Setback, unverified } from '../setback.ts';

/** A quick tunnel's name is seconds old, and a resolver that is asked too early remembers the miss for half an hour. */
export const QUICK_NAME_DELAY_MS = 3 * SECOND_MS;

/** How long to wait before the next probe. `misses` counts the probes in a row that did not pass. */
export function probeDelayMs({ probes }: Provider, setback: Setback | undefined, misses: number): number {
  if (setback?.reason === 'offline' || setback?.reason === 'loopback_url') return Infinity;
  if (!setback || setback.reason === 'quota_spent') return probes?.everyMs ?? 10 * MINUTE_MS;
  // A new name can take ten minutes to reach public DNS, and should be seen soon after.
  const longest = misses < 25 ? MINUTE_MS : 30 * MINUTE_MS;
  return Math.min(longest, SECOND_MS * 1.5 ** misses);
}

export const PROBES_SPENT = unverified(
  'probes_spent',
  'Could not check the public URL again today without using up your plan’s requests.',
  'Run the connection check to test it now.',
);

/** Gives a function that says whether one more may be spent today, and spends it. */
export function dailyAllowance(now: () => number): (perDay: number) => boolean {
  let today = 0;
  let spent = 0;
  return (perDay) => {
    const day = Math.floor(now() / DAY_MS);
    if (day !== today) [today, spent] = [day, 0];
    return ++spent <= perDay;
  };
}
