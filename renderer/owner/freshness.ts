import type { Topic } from '../../server/contract/events.ts';
import type { CallName } from '../../server/contract/owner-calls.ts';

export type Cause = Topic | 'activity';

/** The answers that each kind of event makes stale. A call not named here is asked once for each screen. */
export const STALE_AFTER: Record<Cause, CallName[]> = {
  accounts: ['accounts.list'],
  activity: ['activity.list', 'activity.chart', 'doctor.attempts', 'connections.list', 'clients.list'],
  changes: ['changes.list', 'changes.paused'],
  connections: ['app.status', 'connections.list', 'clients.list', 'pages.abilities', 'pages.preview'],
  consent: ['app.status', 'consent.pending', 'doctor.attempts', 'signIn.get', 'people.list'],
  exposure: [
    'app.status',
    'exposure.programs',
    'consent.pending',
    'signIn.get',
    'pages.abilities',
    'pages.preview',
  ],
  proposals: ['app.status', 'proposals.list'],
  settings: ['app.status', 'settings.get'],
  sources: [
    'app.status',
    'sources.list',
    'sources.folders',
    'sources.preview',
    'sources.private',
    'sources.withheld',
    'sources.released',
    'pages.abilities',
    'pages.preview',
  ],
};

export const LIVE_CALLS = Object.values(STALE_AFTER).flat();
