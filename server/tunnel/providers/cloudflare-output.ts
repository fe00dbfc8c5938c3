import { printedOrigin } from '../public-url.ts';
import { blocked, reconnecting, type Setback } from '../setback.ts';
import type { Reader } from './provider.ts';

const DASHBOARD = 'https://one.dash.cloudflare.com';
const ENTER_TOKEN = `Copy the tunnel’s token from ${DASHBOARD} (Networks, Tunnels) and enter it in Brainstem, or give it with --token-file.`;

export const TOKEN_MISSING = blocked(
  'token_missing',
  'Cloudflare needs the tunnel’s token.',
  ENTER_TOKEN,
  DASHBOARD,
);

const DROPPED = reconnecting(
  'connection_lost',
  'cloudflared has no connection to Cloudflare.',
  'Check this computer’s internet connection, and that no firewall blocks outbound port 7844.',
);

const BAD_TOKEN = blocked('bad_token', 'Cloudflare refused the tunnel’s token.', ENTER_TOKEN, DASHBOARD);

const QUICK_TUNNEL_GONE = blocked(
  'quick_tunnel_gone',
  'Cloudflare no longer knows this quick tunnel.',
  'Expose your brain again to get a new URL, or use a named tunnel, Tailscale Funnel or ngrok.',
);

const FAILURES: [RegExp, Setback][] = [
  [/Provided Tunnel token is not valid/, BAD_TOKEN],
  [
    /Could not lookup srv records/,
    reconnecting(
      'edge_not_found',
      'cloudflared cannot look up Cloudflare’s servers.',
      'Check this computer’s internet connection, and that its DNS resolver answers SRV queries. Brainstem keeps trying.',
    ),
  ],
  [
    /failed to request quick Tunnel/,
    reconnecting(
      'quick_tunnel_unavailable',
      'Cloudflare could not be asked for a quick tunnel.',
      'Check this computer’s internet connection. Brainstem keeps trying.',
    ),
  ],
  [
    /failed to unmarshal quick Tunnel|provisioning failed with status 429/,
    blocked(
      'quick_tunnel_limited',
      'Cloudflare is refusing new quick tunnels from this network for now.',
      'Wait a few minutes, or use a named tunnel, Tailscale Funnel or ngrok.',
    ),
  ],
];

// Only the box counts: error lines hold https://api.trycloudflare.com, which is not ours.
const BOXED_URL = /\| +(https:\/\/(?!api\.)[a-z\d-]+\.trycloudflare\.com(?::\d+)?) +\|/;

/** Reads cloudflared's log. `named` is a named tunnel's origin; a quick tunnel prints its own. */
export function readCloudflared(named?: string): Reader {
  let origin = named;
  // It holds up to four connections, and serves for as long as any is left.
  const connections = new Set<string>();
  return (line) => {
    origin ??= printedOrigin(BOXED_URL.exec(line)?.[1] ?? '');
    const connection = /connIndex=(\d)/.exec(line)?.[1] ?? '0';
    if (line.includes('Registered tunnel connection')) {
      connections.add(connection);
      return origin ? { state: 'up', origin } : undefined;
    }
    const lost = line.includes('Retrying connection in');
    if (lost) connections.delete(connection);
    if (connections.size > 0) return undefined;
    if (line.includes('Unauthorized')) return named ? BAD_TOKEN : QUICK_TUNNEL_GONE;
    return lost ? DROPPED : FAILURES.find(([pattern]) => pattern.test(line))?.[1];
  };
}
