import { type Command, Option } from 'commander';
import { AppError } from '../contract/errors.ts';
import { dataFolder } from '../platform/data-folder.ts';
import { PROVIDERS } from '../tunnel/providers/index.ts';
import { own } from '../tunnel/providers/own.ts';
import { onRun, subcommand } from './command.ts';
import { withOwner } from './connect.ts';
import { printExposure } from './expose/report.ts';
import type { StartOptions } from './expose/start.ts';
import { tell } from './output.ts';

type Options = StartOptions &
  Partial<Record<'status' | 'off' | 'pause' | 'resume', boolean>> &
  Record<string, unknown>;

/** The providers that have a flag. The owner's own URL has none but `--url`. */
const TUNNELS = PROVIDERS.flatMap(({ program, ...provider }) => (program ? [{ ...provider, program }] : []));
const WITH_DETAILS = TUNNELS.filter(({ url, token }) => url ?? token).map(({ mode }) => mode);
const NEVER_QUICK = TUNNELS.filter(({ url }) => url?.ifEmpty.is !== 'temporary').map(({ mode }) => mode);

const ACTIONS = {
  ...Object.fromEntries(TUNNELS.map(({ mode, program }) => [mode, program.usage])),
  status: 'show the state, and the remedy if there is one',
  off: 'stop the tunnel, and remove the service',
  pause: 'refuse every client, and keep their connections',
  resume: 'end the pause',
};
const OF_STARTING = ['url', 'tokenFile', 'quick'];

async function turnOff(options: Options): Promise<void> {
  const exposure = await withOwner({ home: options.home }, (owner) => owner.call('exposure.stop'));
  const { userService } = await import('./service/user-service.ts');
  const service = userService(dataFolder(options.home));
  if (await service.remove()) tell(`Removed ${service.name}.`);
  printExposure(options, exposure);
}

async function expose(options: Options): Promise<void> {
  const { home, url, pause = false, resume } = options;
  if (options.off) return turnOff(options);
  const tunnel = TUNNELS.find(({ mode }) => options[mode]);
  if ((options.quick || options.tokenFile) && !tunnel) {
    const flags = WITH_DETAILS.map((mode) => `--${mode}`).join(' or ');
    throw new AppError('usage', 'That option needs a tunnel to go with.', `Add ${flags}.`);
  }
  if (tunnel || url !== undefined) {
    const { startExposure } = await import('./expose/start.ts');
    return startExposure(tunnel ?? own, options);
  }
  const exposure = await withOwner({ home }, (owner) =>
    pause || resume ? owner.call('exposure.pause', { paused: pause }) : owner.call('exposure.status'),
  );
  printExposure(options, exposure);
}

export function addExpose(mcp: Command): void {
  const command = subcommand(mcp, 'expose', 'Publish the MCP URL through a tunnel', 'mcp expose --funnel');
  for (const [name, description] of Object.entries(ACTIONS)) {
    const others = Object.keys(ACTIONS).filter((other) => other !== name);
    const takesDetails = WITH_DETAILS.includes(name);
    command.addOption(
      new Option(`--${name}`, description).conflicts([...others, ...(takesDetails ? [] : OF_STARTING)]),
    );
  }
  command
    .option('--url <url>', 'the tunnel’s domain; alone, the URL of your own reverse proxy')
    .option('--token-file <path>', 'a file that holds the tunnel’s token')
    .addOption(
      new Option('--quick', 'use a quick tunnel, and forget a named one’s host name').conflicts([
        ...NEVER_QUICK,
        'url',
        'tokenFile',
      ]),
    )
    .option('--yes', 'do not ask before installing the service or changing the URL');
  onRun(command, expose);
}
