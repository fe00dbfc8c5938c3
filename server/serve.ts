import { createAccounts } from './accounts/accounts.ts';
import type { OwnerEvent } from './contract/events.ts';
import { createOwnerClient, type OwnerClient } from './contract/owner-client.ts';
import { listenPublic } from './http/public-listener.ts';
import { createMcp } from './mcp/mcp.ts';
import { createOAuth } from './oauth/oauth.ts';
import { listenOwner } from './owner/owner-listener.ts';
import type { Parts } from './owner/parts.ts';
import { readOrMakeKey } from './platform/files.ts';
import { announceInstance, credentialPath } from './platform/instance.ts';
import { freePort } from './platform/listen.ts';
import { cliCommand } from './platform/own-command.ts';
import { type Sealer, Secret } from './platform/secrets.ts';
import type { Teardown } from './platform/teardown.ts';
import { localOrigin, mcpUrl } from './state/schema.ts';
import { movePort } from './tunnel/port.ts';
import { createTunnel } from './tunnel/tunnel.ts';

export interface ServerOptions {
  home: string;
  /** Added and saved, unless they already are. */
  sources?: { id?: string | undefined; folder: string }[];
  /** Saved. Zero picks a free one. */
  port?: number | undefined;
  adminPort?: number | undefined;
  bind?: string | undefined;
  publicUrl?: string | undefined;
  enableDcr?: boolean | undefined;
  /** Citations then lead to the tray app's window, and not to the dashboard. */
  hasWindow?: boolean;
  restoreState?: boolean | undefined;
  /**
   * For a command or a local agent that found nothing running: no public listener and no tunnel.
   * A command is soon done; an agent's server closes when the app asks for the data folder.
   */
  borrowedBy?: 'command' | 'agent';
  /** How a local agent runs the CLI, where that is not as this process would. */
  cli?: Parts['cli'];
  /** Hears every event from the first on; `subscribe` misses those of start-up. */
  onEvent?: (event: OwnerEvent) => void;
  sealer?: Sealer | undefined;
  now?: () => number;
  env?: NodeJS.ProcessEnv;
}

export interface Server {
  mcpUrl: string;
  localUrl: string;
  adminUrl: string;
  /** The owner listener's origin, and what opens it. */
  origin: string;
  credential: Secret;
  owner: OwnerClient;
  /** The owner listener's routes, as `METHOD /path`. */
  ownerRoutes: string[];
  /** The public listener's routes, as paths. */
  publicRoutes: string[];
  subscribe: Parts['subscribe'];
  close: () => Promise<void>;
}

/** The stored data and the notes, which are open before anything listens. */
export type Core = Pick<Parts, 'context' | 'audit' | 'sources' | 'brain' | 'subscribe'>;

async function openParts(core: Core, options: ServerOptions, teardown: Teardown): Promise<Parts> {
  const { context, audit, brain } = core;
  const accounts = teardown.closes(createAccounts(context));
  const tunnel = createTunnel(context);
  const isReachable = (): boolean => ['off', 'online', 'unverified'].includes(tunnel.status().state);
  const oauth = teardown.closes(
    await createOAuth(context, {
      audit,
      alwaysOpen: options.enableDcr ?? false,
      isReachable,
      attended: !options.borrowedBy,
    }),
  );

  return {
    ...core,
    accounts,
    tunnel,
    oauth,
    mcp: createMcp({ context, audit, brain, accounts }),
    cli: options.cli ?? cliCommand(),
    handOver() {
      if (options.borrowedBy) setImmediate(() => void teardown.run());
    },
  };
}

/** Opens the ways in to the notes: both listeners, and the tunnel. */
export async function serve(core: Core, options: ServerOptions, teardown: Teardown): Promise<Server> {
  const parts = await openParts(core, options, teardown);
  const { home, store } = parts.context;
  const { bind = '127.0.0.1', adminPort = 0, borrowedBy } = options;

  const citations = { atDesk: 'brainstem://page/', inEditor: parts.brain.cited.editorLink };
  const { port, routes: publicRoutes } = borrowedBy
    ? { port: store.state.port ?? (await freePort()), routes: [] }
    : teardown.closes(
        await listenPublic({ ...parts, citations }, bind, options.port ?? store.state.port ?? 0),
      );
  // After the listener, so that the tunnel never leads to a port that we have let go.
  teardown.closes(parts.tunnel);
  const credential = await readOrMakeKey(credentialPath(home));
  const { origin, routes } = teardown.closes(await listenOwner(parts, credential, adminPort));
  if (!options.hasWindow) citations.atDesk = `${origin}/admin#/page/`;

  await store.update((state) => movePort(state, port));
  for (const source of options.sources ?? []) await parts.sources.add(source);
  if (options.publicUrl !== undefined) await parts.tunnel.useOwnUrl(options.publicUrl);
  else if (!borrowedBy) parts.tunnel.resume();
  // Nobody would hear the notice of a server that a command or an agent has started.
  if (!borrowedBy) parts.sources.offerFormats();
  if (borrowedBy !== 'command') teardown.add(await announceInstance(home, origin, borrowedBy === 'agent'));

  return {
    mcpUrl: mcpUrl(store.state),
    localUrl: localOrigin(store.state),
    adminUrl: `${origin}/admin`,
    origin,
    credential: new Secret(credential),
    owner: createOwnerClient(origin, credential),
    ownerRoutes: routes,
    publicRoutes,
    subscribe: parts.subscribe,
    close: teardown.run,
  };
}
