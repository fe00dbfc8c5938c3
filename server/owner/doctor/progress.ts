import type { ActivityRow, EventName } from '../../contract/calls/activity.ts';

export const RUNGS = ['discovery', 'registration', 'consent', 'token', 'call'] as const;
export type Rung = (typeof RUNGS)[number];

/** Where one client's latest attempt stands. */
export interface Progress {
  at: number;
  /** The rung that it has yet to pass, or null once a call has come. */
  stoppedAt: Rung | null;
  /** The code that it was refused with there. Without one, it has not come back. */
  error?: string | undefined;
  /** What has worked since it last signed in. */
  worked: 'nothing' | 'request' | 'tool';
}

/** The rung that a refusal belongs to, and the one that is next after a success. */
const BY_EVENT: Partial<Record<EventName, { refused: Rung; next: Rung | null }>> = {
  discovery: { refused: 'discovery', next: 'registration' },
  registration: { refused: 'registration', next: 'consent' },
  authorization: { refused: 'consent', next: 'consent' },
  sign_in: { refused: 'consent', next: 'token' },
  consent: { refused: 'consent', next: 'token' },
  token: { refused: 'token', next: 'call' },
  refresh: { refused: 'token', next: 'call' },
  request: { refused: 'call', next: null },
  tools_listed: { refused: 'call', next: null },
  tool_called: { refused: 'call', next: null },
};

/** Refusals whose cause lies on an earlier rung than the request that met them. */
const BY_ERROR = new Map<string | undefined, Rung>([
  ['host_not_allowed', 'discovery'],
  ['not_exposed', 'discovery'],
  ['registration_closed', 'registration'],
  ['client_unknown', 'registration'],
  ['document_unavailable', 'registration'],
  ['metadata_invalid', 'registration'],
]);

/** These stop a client only until one tool has worked. Any other failure of a tool shows that the connection works. */
const RIGHTS_ERRORS = new Set<string | undefined>(['insufficient_scope', 'tool_not_granted']);

/**
 * Refusals that say nothing of a client's way in: a reload of a finished consent page, the owner's typing,
 * and a pause of the whole server, which the checks name for as long as it lasts.
 */
const NO_ATTEMPT = new Set<string | undefined>(['request_finished', 'consent_code_wrong', 'server_paused']);

/** An attempt's progress after one more event. */
export function advance(before: Progress | undefined, row: ActivityRow): Progress | undefined {
  const { at, event, outcome, error, facts } = row;
  const worked = before?.worked ?? 'nothing';
  // Of a connection that is gone, only a refusal is still worth telling.
  if (event === 'revocation' && outcome === 'ok') return before?.error === undefined ? undefined : before;
  const rungs = BY_EVENT[event];
  if (!rungs || NO_ATTEMPT.has(error)) return before;
  // Asking with no token is how a client starts, and a client registered by hand has not yet been in touch.
  if (error === 'token_missing' || (event === 'registration' && facts?.registration === 'by_hand')) {
    return { at, stoppedAt: 'discovery', worked };
  }
  // Nothing shows that a nameless caller ever got further than the door.
  if (event === 'request' && !row.clientId) return { at, stoppedAt: 'discovery', error, worked };
  const refused = event === 'tool_called' ? worked !== 'tool' && RIGHTS_ERRORS.has(error) : outcome !== 'ok';
  if (refused) return { at, stoppedAt: BY_ERROR.get(error) ?? rungs.refused, error, worked };
  if (event === 'refresh' && worked !== 'nothing') return { at, stoppedAt: null, worked };
  if (event === 'refresh' && !before) return { at, stoppedAt: null, worked: 'request' };
  if (rungs.next) return { at, stoppedAt: rungs.next, worked: 'nothing' };
  return { at, stoppedAt: null, worked: event === 'tool_called' || worked === 'tool' ? 'tool' : 'request' };
}
