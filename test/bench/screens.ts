import type { OwnerClient } from '../../server/contract/owner-client.ts';
import { DAY_MS } from '../../server/contract/limits.ts';
import { timeEach } from './timing.ts';
import type { Timings } from './workloads.ts';

const CALLS = 20;

/** What each of the owner's screens asks for as it opens. Run it last, when the records are at their fullest. */
export async function timeScreens(owner: OwnerClient, queries: string[]) {
  const [{ id: source }] = await owner.call('sources.list');
  const [{ grant, clientId }] = await owner.call('connections.list');
  const [change] = await owner.call('changes.list', {});
  const calls = await owner.call('activity.list', {});
  const screens = {
    Home: {
      'app.status': undefined,
      'activity.chart': { spanMs: DAY_MS, buckets: 48 },
      'consent.pending': undefined,
    },
    Sources: {
      'sources.list': undefined,
      'sources.folders': { id: source, parent: '' },
      'sources.withheld': { id: source },
      'sources.private': { id: source },
      'sources.formats': { id: source },
    },
    Connections: {
      'connections.list': undefined,
      'clients.list': undefined,
      'clients.get': { id: clientId },
      'pages.abilities': { grant },
      'app.tools': undefined,
      'seen.connections': undefined,
      'seen.pages': { id: clientId },
    },
    Activity: {
      'activity.list': {},
      'activity.firstPages': { ids: calls.map(({ id }) => id) },
      'activity.pages': { id: calls[0].id },
    },
    Changes: {
      'changes.list': {},
      'changes.diff': { id: change.id },
      'changes.paused': undefined,
      'proposals.list': {},
    },
    Settings: { 'settings.get': undefined, 'people.list': undefined, 'accounts.list': undefined },
  };

  const timings: Timings = new Map();
  for (const [screen, inputs] of Object.entries(screens)) {
    for (const [name, input] of Object.entries(inputs)) {
      timings.set(
        `${screen}: ${name}`,
        await timeEach(Array(CALLS).fill(input), (each) => owner.call(name, each)),
      );
    }
  }
  const preview = (query: string) => owner.call('pages.preview', { grant, query });
  return timings.set('Connections: pages.preview', await timeEach(queries.slice(0, CALLS), preview));
}
