import { blocked, reconnecting, type Setback, unreachable } from '../setback.ts';

const DASHBOARD = 'https://dashboard.ngrok.com';
export const TOKEN_PAGE = `${DASHBOARD}/get-started/your-authtoken`;
const ENTER_TOKEN = `Copy your authtoken from ${TOKEN_PAGE} and enter it in Brainstem, or give it with --token-file.`;
const OTHER_PROVIDER = 'switch to Tailscale Funnel or Cloudflare';

const BY_CODES: [number[], Setback][] = [
  [[4018], blocked('token_missing', 'ngrok needs your authtoken.', ENTER_TOKEN, TOKEN_PAGE)],
  [[105, 107, 300], blocked('bad_token', 'ngrok refused the authtoken.', ENTER_TOKEN, TOKEN_PAGE)],
  [
    [108, 18021],
    blocked(
      'too_many_agents',
      'Your ngrok account has as many agents or endpoints as its plan allows.',
      `Stop one at ${DASHBOARD}/agents. Brainstem keeps trying.`,
      `${DASHBOARD}/agents`,
    ),
  ],
  [
    [334],
    blocked(
      'url_in_use',
      'Another ngrok agent is already serving this URL.',
      `Stop the other agent; ${DASHBOARD}/agents lists it. After a crash it clears by itself. Brainstem keeps trying.`,
      `${DASHBOARD}/agents`,
    ),
  ],
  [
    [313, 314, 319, 320],
    blocked(
      'bad_domain',
      'Your ngrok account cannot use this domain.',
      `Copy your dev domain from ${DASHBOARD}/domains and enter it in Brainstem, or give it with --url.`,
      `${DASHBOARD}/domains`,
    ),
  ],
  [
    [15013],
    blocked(
      'no_domain',
      'Your ngrok account has no dev domain yet.',
      `Claim your free dev domain at ${DASHBOARD}/domains. Brainstem keeps trying.`,
      `${DASHBOARD}/domains`,
    ),
  ],
  [
    [120, 121],
    blocked(
      'program_too_old',
      'This version of ngrok is too old.',
      'Run `ngrok update`. Brainstem keeps trying.',
    ),
  ],
  [
    [9009],
    blocked(
      'proxy_not_allowed',
      'ngrok’s free plan does not work through an HTTP proxy.',
      `Start Brainstem without the \`http_proxy\` and \`https_proxy\` variables, or ${OTHER_PROVIDER}.`,
    ),
  ],
  [
    [8014, 9040],
    blocked(
      'provider_refused',
      'ngrok has blocked this agent or this network.',
      `Ask ngrok’s support, or ${OTHER_PROVIDER}.`,
    ),
  ],
  [
    [725, 727],
    blocked(
      'quota_spent',
      'Your ngrok plan’s traffic for this month is spent.',
      `Wait for the next month, upgrade the plan at ${DASHBOARD}/billing, or ${OTHER_PROVIDER}.`,
      `${DASHBOARD}/billing`,
    ),
  ],
  [
    [3200],
    unreachable(
      'endpoint_offline',
      'ngrok says that this URL is offline.',
      'Check this computer’s internet connection. Brainstem keeps trying.',
    ),
  ],
  [
    [8012],
    unreachable(
      'listener_unreached',
      'ngrok cannot reach Brainstem on this computer.',
      'Check that no firewall keeps ngrok from 127.0.0.1, and restart Brainstem.',
    ),
  ],
];

export const NGROK_DROPPED = reconnecting(
  'connection_lost',
  'ngrok has no connection to its service.',
  'Check this computer’s internet connection. ngrok reconnects by itself.',
);

/** Goes by the error's code, since its wording changes and may echo the token. */
export function ngrokFailure(text: string): Setback | undefined {
  const code = Number(/ERR_NGROK_(\d{1,6})\b/.exec(text)?.[1]);
  if (!code) return undefined;
  const page = `https://ngrok.com/docs/errors/err_ngrok_${code}`;
  return (
    BY_CODES.find(([codes]) => codes.includes(code))?.[1] ??
    blocked('ngrok_error', `ngrok reported ERR_NGROK_${code}.`, `See ${page} for the cause.`, page)
  );
}
