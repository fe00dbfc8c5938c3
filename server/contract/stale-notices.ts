import type { Notice, OwnerEvent, Topic } from './events.ts';
import { WARN_BEFORE_END_MS } from './limits.ts';
import type { OwnerClient } from './owner-client.ts';

const TOPICS: Topic[] = ['changes', 'connections', 'exposure', 'proposals', 'sources'];

/** Whether the cause of a notice may have gone with this event. */
export const mayEndNotices = (event: OwnerEvent): boolean =>
  event.type === 'changed' && TOPICS.includes(event.topic);

async function holdsFor(owner: OwnerClient, kind: Notice['kind'], connectionId: string): Promise<boolean> {
  if (kind === 'proposal') return (await owner.call('proposals.list', { connectionId })).length > 0;
  if (kind === 'writes_paused') return (await owner.call('changes.paused')).includes(connectionId);
  const connection = (await owner.call('connections.list')).find(({ id }) => id === connectionId);
  if (kind === 'ending_soon') return (connection?.endsAt ?? Infinity) <= Date.now() + WARN_BEFORE_END_MS;
  return connection !== undefined;
}

async function stillHolds(owner: OwnerClient, { kind, cause, connectionId }: Notice): Promise<boolean> {
  switch (cause) {
    case undefined:
      return connectionId === undefined || holdsFor(owner, kind, connectionId);
    case 'tunnel_down': {
      const { mode, state } = await owner.call('exposure.status');
      return mode === 'off' || state !== 'online';
    }
    case 'url_change':
      return (await owner.call('exposure.status')).urlChange !== null;
    case 'folder_problem':
      return (await owner.call('app.status')).problems.some(({ path }) => path === '');
    case 'file_problem':
      return (await owner.call('app.status')).problems.some(({ path }) => path !== '');
    case 'withheld':
      return (await owner.call('sources.list')).some(({ withheldFiles }) => withheldFiles > 0);
  }
}

/** Those of the notices whose cause has gone, whoever saw to it. */
export async function staleNotices(owner: OwnerClient, notices: Notice[]): Promise<Notice[]> {
  const holding = await Promise.all(notices.map((notice) => stillHolds(owner, notice)));
  return notices.filter((_, at) => !holding[at]);
}
