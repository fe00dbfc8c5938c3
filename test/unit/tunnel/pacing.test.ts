import { expect, test } from 'vitest';
import { DAY_MS, MINUTE_MS, SECOND_MS } from '../../../server/contract/limits.ts';
import { probeDelayMs } from '../../../server/tunnel/probe/schedule.ts';
import { ngrok } from '../../../server/tunnel/providers/ngrok.ts';
import { unreachable } from '../../../server/tunnel/setback.ts';
import { retryDelayMs } from '../../../server/tunnel/supervisor.ts';

/** How many tries fit in `spanMs`, when the wait after the nth is `delayMs(n)`. */
function triesIn(spanMs: number, delayMs: (nth: number) => number) {
  let tries = 0;
  for (let waited = 0; waited < spanMs;) waited += delayMs(++tries);
  return tries;
}

test('a program that never comes up is soon tried only once a minute', () => {
  const delayMs = (failures: number) => retryDelayMs('program_failed', { drops: failures, failures });
  expect([delayMs(1), delayMs(30), delayMs(100_000)]).toEqual([SECOND_MS, MINUTE_MS, MINUTE_MS]);
  expect(triesIn(MINUTE_MS, delayMs)).toBeLessThan(15);
});

test('a program that was up returns at once, and slows to once a minute if it keeps falling', () => {
  const delayMs = (drops: number) => retryDelayMs('program_ended', { drops, failures: 0 });
  expect([delayMs(0), delayMs(200)]).toEqual([50, MINUTE_MS]);
});

test('a refused token is not sent again until the owner acts', () => {
  expect(retryDelayMs('bad_token', { drops: 1, failures: 1 })).toBe(Infinity);
});

test('Cloudflare is left alone for minutes after it refuses a quick tunnel', () => {
  expect(retryDelayMs('quick_tunnel_limited', { drops: 1, failures: 1 })).toBe(5 * MINUTE_MS);
});

test('neither a healthy nor a dead ngrok path needs more than a day’s allowance of probes', () => {
  for (const setback of [undefined, unreachable('path_dead', '', '')]) {
    expect(triesIn(DAY_MS, (misses) => probeDelayMs(ngrok, setback, misses))).toBeLessThan(
      ngrok.probes.perDay,
    );
  }
});
