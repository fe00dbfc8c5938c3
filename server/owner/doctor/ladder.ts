import type { CheckStep } from '../../contract/calls/exposure.ts';
import { explain } from '../../contract/explain.ts';
import { MINUTE_MS, SECOND_MS } from '../../contract/limits.ts';
import { type Progress, type Rung, RUNGS } from './progress.ts';
import { failed, NOT_REACHED, passed, unknown, type Verdict } from './verdict.ts';

const BOT_FILTER =
  'The likely cause is a bot filter in front of Brainstem, which lets browsers pass and stops ChatGPT and Claude. ' +
  'On Cloudflare, turn off Block AI Bots, AI Crawl Control and Bot Fight Mode for this host name.';

interface Wording {
  title: string;
  passed: string;
  /** What to say when the client has not come back for this rung. */
  waiting: string;
  remedy: string;
  mayBeFiltered?: true;
  /** How long a healthy client can take, after which the rung has failed. */
  patienceMs: number;
}

const WORDING: Record<Rung, Wording> = {
  discovery: {
    title: 'Discovery',
    passed: 'The client found the server.',
    waiting: 'The client has not asked how to sign in.',
    remedy:
      'Add the MCP URL in the client, and choose OAuth. If no request ever shows under Activity, the client is not reaching ' +
      'the public URL: run the connection check. Tailscale Serve without Funnel cannot be reached from the cloud.',
    patienceMs: Infinity,
  },
  registration: {
    title: 'Registration',
    passed: 'The client is registered.',
    waiting: 'A client found the server, and has not registered or started to sign in.',
    remedy: 'If the client shows an error, check its client id.',
    mayBeFiltered: true,
    patienceMs: Infinity,
  },
  consent: {
    title: 'Consent',
    passed: 'The connection was approved.',
    waiting: 'The connection has not been approved.',
    remedy:
      'Type the code from the browser into Brainstem, or run `brainstem mcp admin approve CODE`. On ngrok’s free plan, ' +
      'click Visit Site first. After ten minutes or a restart, start again in the client.',
    patienceMs: 10 * MINUTE_MS,
  },
  token: {
    title: 'Token',
    passed: 'A token was issued.',
    waiting: 'The connection was approved, and the client has not asked for its token.',
    remedy: 'Connect again, and keep the browser tab open until it returns to the client.',
    mayBeFiltered: true,
    patienceMs: MINUTE_MS,
  },
  call: {
    title: 'First call',
    passed: 'The client’s calls arrive.',
    waiting: 'A token was issued, and no call followed.',
    remedy: 'Refresh the connector in the client, and select it in a new conversation.',
    mayBeFiltered: true,
    patienceMs: 30 * SECOND_MS,
  },
};

const ABOUT_THE_URL = new Set(['host_not_allowed', 'route_unknown', 'resource_wrong', 'url_changed']);

function whereItStopped({ error, at }: Progress, wording: Wording, now: number, mcpUrl: string): Verdict {
  if (error === undefined) {
    const { waiting, remedy, mayBeFiltered, patienceMs } = wording;
    const advice = mayBeFiltered && mcpUrl.startsWith('https:') ? `${remedy} ${BOT_FILTER}` : remedy;
    return (now - at > patienceMs ? failed : unknown)(waiting, advice);
  }
  const { message, remedy } = explain(error);
  return failed(
    `${message} (${error})`,
    ABOUT_THE_URL.has(error) ? `${remedy} The MCP URL is ${mcpUrl}` : remedy,
  );
}

/** The rungs from discovery to the first call, with the cause and the fix at the one where it stopped. */
export function ladder(progress: Progress, now: number, mcpUrl: string): CheckStep[] {
  const stop = progress.stoppedAt === null ? RUNGS.length : RUNGS.indexOf(progress.stoppedAt);
  return RUNGS.map((id, index) => {
    const wording = WORDING[id];
    const verdict =
      index < stop
        ? passed(wording.passed)
        : index > stop
          ? NOT_REACHED
          : whereItStopped(progress, wording, now, mcpUrl);
    return { id, title: wording.title, ...verdict };
  });
}
