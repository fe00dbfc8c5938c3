import type { appCalls } from '../../contract/calls/app.ts';
import { AppError } from '../../contract/errors.ts';
import type { Handlers } from '../../contract/owner-calls.ts';
import { VERSION } from '../../contract/version.ts';
import type { Offer } from '../../mcp/protocol-server.ts';
import { TOOLS } from '../../mcp/tools/index.ts';
import { localOrigin, mcpUrl } from '../../state/schema.ts';
import { checkedSettings } from '../checked-settings.ts';
import type { OwnerAccess } from '../credential.ts';
import type { Parts } from '../parts.ts';

export interface Dashboard {
  access: OwnerAccess;
  adminUrl: string;
}

export function appHandlers(parts: Parts, { access, adminUrl }: Dashboard): Handlers<typeof appCalls> {
  const { context, audit, brain, sources, tunnel, oauth, mcp, cli } = parts;
  const { store, home } = context;

  async function offerTo(agent: string): Promise<Offer> {
    try {
      return mcp.offerTo(await oauth.localCaller(agent));
    } catch (error) {
      if (error instanceof AppError)
        audit.record({ event: 'request', outcome: 'refused', clientName: agent, error: error.code });
      throw error;
    }
  }

  return {
    'app.status': async () => ({
      ...(await sources.status()),
      version: VERSION,
      home,
      mcpUrl: mcpUrl(store.state),
      localUrl: localOrigin(store.state),
      adminUrl,
      sources: store.state.sources.length,
      connections: store.state.connections.length,
      pending: oauth.pendingCount(),
      proposals: brain.proposals.waiting().length,
      registrationOpen: oauth.registrationOpen(),
      exposure: tunnel.status(),
    }),
    'app.tools': () =>
      TOOLS.map(({ name, title, scope, account, localOnly, forInbox }) => ({
        name,
        title,
        scope,
        account: account ?? null,
        localOnly: localOnly ?? false,
        forInbox: forInbox ?? false,
      })),
    'app.loginLink'() {
      const { code, expiresAt } = access.newLoginCode();
      return { url: `${adminUrl}#login=${code}`, expiresAt };
    },
    'app.stdioCommand': () => ({ command: cli.command, args: [...cli.args, 'serve', '--home', home] }),
    'app.handOver': parts.handOver,
    async 'app.woke'() {
      tunnel.woke();
      await sources.rescan();
    },
    'app.power': ({ onBattery }) => sources.setOnBattery(onBattery),

    'settings.get': () => store.state.settings,
    async 'settings.update'(edit) {
      const settings = await checkedSettings(edit, store.state.settings);
      await store.update((state) => Object.assign(state.settings, settings));
      return store.state.settings;
    },

    'local.instructions': async ({ agent }) => (await offerTo(agent)).instructions,
    'local.list': async ({ agent }) => (await offerTo(agent)).list(),
    'local.call': async ({ agent, name, input }, abandoned) =>
      (await offerTo(agent)).call(name, input, abandoned),
  };
}
