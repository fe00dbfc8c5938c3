import { mayEndNotices, staleNotices } from '../server/contract/stale-notices.ts';
import type { Notices } from './notifications.ts';
import type { ServiceLink } from './service-link.ts';

/** Takes each notice away once its cause has gone. */
export function dropStaleNotices(link: ServiceLink, notices: Notices): void {
  async function check(): Promise<void> {
    const stale = await staleNotices(link.service().owner, notices.recent());
    if (stale.length > 0) notices.dismiss((notice) => stale.includes(notice));
  }

  // A server that is away is asked when it is live again.
  const recheck = (): void => void check().catch(() => undefined);
  link.events.on('live', recheck).on('event', (event) => {
    if (mayEndNotices(event)) recheck();
  });
}
