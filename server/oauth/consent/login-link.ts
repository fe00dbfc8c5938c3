import { capScopes } from '../../access/narrow-grant.ts';
import { type Grant, hasScope, type Profile, PROFILES } from '../../contract/grant.ts';
import { MINUTE_MS } from '../../contract/limits.ts';
import { randomToken } from '../../platform/files.ts';
import { publicOrigin } from '../../state/schema.ts';
import type { Authority } from '../authority.ts';
import { sameSecret, sha256 } from '../keys.ts';
import type { Params } from '../params.ts';
import { Refusal } from '../refusal.ts';
import { PUBLIC_SCOPES } from '../scopes.ts';
import { approve, assertApprovable, deny } from './decide.ts';
import { assertUndecided, type AuthRequest } from './request.ts';
import { choose, clientOf, proposedGrant } from './review.ts';

const LINK_MS = 5 * MINUTE_MS;
export const LINK_DAYS = [1, 7, 30, 90];

export type LinkProfile = Extract<Profile, 'memory-reader' | 'inbox-writer' | 'memory-writer'>;
type Link = NonNullable<AuthRequest['link']>;

/** A request has one link at a time: a new one replaces the last. */
export async function makeLoginLink(
  request: AuthRequest,
  authority: Authority,
): Promise<{ url: string; expiresAt: number }> {
  const { store, now } = authority;
  await choose(request, authority);
  assertUndecided(request);
  const key = randomToken();
  const expiresAt = Math.min(now() + LINK_MS, request.expiresAt);
  request.link = { keyHash: sha256(key), expiresAt, spent: false };
  return { url: `${publicOrigin(store.state)}/approve?oauth_request=${request.id}&key=${key}`, expiresAt };
}

export function linkOf({ link }: AuthRequest, key: string | undefined, { now }: Authority): Link {
  if (!link || !sameSecret(sha256(key ?? ''), link.keyHash) || now() >= link.expiresAt)
    throw new Refusal('link_expired');
  return link;
}

/** At most read and write, and nothing else. */
function linkGrant(request: AuthRequest, authority: Authority): Grant {
  return { ...capScopes(proposedGrant(request, authority), PUBLIC_SCOPES), activeContent: false };
}

/** What the link's page may offer. It cannot lift a limit that the owner set when registering the client. */
export function linkProfiles(request: AuthRequest, authority: Authority): LinkProfile[] {
  const grant = linkGrant(request, authority);
  if (!hasScope(grant, 'write')) return ['memory-reader'];
  const keptToInbox = grant.inboxOnly && clientOf(request, authority).registration === 'by_hand';
  return keptToInbox ? ['memory-reader', 'inbox-writer'] : ['memory-reader', 'inbox-writer', 'memory-writer'];
}

function choicesOf(request: AuthRequest, form: Params, authority: Authority): { grant: Grant; days: number } {
  const proposed = linkGrant(request, authority);
  const profile = linkProfiles(request, authority).find((each) => each === form.profile);
  const days = LINK_DAYS.find((each) => String(each) === form.days);
  if (!profile || !days) throw new Refusal('request_malformed', 'Choose one of the options on the page.');
  if (!request.expected && !form.confirmed) throw new Refusal('confirmation_needed');
  return { grant: capScopes({ ...proposed, ...PROFILES[profile] }, proposed.scopes), days };
}

/** Spends the link and makes this browser the one that finishes. Its own second click changes nothing. */
export async function answerLink(
  request: AuthRequest,
  form: Params,
  cookie: string,
  authority: Authority,
): Promise<void> {
  const link = linkOf(request, form.key, authority);
  if (link.spent) {
    if (!sameSecret(cookie, request.collector)) throw new Refusal('link_expired');
    return;
  }
  assertUndecided(request);
  const choices = form.decision === 'approve' ? choicesOf(request, form, authority) : null;
  if (choices) assertApprovable(request, authority);
  link.spent = true;
  request.collector = cookie;
  if (choices) await approve(request, { by: 'login_link', ...choices }, authority);
  else deny(request, 'owner', authority);
}
