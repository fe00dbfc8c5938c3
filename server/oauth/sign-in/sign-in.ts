import { capScopes } from '../../access/narrow-grant.ts';
import { randomToken } from '../../platform/files.ts';
import { publicOrigin, type State } from '../../state/schema.ts';
import type { Authority } from '../authority.ts';
import { approve } from '../consent/decide.ts';
import { assertUndecided, type AuthRequest } from '../consent/request.ts';
import { narrowest } from '../consent/returning.ts';
import { askedGrant, clientOf, historyFor, isAdmitted } from '../consent/review.ts';
import { sameSecret } from '../keys.ts';
import type { Trace } from '../recorder.ts';
import { isHosted } from '../redirect-uri.ts';
import { Refusal } from '../refusal.ts';
import { grantFor, personFor } from './people.ts';
import type { Provider, RoundTrip } from './provider.ts';

export const SIGN_IN_DAYS = 7;

export const signInCallback = (state: State): string => `${publicOrigin(state)}/sign-in/callback`;

/** The provider's host, if this request may be approved by signing in. */
export function signInOffer(request: AuthRequest, authority: Authority): string | null {
  const { signIn } = authority.store.state;
  if (!signIn || !request.client || !isAdmitted(request, authority)) return null;
  // A code for a hosted callback goes to whoever started the request, wherever they are.
  if (isHosted(request.redirectUri) && authority.now() >= (signIn.hostedUntil ?? 0)) return null;
  return new URL(signIn.issuer).host;
}

async function providerFor(request: AuthRequest, authority: Authority): Promise<Provider> {
  const secret = await authority.secrets.get('sign-in');
  const { signIn } = authority.store.state;
  if (!signIn || !secret || !signInOffer(request, authority)) throw new Refusal('sign_in_unavailable');
  return { ...signIn, secret };
}

/** Where to send the browser that has accepted our consent page. A second click gets the same round trip. */
export async function beginSignIn(request: AuthRequest, authority: Authority): Promise<string> {
  const provider = await providerFor(request, authority);
  request.signIn ??= {
    state: `${request.id}.${randomToken()}`,
    nonce: randomToken(),
    verifier: randomToken(),
    claimed: false,
  };
  const trip = { ...request.signIn, redirectUri: signInCallback(authority.store.state) };
  return (await import('./provider.ts')).authorizationUrl(provider, trip);
}

/** The request whose round trip an arrival at the callback names. Only the first arrival gets the `trip`. */
export function claimArrival(
  state: string,
  authority: Authority,
): { request: AuthRequest; trip: RoundTrip | null } {
  const request = authority.requests.get(state.split('.')[0] ?? '');
  if (!request?.signIn || !sameSecret(state, request.signIn.state)) throw new Refusal('request_expired');
  const trip = request.signIn.claimed
    ? null
    : { ...request.signIn, redirectUri: signInCallback(authority.store.state) };
  request.signIn.claimed = true;
  return { request, trip };
}

export async function finishSignIn(
  request: AuthRequest,
  trip: RoundTrip,
  arrival: { query: string; trace: Trace },
  authority: Authority,
): Promise<void> {
  const { store, record } = authority;
  const { query, trace } = arrival;
  assertUndecided(request);
  const { identityOf } = await import('./provider.ts');
  const identity = await identityOf(await providerFor(request, authority), trip, query, trace);
  const person = personFor(identity, store.state, trace);

  const allowed = capScopes(
    grantFor(person, clientOf(request, authority)),
    askedGrant(request, authority).scopes,
  );
  const grant = narrowest(allowed, historyFor(request, person.email, authority));
  const [connectionId] = await Promise.all([
    approve(request, { by: 'sign_in', grant, days: SIGN_IN_DAYS, person: person.email }, authority),
    store.update((draft) => {
      const listed = draft.people.find(({ email }) => email === person.email);
      if (listed) listed.identity ??= { issuer: identity.issuer, subject: identity.subject };
    }),
  ]);
  record({ ...trace, outcome: 'ok', connectionId });
}
