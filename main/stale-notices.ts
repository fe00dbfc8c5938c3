import type { Notice } from '../server/contract/events.ts';
import type { Notices } from './notifications.ts';
import type { ServiceLink } from './service-link.ts';

/** Takes a notice away once its connection is gone, whoever revoked it, or its proposals are decided. */
export function dropStaleNotices(link: ServiceLink, notices: Notices): void {
  async function check(): Promise<void> {
    // A notice that comes while the list is on its way may be of a connection too new to be in it.
    const known = notices.recent().filter(({ connectionId }) => connectionId);
    if (known.length === 0) return;
    const { owner } = link.service();
    const live = (await owner.call('connections.list')).map(({ id }) => id);
    const asking = (await owner.call('proposals.list', {})).map(({ connectionId }) => connectionId);
    const isCurrent = ({ kind, connectionId = '' }: Notice): boolean =>
      (kind === 'proposal' ? asking : live).includes(connectionId);
    notices.dismiss((notice) => known.includes(notice) && !isCurrent(notice));
  }

  // A server that is away is asked when it is live again.
  const recheck = (): void => void check().catch(() => undefined);
  link.events.on('live', recheck).on('event', (event) => {
    if (event.type === 'changed' && ['connections', 'proposals'].includes(event.topic)) recheck();
  });
}
