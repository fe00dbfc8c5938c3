import type { Notice } from '../../server/contract/events.ts';
import { mayEndNotices, staleNotices } from '../../server/contract/stale-notices.ts';
import { act } from '../owner/calls.ts';
import type { LiveEvent } from '../owner/live.ts';
import { session } from '../owner/session.ts';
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

function isShownInPlace({ kind, cause }: Notice): boolean {
  const { screen, id } = parseRoute(location.hash);
  if (screen === 'setup') return cause === 'withheld';
  return id === undefined && SHOWN_ON[kind]?.includes(screen) === true;
}

/** For when the owner has come to another screen. */
export function dropNoticesShownInPlace(): void {
  shownToasts()
    .filter(({ notice }) => notice && isShownInPlace(notice))
    .forEach(dismissToast);
}

function showNotice(notice: Notice): void {
  const { kind, title, body } = notice;
  if (isShownInPlace(notice)) return;
  toast({
    tone: kind === 'connected' || kind === 'proposal' ? 'info' : 'warn',
    title,
    body,
    notice,
    action: actionFor(notice),
  });
}

async function dropStaleNotices(): Promise<void> {
  const notices = shownToasts().flatMap(({ notice }) => notice ?? []);
  const stale = await staleNotices(await session(), notices);
  shownToasts()
    .filter(({ notice }) => notice && stale.includes(notice))
    .forEach(dismissToast);
}

/** Shows each notice, and takes it away once its cause has gone. */
export function followNotices(event: LiveEvent): void {
  if (event.type === 'notice') showNotice(event.notice);
  // A server that is away is asked when the feed resumes.
  if (event.type === 'resumed' || mayEndNotices(event)) dropStaleNotices().catch(() => undefined);
}
