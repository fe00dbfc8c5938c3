import { capScopes } from '../../access/narrow-grant.ts';
import { isLive, stopOf } from '../../access/standing.ts';
import type { ConsentRequest, PendingRequest } from '../../contract/calls/consent.ts';
import type { Grant } from '../../contract/grant.ts';
import type { StoredClient } from '../../state/clients.ts';
import { mcpUrl } from '../../state/schema.ts';
import type { Authority } from '../authority.ts';
import { fetchDocumentClient } from '../clients/documents.ts';
import { startingGrant } from '../grants.ts';
import { connectionsOf, findClient } from '../lookup.ts';
import { isHosted, matchesRedirect, redirectHost } from '../redirect-uri.ts';
import { Refusal } from '../refusal.ts';
import { scopesWithin } from '../scopes.ts';
import { type AuthRequest, nameOf, whoAsked } from './request.ts';
import { type History, historyOf, narrowest } from './returning.ts';

/** A new app's request goes on once the owner has opened self-registration. */
export function isAdmitted(request: AuthRequest, { registration }: Authority): boolean {
  return (request.admitted ||= registration.isOpen());
}

/** The request's client as it is now: the owner may have changed its rights, or the sources, since it came. */
export function clientOf({ client, clientId }: AuthRequest, { store: { state } }: Authority): StoredClient {
  if (!client) throw new Refusal('document_unavailable');
  return (
    findClient(state, clientId) ?? {
      ...client,
      grant: { ...startingGrant(state), scopes: client.grant.scopes },
    }
  );
}

/** The owner turns to a request. Only now may a document be fetched from a host that we do not know. */
export async function choose(request: AuthRequest, authority: Authority): Promise<void> {
  if (!isAdmitted(request, authority)) throw new Refusal('registration_closed');
  request.chosen = true;
  if (request.client) return;
  try {
    const client = await fetchDocumentClient(request.clientId, authority);
    if (!matchesRedirect(client.redirectUris, request.redirectUri)) throw new Refusal('redirect_mismatch');
    request.client = client;
  } catch (failure) {
    if (!(failure instanceof Refusal)) throw failure;
    authority.record({
      event: 'authorization',
      outcome: 'refused',
      ...whoAsked(request),
      error: failure.code,
    });
    // A fetch that failed can be tried again; a document that does not fit cannot.
    if (failure.code !== 'document_unavailable') authority.requests.decide(request, failure);
    throw failure;
  }
}

/** The client's own grant, cut to the scopes that were asked for. Accounts are only ever ticked by hand. */
export function askedGrant(request: AuthRequest, authority: Authority): Grant {
  const { grant } = clientOf(request, authority);
  return { ...capScopes(grant, scopesWithin(grant.scopes, request.scopes)), accounts: [] };
}

export function historyFor(request: AuthRequest, person: string | null, authority: Authority): History {
  return historyOf(
    { client: clientOf(request, authority), redirectUri: request.redirectUri, person },
    authority,
  );
}

/** Where the owner's approval starts: never wider than anything that this app had before. */
export function proposedGrant(request: AuthRequest, authority: Authority): Grant {
  return narrowest(askedGrant(request, authority), historyFor(request, null, authority));
}

function describeHistory(name: string, history: History, wantsToWrite: boolean): string | null {
  if (history.held.length === 0) return null;
  const replaces =
    history.dead.length > 0 ? ' This takes the place of its connection that no longer works.' : '';
  const wants = wantsToWrite ? ' It asks to write, which those do not allow.' : '';
  return `${name} was approved before, so it starts from the narrowest rights that it had.${wants}${replaces}`;
}

/** Why the app could not collect its tokens now. Approving it then would show a connection that never works. */
export function obstacleToApproval(
  request: AuthRequest,
  { store: { state }, now }: Authority,
): Refusal | null {
  const { mode, publicOrigin } = state.exposure;
  const stop = stopOf(undefined, state, now());
  if (stop) return new Refusal(stop);
  if (request.resource !== mcpUrl(state)) return new Refusal('url_changed');
  if (mode === 'off' && publicOrigin !== null && isHosted(request.redirectUri))
    return new Refusal('not_exposed');
  return null;
}

export function describePending(request: AuthRequest, authority: Authority): PendingRequest {
  const { id, createdAt, expiresAt } = request;
  const waitingFor = isAdmitted(request, authority) ? 'code' : 'registration_closed';
  const obstacle = obstacleToApproval(request, authority)?.toJSON() ?? null;
  return { id, clientName: nameOf(request), createdAt, expiresAt, waitingFor, obstacle };
}

function warningFor(name: string, host: string, alreadyConnected: boolean): string {
  return [
    `Go on only if you started connecting ${name} yourself, a moment ago.`,
    `If someone sent you a link or a code, approving gives them your notes, even though it says ${host}.`,
    alreadyConnected
      ? `${name} is already connected, so it has no need to ask again.`
      : `${name} is not connected yet.`,
  ].join(' ');
}

/** What must be shown before any approval. `away` is for where the owner cannot have started it from the app. */
export function review(request: AuthRequest, authority: Authority, { away = false } = {}): ConsentRequest {
  const { store, now } = authority;
  const client = clientOf(request, authority);
  const history = historyFor(request, null, authority);
  const host = redirectHost(request.redirectUri);
  const alreadyConnected =
    history.isConnected ||
    connectionsOf(store.state, client.id).some((connection) => isLive(connection, store.state, now()));
  const grant = proposedGrant(request, authority);
  const wantsToWrite = request.scopes.includes('write') && !grant.scopes.includes('write');
  return {
    ...describePending(request, authority),
    clientId: client.id,
    registration: client.registration,
    redirectHost: host,
    loopbackOnly: !client.redirectUris.some(isHosted),
    requestedScopes: askedGrant(request, authority).scopes,
    grant,
    returning: describeHistory(client.name, history, wantsToWrite),
    alreadyConnected,
    warning: request.expected && !away ? null : warningFor(client.name, host, alreadyConnected),
  };
}
