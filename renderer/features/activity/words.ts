import type { ActivityRow, EventName, Outcome } from '../../../server/contract/calls/activity.ts';
import type { Tone } from '../../ui/tone.ts';

const EVENT_NAMES: Record<EventName, string> = {
  discovery: 'Discovery',
  registration: 'Registration',
  authorization: 'Asked to connect',
  consent: 'Approval',
  sign_in: 'Remote sign-in',
  token: 'Token',
  refresh: 'Token refresh',
  revocation: 'Revocation',
  rescope: 'Rights changed',
  pause: 'Paused',
  resume: 'Resumed',
  extend: 'Extended',
  request: 'Request',
  tools_listed: 'Listed tools',
  tool_called: 'Tool call',
};

const OUTCOMES: Record<Outcome, { word: string; tone: Tone }> = {
  ok: { word: 'OK', tone: 'good' },
  refused: { word: 'Refused', tone: 'warn' },
  failed: { word: 'Failed', tone: 'bad' },
  cancelled: { word: 'Cancelled', tone: 'plain' },
};

/** A write that waits for the owner is no failure, but has not happened either. */
export function outcomeOf({ outcome, facts }: ActivityRow): { word: string; tone: Tone } {
  return facts?.proposed ? { word: 'Proposed', tone: 'info' } : OUTCOMES[outcome];
}

export function whoAsked({ clientName }: ActivityRow): string {
  return clientName ?? 'Unknown app';
}

export function whatWasAsked({ tool, event }: ActivityRow): string {
  return tool ?? EVENT_NAMES[event];
}
