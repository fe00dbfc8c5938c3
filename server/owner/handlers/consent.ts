import type { consentCalls, Person, SignInSettings } from '../../contract/calls/consent.ts';
import { AppError } from '../../contract/errors.ts';
import { HOUR_MS } from '../../contract/limits.ts';
import type { Handlers } from '../../contract/owner-calls.ts';
import { approve, deny } from '../../oauth/consent/decide.ts';
import { makeLoginLink } from '../../oauth/consent/login-link.ts';
import type { AuthRequest } from '../../oauth/consent/request.ts';
import { choose, describePending, isAdmitted, proposedGrant, review } from '../../oauth/consent/review.ts';
import { newGrant } from '../../oauth/grants.ts';
import { Refusal } from '../../oauth/refusal.ts';
import { addPerson, putPerson, removePerson } from '../../oauth/sign-in/people.ts';
import { signInCallback } from '../../oauth/sign-in/sign-in.ts';
import { Secret } from '../../platform/secrets.ts';
import type { StoredPerson } from '../../state/clients.ts';
import { assertNewlyHiddenExist } from '../gone-folders.ts';
import type { Parts } from '../parts.ts';

const describePerson = ({ identity, ...person }: StoredPerson): Person => ({
  ...person,
  hasSignedIn: identity !== null,
});

export function consentHandlers({ oauth }: Parts): Handlers<typeof consentCalls> {
  const { store, secrets, requests, record, now } = oauth;

  function requestWithId(id: string): AuthRequest {
    const request = requests.get(id);
    if (!request) throw new Refusal('request_expired');
    return request;
  }

  async function requestWithCode(typed: string): Promise<AuthRequest> {
    // As people type or paste it: "123 456", "123-456", or in full-width digits.
    const code = typed.normalize('NFKC').replaceAll(/[\s\p{Pd}\p{Cf}]/gu, '');
    const request = requests.undecided().find((each) => each.code === code && isAdmitted(each, oauth));
    if (!request) {
      record({ event: 'consent', outcome: 'refused', error: 'consent_code_wrong' });
      throw new Refusal('consent_code_wrong');
    }
    await choose(request, oauth);
    return request;
  }

  function signInSettings(): SignInSettings {
    const { signIn } = store.state;
    return {
      provider: signIn && { issuer: signIn.issuer, clientId: signIn.clientId },
      redirectUri: signInCallback(store.state),
      hostedUntil: signIn?.hostedUntil && signIn.hostedUntil > now() ? signIn.hostedUntil : null,
    };
  }

  async function changing<Result>(change: Promise<Result>): Promise<Result> {
    const result = await change;
    oauth.emit({ type: 'changed', topic: 'consent' });
    return result;
  }

  return {
    'consent.pending': () => requests.undecided().map((request) => describePending(request, oauth)),
    async 'consent.select'({ code, grant }) {
      const shown = review(await requestWithCode(code), oauth);
      return { ...shown, grant: newGrant(shown.grant, grant, store.state) };
    },
    async 'consent.approve'({ code, grant: edit, days, confirmed, hidesOnlyExisting }) {
      const request = await requestWithCode(code);
      const proposed = proposedGrant(request, oauth);
      if (hidesOnlyExisting) assertNewlyHiddenExist([proposed], edit, store.state.sources);
      const grant = newGrant(proposed, edit, store.state);
      const { warning } = review(request, oauth);
      if (warning && !confirmed) throw new Refusal('confirmation_needed', warning);
      return { connectionId: await approve(request, { by: 'owner', grant, days }, oauth) };
    },
    'consent.deny': ({ id }) => deny(requestWithId(id), 'owner', oauth),
    'consent.loginLink': ({ id }) => makeLoginLink(requestWithId(id), oauth),

    'signIn.get': signInSettings,
    async 'signIn.configure'(provider) {
      if (provider) {
        const { assertAnswers } = await import('../../oauth/sign-in/provider.ts');
        await assertAnswers({ ...provider, secret: new Secret(provider.clientSecret) });
        await secrets.set('sign-in', provider.clientSecret);
      } else await secrets.delete('sign-in');
      const signIn = provider && { issuer: provider.issuer, clientId: provider.clientId, hostedUntil: null };
      await changing(store.update((draft) => (draft.signIn = signIn)));
      return signInSettings();
    },
    async 'signIn.allowHosted'({ hours }) {
      if (!store.state.signIn)
        throw new AppError(
          'sign_in_off',
          'No sign-in provider is set up.',
          'Set one up first with `brainstem mcp admin sign-in`.',
        );
      const hostedUntil = hours > 0 ? now() + hours * HOUR_MS : null;
      await changing(store.update(({ signIn }) => Object.assign(signIn ?? {}, { hostedUntil })));
      return signInSettings();
    },
    'people.list': () => store.state.people.map(describePerson),
    'people.add': async (listing) => describePerson(await changing(addPerson(listing, oauth))),
    'people.put': async (listing) => describePerson(await changing(putPerson(listing, oauth))),
    'people.remove': ({ email }) => changing(removePerson(email, oauth)),
  };
}
