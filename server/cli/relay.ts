import { setImmediate, setTimeout as delay } from 'node:timers/promises';
import { AppError } from '../contract/errors.ts';
import type { OwnerClient } from '../contract/owner-client.ts';
import { errorCode } from '../platform/files.ts';
import { findHolder, type Instance } from '../platform/instance.ts';
import { isConnectedTo } from '../platform/quick-post.ts';
import { type Reached, reachOrBorrow } from './connect.ts';

/** Time for an app that has just asked for the data folder to take it. */
const HAND_OVER_MS = 500;

export interface Relay {
  ask<Answer>(work: (owner: OwnerClient) => Promise<Answer>): Promise<Answer>;
  /** Resolves when nothing is being asked, and what was answered has been passed on. */
  idle(): Promise<void>;
  close(): Promise<void>;
}

/** Only a request that never arrived may be sent again: any other may have changed a page. */
function neverArrived(error: unknown): boolean {
  return (
    error instanceof AppError &&
    error.cause instanceof Error &&
    errorCode(error.cause.cause) === 'ECONNREFUSED'
  );
}

/** Follows the data folder from holder to holder as the app starts and quits. */
export function relayTo(home: string): Relay {
  let holder: Instance | null = null;
  let own: Reached | undefined;
  let borrowing: Promise<Reached> | undefined;

  async function borrow(): Promise<Reached> {
    if (own) await delay(HAND_OVER_MS);
    const reached = await reachOrBorrow(home, 'agent');
    if (reached.close) own = reached;
    return reached;
  }

  // Once a holder has quit, its port may be another program's. An open connection shows that it has not.
  async function reach(): Promise<OwnerClient> {
    if (!holder || !isConnectedTo(holder.origin)) holder = await findHolder(home);
    return (holder ?? (await (borrowing ??= borrow().finally(() => (borrowing = undefined))))).owner;
  }

  async function ask<Answer>(work: (owner: OwnerClient) => Promise<Answer>): Promise<Answer> {
    try {
      return await work(await reach());
    } catch (error) {
      if (!neverArrived(error)) throw error;
      await delay(HAND_OVER_MS);
      return work(await reach());
    }
  }

  const asked = new Set<Promise<unknown>>();
  return {
    ask(work) {
      const answer = ask(work);
      asked.add(answer);
      return answer.finally(() => asked.delete(answer));
    },
    async idle() {
      do {
        await Promise.allSettled(asked);
        await setImmediate();
      } while (asked.size > 0);
    },
    close: async () => own?.close?.(),
  };
}
