import { type Ran, runProgram } from '../process/run-program.ts';
import { SetbackError } from '../setback.ts';
import type { Launch, Provider, Setup } from './provider.ts';
import { readFunnel } from './tailscale-output.ts';
import { funnelNotEnabled, NOT_THROUGH_FUNNEL } from './tailscale-setbacks.ts';
import { hostOf, portSetback, lossOf, statusSetback } from './tailscale-status.ts';

// Without it the macOS binary guesses from the terminal's variables whether to be the app or the CLI.
const AS_CLI = { TAILSCALE_BE_CLI: '1' };
const STATUS = ['status', '--json', '--peers=false'];

async function prepare({ context, path, target, signal }: Setup): Promise<Launch> {
  const ask = (args: string[]): Promise<Ran> => runProgram(path, args, { ...context.env, ...AS_CLI }, signal);
  const askDaemon = (): Promise<[Ran, Ran]> => Promise.all([ask(STATUS), ask(['serve', 'status', '--json'])]);

  const [status, served] = await askDaemon();
  const setback = statusSetback(status) ?? portSetback(served.stdout, target);
  if (setback) throw new SetbackError(setback);
  return {
    // In the foreground, so that it ends with us; on 443, because Claude dials no other port.
    args: ['funnel', '--https=443', target],
    env: AS_CLI,
    read: readFunnel(),
    quietExit: funnelNotEnabled(),
    // The command lives on, and prints nothing, through `down`, `logout`, key expiry and a rename.
    inspect: async (origin) => lossOf(...(await askDaemon()), origin),
    // `status` cannot tell `funnel reset` from a restart, since it waits for the new daemon to answer.
    witness: { args: ['debug', 'watch-ipn'], connected: 'Connected.' },
  };
}

export const funnel: Provider = {
  mode: 'funnel',
  label: 'Tailscale Funnel',
  summary: 'Recommended. Encrypted all the way to this computer.',
  program: {
    name: 'Tailscale',
    command: 'tailscale',
    usage: 'use Tailscale Funnel',
    places: ['/Applications/Tailscale.app/Contents/MacOS/Tailscale'],
    installLink: 'https://tailscale.com/download',
    linkHosts: ['tailscale.com', 'login.tailscale.com', 'console.tailscale.com'],
    prepare,
    expectedHost: async (path, env) => hostOf(await runProgram(path, STATUS, { ...env, ...AS_CLI })),
  },
  callerHeader: 'x-forwarded-for',
  deadPathRemedy:
    'A first certificate can take a minute. If it lasts, check this computer’s internet connection, ' +
    'and that Tailscale is not version 1.102.1, which drops all Funnel traffic.',
  doubtProbe: (headers) => ('tailscale-funnel-request' in headers ? undefined : NOT_THROUGH_FUNNEL),
};
