import { join } from 'node:path';
import { writePrivateFile } from '../../platform/files.ts';
import { SetbackError } from '../setback.ts';
import { readCloudflared, TOKEN_MISSING } from './cloudflare-output.ts';
import type { Launch, Provider, Setup } from './provider.ts';

// The owner's own log settings could hide the lines that we read.
const PLAIN_LOG = { TUNNEL_LOGLEVEL: 'info', TUNNEL_LOG_OUTPUT: undefined };

async function prepare({ context, target, origin, token }: Setup): Promise<Launch> {
  // Ingress rules in the owner's own config.yml would win over `--url`, and publish something else.
  const config = join(context.home, 'cloudflared.yml');
  await writePrivateFile(config, 'no-autoupdate: true\n');
  const common = ['tunnel', '--no-autoupdate', '--config', config, '--grace-period', '1s'];
  if (!origin) {
    // Given no protocol, a quick tunnel tries only QUIC, which is dead where UDP is blocked.
    const args = [...common, '--protocol', 'auto', '--url', target];
    return { args, env: PLAIN_LOG, read: readCloudflared() };
  }
  if (!token) throw new SetbackError(TOKEN_MISSING);
  return { args: [...common, 'run'], env: PLAIN_LOG, token, read: readCloudflared(origin) };
}

export const cloudflare: Provider = {
  mode: 'cloudflare',
  label: 'Cloudflare Tunnel',
  summary: 'For a domain you own. Cloudflare can see the traffic.',
  token: {
    label: 'Tunnel token',
    hint: 'Leave both empty for a temporary URL.',
    variable: 'TUNNEL_TOKEN',
    cue: /--token|service install/,
  },
  url: {
    label: 'Hostname',
    placeholder: 'brain.example.com',
    hint: (target) => `Route it to \`${target}\`.`,
    ifEmpty: {
      is: 'temporary',
      warning:
        'A Cloudflare quick tunnel gets a new URL every time it starts, and every client must then be added again.',
      remedy:
        'Use it only for a trial. For a URL that lasts, give a named tunnel’s host name and token, or use Tailscale Funnel or ngrok.',
    },
  },
  program: {
    name: 'Cloudflare Tunnel',
    command: 'cloudflared',
    usage: 'use Cloudflare Tunnel: a named one with --url, else a quick one',
    installLink: 'https://developers.cloudflare.com/cloudflare-one/connections/connect-networks/downloads/',
    linkHosts: ['dash.cloudflare.com', 'one.dash.cloudflare.com', 'developers.cloudflare.com'],
    isRoutedByOwner: true,
    prepare,
  },
  callerHeader: 'cf-connecting-ip',
  deadPathRemedy: 'For a named tunnel, check in Cloudflare’s dashboard that this host name is routed to it.',
};
