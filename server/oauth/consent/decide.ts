import type { Grant } from '../../contract/grant.ts';
import { DAY_MS } from '../../contract/limits.ts';
import { dropConnections, type StoredConnection } from '../../state/clients.ts';
import type { Authority } from '../authority.ts';
import { announceConnection, endingAt, isForgotten, standingConnection } from '../connections.ts';
import { sameSecret } from '../keys.ts';
import { findClient } from '../lookup.ts';
import { redirectHost } from '../redirect-uri.ts';
import { Refusal } from '../refusal.ts';
import { answerUrl } from '../way-back.ts';
import { assertUndecided, type AuthRequest, wayBackOf, whoAsked } from './request.ts';
import { clientOf, historyFor, obstacleToApproval } from './review.ts';

/** Enough for twin tabs and double clicks. */
const CODES_FOR_A_REQUEST = 10;

export interface Approval {
  by: 'owner' | 'login_link' | 'sign_in';
  grant: Grant;
  days: number;
  person?: string;
}

export function assertApprovable(request: AuthRequest, authority: Authority): void {
  assertUndecided(request);
  const obstacle = obstacleToApproval(request, authority);
  if (obstacle) throw obstacle;
}

/** Makes the connection in place of the app's dead ones, and stores a self-registered client for the first time, with its default grant. */
export async function approve(
  request: AuthRequest,
  approval: Approval,
  authority: Authority,
): Promise<string> {
  const { store, requests, record, now } = authority;
  // Deciding can wait on a fetch, and the request may have expired or lost its client meanwhile.
  if (!requests.get(request.id)) throw new Refusal('request_expired');
  assertApprovable(request, authority);
  const client = clientOf(request, authority);
  const { held, dead, past } = historyFor(request, approval.person ?? null, authority);
  const connection: StoredConnection = {
    ...standingConnection(client, now()),
    ...endingAt(now() + approval.days * DAY_MS, now()),
    grant: approval.grant,
    resource: request.resource,
    redirectHost: redirectHost(request.redirectUri),
    approvedBy: approval.by,
    person: approval.person ?? null,
    // Signing in again needs no word from the owner, so it must not be a way round their pause.
    paused: approval.by === 'sign_in' && held.some(({ paused }) => paused),
  };
  // Before the save, so that a second click cannot make a second connection.
  requests.decide(request, { connectionId: connection.id, codesGiven: 0 });
  const connections = [...store.state.connections.filter((each) => !dead.includes(each)), connection];
  const pastGrants = store.state.pastGrants.filter((each) => !past.includes(each));
  try {
    await store.update((draft) => {
      if (!findClient(draft, client.id)) draft.clients.push(client);
      Object.assign(draft, { connections, pastGrants });
      dropConnections(draft, (each) => isForgotten(each, now()));
    });
  } catch (cause) {
    requests.decide(request, new Refusal('server_failed', undefined, { cause }));
    throw cause;
  }
  const facts = { by: approval.by, scope: approval.grant.scopes.join(' ') };
  record({ event: 'consent', outcome: 'ok', ...whoAsked(request), connectionId: connection.id, facts });
  announceConnection(connection, authority);
  return connection.id;
}

export function deny(request: AuthRequest, by: 'owner' | 'browser', { requests, record }: Authority): void {
  assertUndecided(request);
  requests.decide(request, new Refusal('consent_denied'));
  record({
    event: 'consent',
    outcome: 'refused',
    ...whoAsked(request),
    error: 'consent_denied',
    facts: { by },
  });
}

/** Where to send a browser once its request is decided. Only the collector is given a code. */
export function collect(request: AuthRequest, cookie: string, { store, codes }: Authority): string {
  const { outcome } = request;
  const wayBack = wayBackOf(request);
  if (outcome instanceof Refusal) {
    if (!wayBack) throw outcome;
    return answerUrl(wayBack, outcome, store.state);
  }
  if (
    !outcome ||
    !wayBack ||
    !sameSecret(cookie, request.collector) ||
    ++outcome.codesGiven > CODES_FOR_A_REQUEST
  )
    throw new Refusal('request_finished');
  return answerUrl(wayBack, { code: codes.issue(request, outcome.connectionId) }, store.state);
}
