import type { Notice } from '../../server/contract/events.ts';
import { act, call } from '../owner/calls.ts';
import type { LiveEvent } from '../owner/live.ts';
import { go, parseRoute } from '../route.ts';
import { dismissToast, shownToasts, type Toast, toast } from '../ui/toast-store.ts';

/** The screens that show the same thing in place, where a notice would only cover it. */
const SHOWN_ON: Partial<Record<Notice['kind'], string[]>> = {
  source: ['sources'],
  exposure: ['home'],
  writes_paused: ['home', 'connections', 'changes'],
  proposal: ['changes'],
  ending_soon: ['home', 'connections'],
};

function actionFor({ kind, connectionId }: Notice): Toast['action'] {
  if (kind === 'source') return { label: 'Show', run: () => go('sources') };
  if (kind === 'exposure') return { label: 'Show', run: () => go('home') };
  // A reused token has ended its connection, so only the record is left to look at.
  if (kind === 'token_reused') return { label: 'Show', run: () => go('activity') };
  if (kind === 'proposal') return { label: 'Show', run: () => go('changes') };
  if (!connectionId) return undefined;
  if (kind === 'connected')
    return { label: 'Revoke', run: () => act('connections.revoke', { id: connectionId }) };
  return { label: 'Show', run: () => go(kind === 'writes_paused' ? 'changes' : 'connections', connectionId) };
}

function showNotice(notice: Notice): void {
  const { kind, title, body, connectionId } = notice;
  const { screen, id } = parseRoute(location.hash);
  if (id === undefined && SHOWN_ON[kind]?.includes(screen)) return;
  toast({
    tone: kind === 'connected' || kind === 'proposal' ? 'info' : 'warn',
    title,
    body,
    about: connectionId,
    action: actionFor(notice),
  });
}

async function dropStaleNotices(): Promise<void> {
  // A notice that comes while the list is on its way may be of a connection too new to be in it.
  const known = shownToasts().filter(({ about }) => about);
  if (known.length === 0) return;
  const live = await call('connections.list');
  known.filter(({ about }) => !live.some(({ id }) => id === about)).forEach(dismissToast);
}

/** Shows each notice, and takes it away once its connection is gone, whoever revoked it. */
export function followNotices(event: LiveEvent): void {
  if (event.type === 'notice') showNotice(event.notice);
  // A server that is away is asked when the feed resumes.
  if (event.type === 'resumed' || (event.type === 'changed' && event.topic === 'connections'))
    dropStaleNotices().catch(() => undefined);
}
