import { intersect, widens } from '../access/narrow-grant.ts';
import { AppError } from '../contract/errors.ts';
import type { Grant, GrantEdit } from '../contract/grant.ts';
import type { StoredConnection } from '../state/clients.ts';
import type { State } from '../state/schema.ts';
import type { Authority } from './authority.ts';
import { standingConnection, whoIs } from './connections.ts';
import { applyEdit, assertEditTakesEffect, assertNoAccounts } from './grants.ts';
import { findClient, findConnection, findTarget, guestOf } from './lookup.ts';

function editConnection(connection: StoredConnection, edit: GrantEdit, state: State): Grant {
  const grant = applyEdit(connection.grant, edit, state);
  if (grant.accounts.length > 0 && guestOf(connection, state))
    throw new AppError(
      'accounts_not_shareable',
      `Your mail, calendar and GitHub cannot be given to ${connection.person}.`,
      'Untick the accounts for this connection.',
    );
  return grant;
}

export interface GrantChange {
  connection: StoredConnection;
  grant: Grant;
}

/** Saves new grants in one write with what caused them, and returns whether any gained a right. */
export async function changeGrants(
  changes: GrantChange[],
  cause: (draft: State) => void,
  { store, record }: Authority,
): Promise<boolean> {
  await store.update((draft) => {
    cause(draft);
    for (const { connection, grant } of changes)
      Object.assign(findConnection(draft, connection.id) ?? {}, { grant });
  });
  const gains = changes.map(({ connection, grant }) => {
    const facts = { scope: grant.scopes.join(' '), widened: widens(connection.grant, grant) };
    record({ event: 'rescope', outcome: 'ok', ...whoIs(connection, store.state), facts });
    return facts.widened;
  });
  return gains.includes(true);
}

/**
 * Edits one connection, or a client with all of its connections, and returns whether any gained a right.
 * An edit that narrows a client widens none of them, and another person's is widened only by its own id.
 */
export async function rescope(id: string, edit: GrantEdit, authority: Authority): Promise<boolean> {
  const { state } = authority.store;
  const { client, connections, whole } = findTarget(state, id);
  const isLocal = client.registration === 'local';
  if (connections.length === 0 && !isLocal) assertNoAccounts(edit);
  const grants = [...(whole ? [client] : []), ...connections].map(({ grant }) => grant);
  assertEditTakesEffect(grants, edit, state, isLocal ? 'stdio' : 'oauth');

  const clientGrant = whole ? applyEdit(client.grant, edit, state) : client.grant;
  const narrowing = widens(clientGrant, client.grant) && !widens(client.grant, clientGrant);

  const edits = connections.map((connection) => {
    if (!whole) return { connection, grant: editConnection(connection, edit, state) };
    const grant = applyEdit(connection.grant, edit, state);
    const held = (narrowing || guestOf(connection, state) !== null) && widens(connection.grant, grant);
    return { connection, grant: held ? intersect(grant, connection.grant) : grant };
  });

  const pastGrants = state.pastGrants.map((past) =>
    whole && !narrowing && past.clientId === client.id && !guestOf(past, state)
      ? { ...past, grant: applyEdit(past.grant, edit, state) }
      : past,
  );

  const editClient = (draft: State): void => {
    draft.pastGrants = pastGrants;
    Object.assign(findClient(draft, client.id) ?? {}, { grant: clientGrant });
    // A revoked local agent has no sign-in to repeat, so this is how the owner lets it back.
    if (isLocal && connections.length === 0)
      draft.connections.push(standingConnection({ ...client, grant: clientGrant }, authority.now()));
  };
  return changeGrants(edits, editClient, authority);
}
