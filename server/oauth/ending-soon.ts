import { statusOf } from '../access/standing.ts';
import { DAY_MS, HOUR_MS, SECOND_MS } from '../contract/limits.ts';
import type { StoredConnection } from '../state/clients.ts';
import type { Authority } from './authority.ts';
import { changeConnection } from './connections.ts';
import { clientNameOf } from './lookup.ts';

/** Timers stand still while a laptop sleeps, so a far date is approached in steps. */
const LONGEST_WAIT_MS = HOUR_MS;
/** At start, the tray must be listening before a notice is spent. */
const FIRST_WAIT_MS = 10 * SECOND_MS;

/** Tells the owner, once, that a connection is near its end. Returns the way to stop. */
export function warnOfEndings(authority: Authority): () => void {
  const { store, now, emit } = authority;
  let timer: NodeJS.Timeout | undefined;

  function warn(connection: StoredConnection): void {
    // If this cannot be saved, the owner is only told once more after a restart.
    changeConnection(connection.id, { warnAt: null }, authority).catch(() => {});
    if (statusOf(connection, store.state, now()) !== 'active') return;
    const days = Math.ceil(((connection.endsAt ?? 0) - now()) / DAY_MS);
    emit({
      type: 'notice',
      notice: {
        kind: 'ending_soon',
        title: `${clientNameOf(store.state, connection)} disconnects ${days > 1 ? `in ${days} days` : 'within a day'}`,
        body: 'Extend it under Connections, and it goes on with no new sign-in.',
        connectionId: connection.id,
      },
    });
  }

  function schedule(soonestMs: number): void {
    clearTimeout(timer);
    const next = Math.min(...store.state.connections.map(({ warnAt }) => warnAt ?? Infinity));
    if (next === Infinity) return;
    timer = setTimeout(check, Math.min(Math.max(next - now(), soonestMs), LONGEST_WAIT_MS)).unref();
  }

  function check(): void {
    store.state.connections.filter(({ warnAt }) => warnAt !== null && warnAt <= now()).forEach(warn);
    schedule(0);
  }

  schedule(FIRST_WAIT_MS);
  const stopListening = store.onChange((state, before) => {
    if (state.connections !== before.connections) schedule(0);
  });
  return () => {
    stopListening();
    clearTimeout(timer);
  };
}
