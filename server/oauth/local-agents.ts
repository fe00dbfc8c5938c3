import type { Caller } from '../access/caller.ts';
import { AppError } from '../contract/errors.ts';
import { PROFILES } from '../contract/grant.ts';
import type { StoredClient } from '../state/clients.ts';
import { admit, assertNotPaused } from './admit.ts';
import type { Authority } from './authority.ts';
import { announceConnection, standingConnection } from './connections.ts';
import { startingGrant } from './grants.ts';
import { randomId } from './keys.ts';
import { connectionsOf } from './lookup.ts';

async function addAgent(name: string, authority: Authority): Promise<StoredClient> {
  const { store, now } = authority;
  assertNotPaused(authority);
  const client: StoredClient = {
    id: randomId('client'),
    name,
    registration: 'local',
    redirectUris: [],
    authMethods: ['none'],
    grantTypes: [],
    grant: { ...startingGrant(store.state), ...PROFILES['memory-writer'], ask: false },
    createdAt: now(),
  };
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
