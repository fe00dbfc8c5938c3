import { setTimeout as delay } from 'node:timers/promises';
import type { Status } from '../server/contract/calls/app.ts';
import type { Topic } from '../server/contract/events.ts';
import type { ServiceLink } from './service-link.ts';

// Indexing, or a flood of sign-ins, reports changes far faster than a menu needs them.
const REST_MS = 250;
const TOPICS: Topic[] = ['consent', 'exposure', 'proposals', 'settings', 'sources'];

/** All that the tray and the power blocker go by. */
export interface Snapshot extends Pick<Status, 'exposure' | 'pending' | 'proposals' | 'sources'> {
  keepAwake: boolean;
  /** The names of sources whose folder cannot be found. */
  missing: string[];
}

/** Gives a snapshot after each change, and null when the service is lost. It asks for nothing while idle. */
export function followSnapshots(link: ServiceLink, show: (snapshot: Snapshot | null) => void): void {
  let stale = false;
  let reading = false;

  async function read(): Promise<void> {
    const { owner } = link.service();
    const [{ exposure, pending, proposals, sources }, { keepAwake }, all] = await Promise.all([
      owner.call('app.status'),
      owner.call('settings.get'),
      owner.call('sources.list'),
    ]);
    const missing = all.filter(({ available }) => !available).map(({ name }) => name);
    if (link.service().owner === owner) show({ exposure, pending, proposals, sources, keepAwake, missing });
  }

  async function refresh(): Promise<void> {
    stale = true;
    if (reading) return;
    reading = true;
    while (stale) {
      stale = false;
      // A server that is going away ends in `lost`, or in `live` again.
      await read().catch(() => undefined);
      await delay(REST_MS);
    }
    reading = false;
  }

  link.events
    .on('live', () => void refresh())
    .on('lost', () => show(null))
    .on('event', (event) => {
      if (event.type === 'changed' && TOPICS.includes(event.topic)) void refresh();
    });
}
