import type { Connection } from '../contract/calls/clients.ts';
import { MINUTE_MS } from '../contract/limits.ts';
import type { StoredConnection } from '../state/clients.ts';
import { mcpUrl, type State } from '../state/schema.ts';

/** Longer than a request and its code can last together. */
const UNCOLLECTED_MS = 15 * MINUTE_MS;

export function wasNeverCollected({ endsAt, session, createdAt }: StoredConnection, now: number): boolean {
  return endsAt !== null && !session && now >= createdAt + UNCOLLECTED_MS;
}

export function statusOf(connection: StoredConnection, state: State, now: number): Connection['status'] {
  const { endsAt, resource, paused } = connection;
  if (now >= (endsAt ?? Infinity) || wasNeverCollected(connection, now)) return 'ended';
  if (resource !== null && resource !== mcpUrl(state)) return 'url_changed';
  return paused ? 'paused' : 'active';
}

export function isLive(connection: StoredConnection, state: State, now: number): boolean {
  return ['active', 'paused'].includes(statusOf(connection, state, now));
}

const STOPS = {
  active: null,
  paused: 'connection_paused',
  ended: 'connection_ended',
  url_changed: 'url_changed',
} as const;

export type Stop = 'server_paused' | NonNullable<(typeof STOPS)[keyof typeof STOPS]>;

/** What refuses every call of a connection, whatever its kind and its grant. Without one, what would refuse a new one. */
export function stopOf(connection: StoredConnection | undefined, state: State, now: number): Stop | null {
  if (state.exposure.paused) return 'server_paused';
  return connection ? STOPS[statusOf(connection, state, now)] : null;
}
