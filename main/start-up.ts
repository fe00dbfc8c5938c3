import type { Failure } from '../server/contract/errors.ts';
import { findInstance } from '../server/platform/instance.ts';
import { type Server, type ServerOptions, startServer } from '../server/start.ts';
import { failureOf, showFailure } from './failure-dialog.ts';

/** A server to show: our own, or a headless one that holds the data folder and outlives the app. */
export type Service = Pick<Server, 'origin' | 'credential' | 'owner'> & Partial<Pick<Server, 'close'>>;

interface Offer {
  button: string;
  /** In place of the command line's remedy, which names a flag. */
  remedy?: string;
  options?: Partial<ServerOptions>;
}

const OFFERS: Record<string, Offer> = {
  state_damaged: {
    button: 'Use the last good copy',
    remedy:
      'Brainstem can go on from its last good copy, and will keep the damaged file. Connected apps will have to sign in again. Your pages are not affected.',
    options: { restoreState: true },
  },
  port_in_use: {
    button: 'Use another port',
    remedy:
      'Quit that program and start Brainstem again, or let Brainstem move to a free port. Funnel and ngrok follow it; a named Cloudflare tunnel, your own proxy, and apps that use the local address, need the new port.',
    options: { port: 0 },
  },
};

async function askOwner(failure: Failure): Promise<Offer | null> {
  const offer = OFFERS[failure.error] ?? { button: 'Try again' };
  const pressed = await showFailure({ ...failure, remedy: offer.remedy ?? failure.remedy }, [
    offer.button,
    'Quit',
  ]);
  return pressed === offer.button ? offer : null;
}

/** Attaches to a running server or starts one, asking the owner about each failure. Null means quit. */
export async function reachService(options: ServerOptions): Promise<Service | null> {
  try {
    return (await findInstance(options.home)) ?? (await startServer({ ...options, hasWindow: true }));
  } catch (error) {
    const offer = await askOwner(failureOf(error));
    return offer && reachService({ ...options, ...offer.options });
  }
}
