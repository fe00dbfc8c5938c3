import { mkdir, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { HOUR_MS } from '../../contract/limits.ts';
import { writePrivateFile } from '../../platform/files.ts';
import { Secret } from '../../platform/secrets.ts';
import { readNgrok } from './ngrok-output.ts';
import { ngrokFailure, TOKEN_PAGE } from './ngrok-setbacks.ts';
import type { Launch, Provider, Setup } from './provider.ts';

/** ngrok's inspector keeps tokens and page text, and serves them on a local port with no password. */
const CONFIG = `version: 3
agent:
  web_addr: false
  inspect_db_size: -1
  update_check: false
  remote_management: false
`;

function ownersConfigFolder({ HOME = '', LOCALAPPDATA = '', XDG_CONFIG_HOME }: NodeJS.ProcessEnv): string {
  if (process.platform === 'win32') return LOCALAPPDATA;
  if (process.platform === 'darwin') return join(HOME, 'Library/Application Support');
  return XDG_CONFIG_HOME || join(HOME, '.config');
}

async function tokenIn(configFile: string): Promise<Secret | null> {
  const text = await readFile(configFile, 'utf8').catch(() => null);
  if (text === null) return null;
  const { parseDocument } = await import('yaml');
  const config = parseDocument(text);
  const token = config.getIn(['agent', 'authtoken']) ?? config.getIn(['authtoken']);
  return typeof token === 'string' && token ? new Secret(token) : null;
}

const snapFolder = ({ HOME = '' }: NodeJS.ProcessEnv): string => join(HOME, 'snap/ngrok');

/** The token that the owner already gave ngrok. The rest of their configuration is not ours to run. */
async function ownersToken(env: NodeJS.ProcessEnv): Promise<Secret | null> {
  if (env.NGROK_AUTHTOKEN) return new Secret(env.NGROK_AUTHTOKEN);
  return (
    (await tokenIn(join(ownersConfigFolder(env), 'ngrok/ngrok.yml'))) ??
    (await tokenIn(join(snapFolder(env), 'current/.config/ngrok/ngrok.yml')))
  );
}

async function prepare({ context, path, target, origin, token }: Setup): Promise<Launch> {
  // A snap may not read the home folder's dot-folders, where the data folder lies (ngrok/snap-ngrok#102).
  const config = dirname(path).endsWith('/snap/bin')
    ? join(snapFolder(context.env), 'common/brainstem.yml')
    : join(context.home, 'ngrok.yml');
  await mkdir(dirname(config), { recursive: true });
  await writePrivateFile(config, CONFIG);
  return {
    args: [
      ['http', new URL(target).host],
      origin ? ['--url', origin] : [],
      ['--config', config, '--log', 'stdout', '--log-format', 'json', '--inspect=false'],
    ].flat(),
    token,
    read: readNgrok(),
  };
}

export const ngrok: Provider = {
  mode: 'ngrok',
  label: 'ngrok',
  summary: 'Quick to set up. ngrok can see the traffic.',
  token: {
    label: 'Authtoken',
    hint: 'Copy it from your ngrok dashboard',
    link: TOKEN_PAGE,
    variable: 'NGROK_AUTHTOKEN',
    cue: /\bauthtoken/,
    find: ownersToken,
  },
  url: {
    label: 'Domain (optional)',
    placeholder: 'name.ngrok-free.dev',
    hint: () => 'On the free plan, click “Visit Site” when you sign in.',
    ifEmpty: { is: 'assigned' },
  },
  program: {
    name: 'ngrok',
    command: 'ngrok',
    usage: 'use ngrok',
    installLink: 'https://ngrok.com/download',
    linkHosts: ['ngrok.com', 'dashboard.ngrok.com'],
    prepare,
  },
  callerHeader: 'x-forwarded-for',
  deadPathRemedy: 'Check that the endpoint is listed at https://dashboard.ngrok.com/endpoints.',
  // At most 2,480 a month, an eighth of the free plan's 20,000 requests, however often it reconnects.
  probes: { everyMs: HOUR_MS, perDay: 80 },
  explainEdge: (headers) => ngrokFailure(String(headers['ngrok-error-code'])),
};
