import type { Caller } from '../access/caller.ts';
import { AppError } from '../contract/errors.ts';
import { PROFILES } from '../contract/grant.ts';
import type { PastGrant, StoredClient } from '../state/clients.ts';
import type { State } from '../state/schema.ts';
import { admit, assertNotPaused } from './admit.ts';
import type { Authority } from './authority.ts';
import { announceConnection, standingConnection } from './connections.ts';
import { startingGrant } from './grants.ts';
import { randomId } from './keys.ts';
import { connectionsOf, findClient } from './lookup.ts';

/** Any other past grant is of an app that signed in, and so has a host that it returned to. */
const isOfAgent = (past: PastGrant, name: string): boolean =>
  past.redirectHost === null && past.clientName === name;

/** A local agent needs no approval, so without a record of its removal its next call would connect it anew. */
export function rememberIfAgent(draft: State, clientId: string): void {
  const client = findClient(draft, clientId);
  if (client?.registration !== 'local') return;
  const { name: clientName, grant } = client;
  draft.pastGrants.push({ clientId, clientName, redirectHost: null, person: null, paused: false, grant });
}

/** An agent that was removed is listed again as a revoked one, with the grant that it last had. */
async function addAgent(name: string, authority: Authority): Promise<StoredClient> {
  const { store, now } = authority;
  assertNotPaused(authority);
  const removed = store.state.pastGrants.findLast((past) => isOfAgent(past, name));
  const client: StoredClient = {
    id: randomId('client'),
    name,
    registration: 'local',
    redirectUris: [],
    authMethods: ['none'],
    grantTypes: [],
    grant: removed?.grant ?? { ...startingGrant(store.state), ...PROFILES['memory-writer'], ask: false },
    createdAt: now(),
  };
  if (removed) {
    await store.update((draft) => {
      draft.clients.push(client);
      draft.pastGrants = draft.pastGrants.filter((past) => !isOfAgent(past, name));
    });
    authority.emit({ type: 'changed', topic: 'connections' });
    return client;
  }
  const connection = standingConnection(client, now());
  await store.update(({ clients, connections }) => {
    clients.push(client);
    connections.push(connection);
  });
  announceConnection(connection, authority);
  return client;
}

/** An agent on stdio gets a connection at its first use, which the owner edits like any other. */
export async function localCaller(name: string, authority: Authority): Promise<Caller> {
  const { store } = authority;
  const client =
    store.state.clients.find((each) => each.registration === 'local' && each.name === name) ??
    (await addAgent(name, authority));
  const [connection] = connectionsOf(store.state, client.id);
  if (!connection)
    throw new AppError(
      'connection_revoked',
      `The connection of ${name} was revoked.`,
      `The owner can let it back in under Connections, or with \`brainstem mcp admin rescope ${client.id} --profile PROFILE\`.`,
    );
  return admit(connection.id, authority);
}
