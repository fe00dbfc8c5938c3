import type { ActivityRow } from '../../contract/calls/activity.ts';
import type { Attempt } from '../../contract/calls/exposure.ts';
import { HOUR_MS } from '../../contract/limits.ts';
import { mcpUrl, type State } from '../../state/schema.ts';
import { brokenClients } from '../../tunnel/identity.ts';
import type { Parts } from '../parts.ts';
import { ladder } from './ladder.ts';
import { advance, type Progress } from './progress.ts';

const KEPT_CLIENTS = 100;
const REPLAYED_EVENTS = 500;
/** Scanners knock on every public name, so an attempt that nobody owns is soon forgotten. */
const NAMELESS_KEPT_MS = HOUR_MS;

/** The steps in which a client that was nameless until now says who it is. */
const INTRODUCTIONS = new Set(['registration', 'authorization', 'token', 'refresh']);

interface Latest {
  name: string;
  progress: Progress;
}

/** Whether the owner has since removed the cause for which a client was refused. */
function isMended(id: string | null, { name, progress }: Latest, state: State, now: number): boolean {
  if (progress.error === 'url_changed') return !brokenClients(state, now).includes(name);
  if (progress.error === 'not_exposed') return state.exposure.mode !== 'off';
  if (progress.error !== 'connection_paused') return false;
  return !state.connections.some(({ clientId, paused }) => clientId === id && paused);
}

/** Follows the record of use, and gives a function that lists each client's latest attempt, newest first. */
export function followAttempts({ audit, context }: Pick<Parts, 'audit' | 'context'>): () => Attempt[] {
  // In order of the latest event. The null key gathers requests that named no client.
  const latest = new Map<string | null, Latest>();

  function hear(row: ActivityRow): void {
    const id = row.clientId ?? null;
    // A local agent that was refused has only a name. It connects by command, and climbs no ladder.
    if (id === null && row.event === 'request' && row.clientName) return;
    if (id !== null && INTRODUCTIONS.has(row.event)) latest.delete(null);
    const before = latest.get(id);
    const progress = advance(before?.progress, row);
    if (progress === before?.progress) return;
    latest.delete(id);
    if (progress) latest.set(id, { name: row.clientName ?? before?.name ?? 'Unknown client', progress });
    const [oldest = null] = latest.keys();
    if (latest.size > KEPT_CLIENTS) latest.delete(oldest);
  }
  audit.list({ limit: REPLAYED_EVENTS }).reverse().forEach(hear);
  audit.subscribe(hear);

  return () => {
    const { state } = context.store;
    const now = context.now();
    const overStdio = new Set(state.clients.filter((c) => c.registration === 'local').map((c) => c.id));
    return [...latest]
      .filter(([id, { progress }]) =>
        id === null ? now - progress.at < NAMELESS_KEPT_MS : !overStdio.has(id),
      )
      .filter(([id, attempt]) => !isMended(id, attempt, state, now))
      .reverse()
      .map(([clientId, { name, progress }]) => ({
        clientId,
        clientName: name,
        at: progress.at,
        steps: ladder(progress, now, mcpUrl(state)),
      }));
  };
}
