import { readdir } from 'node:fs/promises';
import { type CheckStep, type Exposure } from '../../contract/calls/exposure.ts';
import { localOrigin, mcpUrl, publicOrigin, type State } from '../../state/schema.ts';
import { brokenClients } from '../../tunnel/identity.ts';
import type { Finding } from '../../tunnel/probe/probe.ts';
import type { Route } from '../../tunnel/probe/public-request.ts';
import { findProvider } from '../../tunnel/providers/index.ts';
import type { Parts } from '../parts.ts';
import { type Ask, checkChallenge, checkDiscovery } from './protocol-checks.ts';
import { failed, fromSetback, NOT_REACHED, passed, unknown, type Verdict } from './verdict.ts';

const TITLES = {
  sources: 'Sources',
  listener: 'Listener',
  tunnel: 'Tunnel',
  dns: 'Public DNS',
  tls: 'TLS',
  answer: 'Public path',
  discovery: 'Discovery',
  challenge: 'Sign-in challenge',
  url: 'MCP URL',
};
type CheckId = keyof typeof TITLES;

async function checkSources({ context, sources }: Parts): Promise<Verdict> {
  const saved = context.store.state.sources;
  if (saved.length === 0) {
    return failed(
      'There is no folder of notes yet.',
      'Add one under Sources, or with `brainstem sources add ID FOLDER`.',
    );
  }
  for (const { id, folder } of saved) {
    // `access` knows nothing of Windows' permissions.
    const unreadable = await readdir(folder).then(
      () => false,
      () => true,
    );
    if (unreadable) {
      return failed(
        `The folder of the source ${id} cannot be read: ${folder}`,
        `Plug in its drive, or allow Brainstem to read it. If it has moved, choose Find the folder under Sources, or run: brainstem sources move ${id} FOLDER`,
      );
    }
  }
  const { pages, indexing, problems } = await sources.status();
  const notes = [
    indexing && 'still indexing',
    problems.length > 0 && `problems listed under Sources: ${problems.length}`,
  ];
  return passed(
    `${[`${pages.toLocaleString('en')} ${pages === 1 ? 'page' : 'pages'}`, ...notes].filter(Boolean).join(', ')}.`,
  );
}

async function checkListener({ tunnel }: Parts, local: Route): Promise<Verdict> {
  const answer = await tunnel.ask(local, { path: '/health' }).catch(() => null);
  return answer?.proved
    ? passed(`Brainstem answers at ${local.origin}.`)
    : failed(
        `Brainstem does not answer at ${local.origin}.`,
        'Tunnels connect to that address. Check that no firewall blocks it, and restart Brainstem.',
      );
}

function checkTunnel(exposure: Exposure, isUp: boolean): Verdict {
  const { mode, url } = exposure;
  if (mode === 'off') {
    // Someone who never exposed their brain may well mean to use it only here.
    return (url ? failed : unknown)(
      'Exposure is off, so ChatGPT and Claude cannot connect.',
      'Choose Expose my brain, or run `brainstem mcp expose --funnel`.',
    );
  }
  const program = findProvider(mode)?.program;
  if (isUp) return passed(program ? `${program.name} is running.` : 'You use your own URL.');
  return 'remedy' in exposure
    ? fromSetback(exposure)
    : unknown('The tunnel is starting.', 'Check again in a moment.');
}

function checkPath(finding: Finding | null, host: string): Record<'dns' | 'tls' | 'answer', Verdict> {
  const unreached = { dns: NOT_REACHED, tls: NOT_REACHED, answer: NOT_REACHED };
  if (!finding) return unreached;
  const dns = passed(`Public DNS knows ${host}.`);
  const tls = passed('The certificate is valid.');
  if (!finding.setback)
    return { dns, tls, answer: passed('A request through the internet reached this Brainstem.') };
  const before = { dns: {}, tls: { dns }, answer: { dns, tls } }[finding.stoppedAt];
  return { ...unreached, ...before, [finding.stoppedAt]: fromSetback(finding.setback) };
}

function checkUrl(state: State, now: number): Verdict {
  const broken = brokenClients(state, now);
  if (broken.length === 0) return passed(mcpUrl(state));
  return failed(
    `In ${broken.join(', ')}, the connector still has an old URL.`,
    `Remove it there, and add it again with ${mcpUrl(state)}. If you no longer use it, revoke it under Connections.`,
  );
}

/** Walks the path that a client takes, from the notes outwards. */
export async function runChecks(parts: Parts): Promise<CheckStep[]> {
  const { context, tunnel } = parts;
  const local = { origin: localOrigin(context.store.state), addresses: [], env: context.env };
  const [sources, listener, finding] = await Promise.all([
    checkSources(parts),
    checkListener(parts, local),
    tunnel.check(),
  ]);
  const { state } = context.store;
  const exposure = tunnel.status();

  // When the public path cannot be used, the server's own part can still be checked.
  const [route, where] =
    finding && !finding.setback ? [finding.route, 'at the public URL'] : [local, 'on this computer'];
  const ask: Ask = (question) => tunnel.ask(route, question).catch(() => null);
  const canAsk = route !== local || listener.status === 'ok';

  const verdicts: Record<CheckId, Verdict> = {
    sources,
    listener,
    tunnel: checkTunnel(exposure, finding !== null),
    ...checkPath(finding, new URL(publicOrigin(state)).hostname),
    discovery: canAsk ? await checkDiscovery(ask, state, where) : NOT_REACHED,
    challenge: canAsk ? await checkChallenge(ask, state, where) : NOT_REACHED,
    url: checkUrl(state, context.now()),
  };
  return Object.entries(TITLES).map(([id, title]) => ({ id, title, ...verdicts[id as CheckId] }));
}
