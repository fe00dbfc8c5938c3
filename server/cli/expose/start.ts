import { setTimeout as delay } from 'node:timers/promises';
import type { Exposure, ExposureChoice, UrlWarning } from '../../contract/calls/exposure.ts';
import { AppError } from '../../contract/errors.ts';
import { SECOND_MS } from '../../contract/limits.ts';
import type { OwnerClient } from '../../contract/owner-client.ts';
import { dataFolder } from '../../platform/data-folder.ts';
import { findInstance } from '../../platform/instance.ts';
import { locate, notInstalled } from '../../tunnel/programs.ts';
import type { Provider } from '../../tunnel/providers/provider.ts';
import { parseOrigin } from '../../tunnel/public-url.ts';
import type { Common } from '../command.ts';
import { printExposure } from './report.ts';
import { confirm, tell } from '../output.ts';
import { readSecretFile } from '../secret-file.ts';
import { startService, userService } from '../service/user-service.ts';

export interface StartOptions extends Common {
  url?: string;
  tokenFile?: string;
  quick?: boolean;
  yes?: boolean;
}

const POLL_MS = 100;
const SETTLE_MS = 40 * SECOND_MS;
/** Fixed in a browser in a minute, so a person at a terminal would rather we waited. */
const WORTH_WAITING = new Set(['funnel_not_enabled', 'https_not_enabled', 'signed_out']);

async function readToken(path: string): Promise<string> {
  const token = await readSecretFile(path).catch(() => '');
  if (token) return token;
  throw new AppError(
    'bad_token_file',
    `${path} cannot be read, or is empty.`,
    'Give a file that holds the token.',
  );
}

async function choiceOf(
  provider: Provider,
  { url, tokenFile, quick }: StartOptions,
): Promise<ExposureChoice> {
  const { mode, token } = provider;
  const mayBeQuick = provider.url?.ifEmpty.is === 'temporary' && !url;
  // The server's environment is not this shell's.
  const inShell = token && !mayBeQuick ? process.env[token.variable] : undefined;
  return {
    mode,
    // Checked here too, since starting the service opens the tunnel that was on before.
    url: url?.trim() && parseOrigin(url),
    token: tokenFile ? await readToken(tokenFile) : inShell,
    acceptUnstableUrl: quick,
  };
}

async function start(owner: OwnerClient, choice: ExposureChoice, options: StartOptions): Promise<void> {
  const warnings = await owner.call('exposure.warnings', choice);
  for (const { message, remedy } of warnings) tell(`${message}\n${remedy}`);
  // A script is not asked about the URL, since going back to the old one mends every client.
  const needsYes = ({ reason, breaksClients }: UrlWarning): boolean =>
    reason === 'port_change' || (breaksClients && !options.json);
  if (warnings.some(needsYes)) await confirm(options, 'Go on?');
  const isQuick = warnings.some(({ reason }) => reason === 'unstable_url');
  await owner.call('exposure.start', {
    ...choice,
    acceptUnstableUrl: isQuick || choice.acceptUnstableUrl,
    acceptUrlChange: true,
  });
}

async function assertInstalled({ program }: Provider): Promise<void> {
  if (!program || (await locate(program, process.env))) return;
  const { reason, message, remedy } = notInstalled(program);
  throw new AppError(reason, message, remedy);
}

/** A new service that would serve no purpose is not left behind. */
async function startAsService(
  home: string,
  choice: ExposureChoice,
  options: StartOptions,
): Promise<OwnerClient> {
  const service = userService(home);
  await confirm(options, `Brainstem is not running. Install and start ${service.name}?`);
  const wasThere = await service.isInstalled();
  try {
    const { owner } = await startService(service, home);
    await start(owner, choice, options);
    tell(`Installed ${service.name}.\n${service.advice}`);
    return owner;
  } catch (error) {
    if (!wasThere) await service.remove();
    throw error;
  }
}

async function waitWhile(owner: OwnerClient, goOn: (exposure: Exposure) => boolean): Promise<Exposure> {
  for (; ; await delay(POLL_MS)) {
    const exposure = await owner.call('exposure.status');
    if (!goOn(exposure)) return exposure;
  }
}

async function outcome(owner: OwnerClient, { json }: StartOptions): Promise<Exposure> {
  const deadline = Date.now() + SETTLE_MS;
  const exposure = await waitWhile(owner, ({ state }) => state === 'starting' && Date.now() < deadline);
  if (json || !process.stdin.isTTY || !('reason' in exposure && WORTH_WAITING.has(exposure.reason)))
    return exposure;
  tell(`${exposure.message}\n${exposure.remedy}\nWaiting. Ctrl+C leaves Brainstem to go on alone.`);
  await waitWhile(owner, (now) => 'reason' in now && now.reason === exposure.reason);
  return outcome(owner, { json });
}

export async function startExposure(provider: Provider, options: StartOptions): Promise<void> {
  const home = dataFolder(options.home);
  const choice = await choiceOf(provider, options);
  const running = await findInstance(home);
  if (running) await start(running.owner, choice, options);
  else await assertInstalled(provider);
  const owner = running?.owner ?? (await startAsService(home, choice, options));

  const exposure = await outcome(owner, options);
  const isStuck = exposure.state === 'blocked' || exposure.state === 'reconnecting';
  printExposure(options, isStuck ? { ...exposure, error: exposure.reason } : exposure);
  if (isStuck) process.exitCode = 1;
  const { localUrl } = await owner.call('app.status');
  if (choice.url && provider.url?.ifEmpty.is !== 'assigned') tell(`Forward ${choice.url} to ${localUrl}`);
}
