import { type Exposure, publishedUrl } from '../server/contract/calls/exposure.ts';
import type { Route } from '../server/contract/desktop.ts';
import type { Notice } from '../server/contract/events.ts';
import type { Snapshot } from './snapshots.ts';

// A menu does not wrap its labels, and is as wide as the longest.
const LINE_CHARACTERS = 56;

export type TrayIcon = 'off' | 'starting' | 'online' | 'attention' | 'paused';

export type Action =
  | { do: 'expose' | 'stop_exposing' | 'copy_url' | 'connect' | 'start_server' | 'dismiss_notices' | 'quit' }
  | { do: 'pause'; paused: boolean }
  | { do: 'open'; route?: Route }
  | { do: 'open_link'; url: string }
  | { do: 'revoke'; connectionId: string };

/** Without an action or items it is a line of text. */
export interface Item {
  label: string;
  action?: Action | undefined;
  items?: Item[];
}

export interface TrayView {
  icon: TrayIcon;
  summary: string;
  /** The menu, with a separator between groups. */
  groups: Item[][];
}

const QUIT: Item = { label: 'Quit Brainstem', action: { do: 'quit' } };

const opens = (label: string, route: Route): Item => ({ label, action: { do: 'open', route } });

function lines(text: string): Item[] {
  const line = new RegExp(`\\S.{0,${LINE_CHARACTERS - 1}}(?=\\s|$)|\\S{${LINE_CHARACTERS}}`, 'gu');
  return (text.match(line) ?? []).map((label) => ({ label }));
}

const STATES: Record<Exposure['state'], { icon: TrayIcon; summary: string }> = {
  off: { icon: 'off', summary: 'Not exposed' },
  starting: { icon: 'starting', summary: 'Starting the tunnel…' },
  reconnecting: { icon: 'starting', summary: 'Reconnecting…' },
  online: { icon: 'online', summary: 'Online' },
  unverified: { icon: 'online', summary: 'Exposed, but not checked from outside' },
  unreachable: { icon: 'attention', summary: 'Not reachable from outside' },
  blocked: { icon: 'attention', summary: 'The tunnel needs your attention' },
};

function trouble(exposure: Exposure): Item[] {
  if (!('remedy' in exposure)) return [];
  const { message, remedy, link } = exposure;
  return [
    ...lines(message),
    ...lines(remedy),
    ...(link
      ? [{ label: 'Open the page that fixes it…', action: { do: 'open_link', url: link } } as const]
      : []),
    ...(exposure.state === 'blocked' ? [{ label: 'Try again', action: { do: 'expose' } } as const] : []),
    opens('Check the connection…', '/check'),
  ];
}

export function routeOfNotice({ kind, connectionId }: Notice): Route {
  if (kind === 'writes_paused' || kind === 'proposal') return '/changes';
  if (kind === 'token_reused') return '/activity';
  if (connectionId) return `/connections/${encodeURIComponent(connectionId)}`;
  return kind === 'source' ? '/sources' : '/home';
}

export const revokeOf = ({ kind, connectionId }: Notice): Action | undefined =>
  kind === 'connected' && connectionId ? { do: 'revoke', connectionId } : undefined;

function noticeItem(notice: Notice): Item {
  const revoke = revokeOf(notice);
  return {
    label: lines(notice.title)[0]?.label ?? '',
    items: [
      ...lines(notice.body),
      opens('Review…', routeOfNotice(notice)),
      ...(revoke ? [{ label: 'Revoke', action: revoke }] : []),
      { label: 'Dismiss all', action: { do: 'dismiss_notices' } },
    ],
  };
}

function waiting({ sources, missing, pending, proposals, exposure }: Snapshot): Item[] {
  return [
    ...(sources === 0 ? [opens('Choose a folder of notes…', '/setup')] : []),
    ...missing.map((name) => opens(`The folder ${name} cannot be found or read…`, '/sources')),
    ...(pending > 0 ? [opens(`${pending} waiting for approval…`, '/consent')] : []),
    ...(proposals > 0
      ? [opens(`${proposals} proposed ${proposals === 1 ? 'change' : 'changes'} to review…`, '/changes')]
      : []),
    ...(exposure.urlChange ? [opens('The MCP URL has changed…', '/home')] : []),
  ];
}

function controls({ exposure }: Snapshot): Item[] {
  const { state, paused, url } = exposure;
  // A brain that was never exposed has its loopback URL. A public one is dead until its tunnel is up.
  const hasUrl = url === null ? state === 'off' : publishedUrl(exposure) !== null;
  return [
    state === 'off'
      ? { label: 'Expose my brain', action: { do: 'expose' } }
      : { label: 'Stop exposing', action: { do: 'stop_exposing' } },
    {
      label: 'Copy MCP URL',
      action: hasUrl ? { do: 'copy_url' } : undefined,
    },
    { label: 'Connect an app…', action: { do: 'connect' } },
    { label: paused ? 'Resume' : 'Pause', action: { do: 'pause', paused: !paused } },
  ];
}

/** What the tray shows. `notices` are there for desktops that show no notifications. */
export function trayView(snapshot: Snapshot | null, notices: Notice[]): TrayView {
  if (!snapshot) {
    const summary = 'The background service has stopped';
    const start: Item = { label: 'Run Brainstem here', action: { do: 'start_server' } };
    return { icon: 'attention', summary, groups: [[{ label: summary }], [start, QUIT]] };
  }
  const { exposure, pending, proposals, missing } = snapshot;
  const { icon, summary } = exposure.paused
    ? ({ icon: 'paused', summary: 'Paused: no app can use your pages' } as const)
    : STATES[exposure.state];
  const wanted =
    !exposure.paused && (pending > 0 || proposals > 0 || missing.length > 0 || exposure.urlChange !== null);
  const url = publishedUrl(exposure);
  const address = url ? [url, exposure.warning ?? ''].flatMap(lines) : [];
  return {
    icon: wanted ? 'attention' : icon,
    summary,
    groups: [
      [{ label: summary }, ...address, ...trouble(exposure)],
      [...waiting(snapshot), ...notices.map(noticeItem)],
      controls(snapshot),
      [{ label: 'Open Brainstem', action: { do: 'open' } } as const, QUIT],
    ].filter((group) => group.length > 0),
  };
}
