import type { Connection } from '../../../server/contract/calls/clients.ts';
import { WARN_BEFORE_END_MS } from '../../../server/contract/limits.ts';
import { ago, date } from '../../format.ts';
import { useCall } from '../../owner/calls.ts';
import type { Tone } from '../../ui/tone.ts';
import { useNow } from '../../ui/use-now.ts';

/** A connection approved for a day or a week is not "ending soon" from its first minute. */
export function endsSoon({ status, endsAt, createdAt }: Connection, now: number): boolean {
  if (status !== 'active' || endsAt === null) return false;
  return endsAt - now < Math.min(WARN_BEFORE_END_MS, (endsAt - createdAt) / 4);
}

export function useStanding(connection: Connection): { tone: Tone; word: string } {
  const now = useNow();
  const allPaused = useCall('app.status').data?.exposure.paused;
  if (connection.status === 'active' && allPaused) return { tone: 'warn', word: 'All paused' };
  switch (connection.status) {
    case 'active':
      return endsSoon(connection, now)
        ? { tone: 'warn', word: 'Ends soon' }
        : { tone: 'good', word: 'Active' };
    case 'paused':
      return { tone: 'warn', word: 'Paused' };
    case 'ended':
      return { tone: 'plain', word: 'Ended' };
    case 'url_changed':
      return { tone: 'bad', word: 'URL changed' };
  }
}

export function describeUse({ lastUsedAt, endsAt }: Connection, now: number): string {
  const used = lastUsedAt === null ? 'Never used' : `Used ${ago(lastUsedAt, now)}`;
  return endsAt === null ? used : `${used} · ${endsAt > now ? 'Ends' : 'Ended'} ${date(endsAt)}`;
}
