import { generateKeyPair } from 'jose';
import { expect, onTestFinished, test, vi } from 'vitest';
import { DAY_MS, HOUR_MS } from '../../../server/contract/limits.ts';
import { startApp } from '../../support/brain.ts';
import { startIdentityProvider } from '../../support/identity-provider.ts';
import {
  beginAuthorization,
  callTool,
  expectRefusal,
  expectRefusalPage,
  fakeBrowser,
  formOf,
  lastRefusal,
  LOOPBACK_CALLBACK,
  noticesOf,
  refreshWith,
  registerClient,
  registerItself,
  send,
  wayBackOn,
} from '../../support/oauth.ts';

const ANN = { email: 'Ann@Example.com', profile: 'memory-writer', isOwner: true };
const ACCEPT = { decision: 'approve', confirmed: 'yes' };

async function start(providerOptions = {}) {
  const app = await startApp();
  const idp = await startIdentityProvider((await app.owner.call('signIn.get')).redirectUri, providerOptions);
  await app.owner.call('signIn.configure', idp.settings);
  await app.owner.call('people.put', ANN);
  const client = await registerClient(app, {
    name: 'Codex <b>',
    redirectUris: [LOOPBACK_CALLBACK],
    grant: { profile: 'operator' },
  });

  /** As far as the provider's redirect back to us, which is not yet followed. */
  async function leave(params = {}) {
    const waiting = await beginAuthorization(app, client, params);
    const consent = await waiting.browser.go(`/sign-in?oauth_request=${waiting.id}`);
    const atProvider = await waiting.browser.submit(consent, ACCEPT);
    const callback = await idp.visit(atProvider.headers.location);
    return { ...waiting, consent, atProvider, callback, arrive: () => waiting.browser.go(callback) };
  }
  async function signedIn(params = {}) {
    const trip = await leave(params);
    const { code } = (await trip.arrive()).redirected;
    const { json: tokens } = await trip.exchange(code, { client_id: params.client_id ?? client.client_id });
    return { tokens, whoami: async () => (await callTool(app, tokens.access_token)).result };
  }
  async function expectFailure(status, reason, facts) {
    const trip = await leave();
    const page = await trip.arrive();
    await expectRefusalPage(app, page, status, reason);
    expect((await lastRefusal(app)).facts).toEqual(facts);
    const told = { error: expect.any(String), state: 'our-state', iss: app.server.localUrl };
    expect(Object.fromEntries(wayBackOn(page).searchParams)).toMatchObject(told);
    expect((await trip.reload()).redirected).toMatchObject(told);
  }
  return { app, idp, client, leave, signedIn, expectFailure };
}

test.each([true, false])(
  'a listed person signs in for seven days, with at most their profile (email in the ID token: %s)',
  async (emailInIdToken) => {
    const { app, client, signedIn } = await start({ emailInIdToken });
    const { tokens, whoami } = await signedIn();
    expect(await whoami()).toMatchObject({ email: 'ann@example.com', scopes: ['read', 'write'] });
    expect(await app.owner.call('connections.list')).toMatchObject([
      { approvedBy: 'sign_in', grant: { accounts: [] } },
    ]);
    expect(await app.owner.call('people.list')).toMatchObject([{ hasSignedIn: true }]);
    expect((await signedIn({ scope: 'read' })).tokens.scope).toBe('read');
    app.clock.advance(7 * DAY_MS);
    await expectRefusal(
      app,
      await refreshWith(app, client, tokens.refresh_token),
      400,
      'invalid_grant',
      'connection_ended',
    );
  },
);

test('it is off by default, and offered to a hosted callback only for the time that the owner states', async () => {
  const { app, client } = await start();
  const hosted = await registerClient(app);
  const offered = async (to) => (await beginAuthorization(app, to)).page.text.includes('href="/sign-in?');
  const unknownScheme = await registerClient(app, { redirectUris: ['browser://example.com/cb'] });
  expect([await offered(client), await offered(hosted), await offered(unknownScheme)]).toEqual([
    true,
    false,
    false,
  ]);
  const { browser, page, id } = await beginAuthorization(app, hosted);
  await expectRefusalPage(app, await browser.go(`/sign-in?oauth_request=${id}`), 403, 'sign_in_unavailable');
  await expectRefusalPage(
    app,
    await browser.go('/sign-in', { form: { ...formOf(page), ...ACCEPT } }),
    403,
    'sign_in_unavailable',
  );

  await app.owner.call('signIn.allowHosted', { hours: 2 });
  expect(await offered(hosted)).toBe(true);
  app.clock.advance(2 * HOUR_MS);
  expect(await offered(hosted)).toBe(false);
  await app.owner.call('signIn.configure', null);
  expect(await offered(client)).toBe(false);
});

test('it is not offered to a new app while self-registration is closed', async () => {
  const { app } = await start();
  await app.owner.call('registration.open');
  const client = (await registerItself(app)).json;
  await app.owner.call('registration.close');
  const { browser, id } = await beginAuthorization(app, client);
  await expectRefusalPage(app, await browser.go(`/sign-in?oauth_request=${id}`), 403, 'sign_in_unavailable');
});

test('a setting that could not work is refused with its cause', async () => {
  const { owner } = await startApp();
  const refusal = (name, input) => owner.call(name, input).catch(({ code }) => code);
  expect(await refusal('signIn.allowHosted', { hours: 1 })).toBe('sign_in_off');
  expect(await refusal('people.put', { ...ANN, profile: 'coding-agent' })).toBe('write_folder_needed');
  expect(await refusal('people.remove', { email: ANN.email })).toBe('not_found');
});

test('our consent comes first, with a warning, and the round trip has PKCE and a nonce', async () => {
  const { app, leave } = await start();
  const { consent, atProvider, browser } = await leave();
  expect(consent.text).toContain('Codex &lt;b&gt; is not connected yet');
  expect(atProvider.redirected).toMatchObject({
    code_challenge_method: 'S256',
    nonce: expect.any(String),
    scope: 'openid email',
  });
  expect((await browser.submit(consent, ACCEPT)).redirected).toEqual(atProvider.redirected);
  await expectRefusalPage(
    app,
    await browser.submit(consent, { decision: 'approve' }),
    400,
    'confirmation_needed',
  );
  await expectRefusalPage(
    app,
    await browser.submit(consent, { ...ACCEPT, csrf: 'guess' }),
    403,
    'form_forged',
  );
  await expectRefusalPage(
    app,
    await browser.submit(consent, ACCEPT, { origin: 'https://example.com' }),
    403,
    'origin_not_allowed',
  );
  await expectRefusalPage(app, await fakeBrowser(app).submit(consent, ACCEPT), 403, 'browser_mismatch');
});

test('the first arrival claims the round trip even when it is refused, and a restart ends one', async () => {
  const { app, idp, leave } = await start();
  const trip = await leave();
  await expectRefusalPage(
    app,
    await trip.browser.go(trip.callback.replace(/(state=\w+\.)./, '$1~')),
    410,
    'request_expired',
  );
  const elsewhere = await fakeBrowser(app).go(trip.callback);
  await expectRefusalPage(app, elsewhere, 403, 'browser_mismatch');
  expect(wayBackOn(elsewhere)).toBeUndefined();
  expect((await trip.arrive()).headers.location).toBe(trip.path);
  expect((await trip.reload()).redirected.error).toBe('access_denied');

  const interrupted = await leave();
  await app.restart();
  await expectRefusalPage(app, await interrupted.arrive(), 410, 'request_expired');
  expect(idp.tokenRequests).toBe(0);
});

test('an ID token is verified in full, with thirty seconds of skew', async () => {
  const { idp, signedIn, expectFailure } = await start();
  const inSeconds = (seconds) => Math.floor(Date.now() / 1000) + seconds;
  const wrong = { exp: inSeconds(-31), aud: 'someone-else', iss: 'https://example.com', nonce: 'other' };
  for (const [check, value] of Object.entries(wrong)) {
    idp.idToken.claims = { [check]: value };
    await expectFailure(403, 'id_token_invalid', { check });
  }
  idp.idToken.claims = { nbf: inSeconds(29) };
  expect((await signedIn()).tokens.scope).toBe('read write');
  idp.idToken = { claims: {}, key: (await generateKeyPair('RS256')).privateKey };
  await expectFailure(403, 'id_token_invalid', { check: 'OAUTH_INVALID_RESPONSE' });
});

test('the email must be verified and listed, and the first sign-in pins the account', async () => {
  const { idp, signedIn, expectFailure } = await start();
  const ann = idp.account;
  const domains = { emailDomain: 'example.com', hostedDomain: '' };
  idp.account = { ...ann, email_verified: 'false' };
  await expectFailure(403, 'email_unverified', { ...domains, check: 'email_verified' });
  idp.account = { ...ann, email: undefined };
  await expectFailure(403, 'person_unknown', { ...domains, emailDomain: '' });
  idp.account = { ...ann, email: 'bob@example.com' };
  await expectFailure(403, 'person_unknown', domains);
  idp.account = ann;
  await signedIn();
  idp.account = { ...ann, sub: 'new-holder' };
  await expectFailure(403, 'identity_changed', domains);
});

test('the same subject at another provider is another person', async () => {
  const { app, idp, signedIn, expectFailure } = await start();
  await signedIn();
  const other = await startIdentityProvider((await app.owner.call('signIn.get')).redirectUri);
  await app.owner.call('signIn.configure', other.settings);
  idp.visit = (url) => other.visit(url);
  await expectFailure(403, 'identity_changed', { emailDomain: 'example.com', hostedDomain: '' });
});

test("with Google, an address that is not Gmail's needs hd to be its domain", async () => {
  const { app, idp, signedIn, expectFailure } = await start();
  const { addresses } = await app.owner.call('settings.get');
  await app.owner.call('settings.update', { addresses: { ...addresses, googleIssuer: idp.settings.issuer } });
  for (const hd of [undefined, 'example.org']) {
    idp.account.hd = hd;
    await expectFailure(403, 'email_unverified', {
      check: 'hd',
      emailDomain: 'example.com',
      hostedDomain: hd ?? '',
    });
  }
  idp.account.hd = 'example.com';
  expect((await signedIn()).tokens.scope).toBe('read write');
  await app.owner.call('people.put', { ...ANN, email: 'ann@gmail.com' });
  idp.account = { sub: 'ann-2', email: 'ann@gmail.com', email_verified: true };
  expect((await (await signedIn()).whoami()).email).toBe('ann@gmail.com');
});

test('another person has whoami alone until the owner shares more, never gets accounts, and loses all when removed', async () => {
  const { app, client, signedIn } = await start();
  const guest = { ...ANN, isOwner: false };
  await app.owner.call('people.put', { ...guest, profile: null });
  const { tokens, whoami } = await signedIn();
  expect(await whoami()).toMatchObject({ scopes: [], sources: [] });
  expect((await callTool(app, tokens.access_token, 'search', { query: 'a' })).status).toBe(403);
  await app.owner.call('connections.rescope', {
    id: client.client_id,
    grant: { profile: 'operator' },
  });
  expect((await whoami()).scopes).toEqual([]);

  await app.owner.call('people.put', { ...guest, profile: 'inbox-writer' });
  expect(await whoami()).toMatchObject({ scopes: ['read', 'write'], inbox_only: true, sources: ['default'] });
  await app.owner.call('people.put', { ...guest, profile: 'memory-reader' });
  const [{ id, grant }] = await app.owner.call('connections.list');
  expect(grant).toMatchObject({ scopes: ['read'], accounts: [] });
  await expect(
    app.owner.call('connections.rescope', { id, grant: { accounts: ['gmail'] } }),
  ).rejects.toMatchObject({ code: 'accounts_not_shareable' });

  await app.owner.call('people.remove', { email: 'ANN@example.com' });
  expect((await callTool(app, tokens.access_token)).status).toBe(401);
});

test("a connection's folder limit outlasts a time in which its person has no profile", async () => {
  const { app, signedIn } = await start();
  await app.owner.call('people.put', ANN);
  const { whoami } = await signedIn();
  const [{ id }] = await app.owner.call('connections.list');
  await app.owner.call('connections.rescope', {
    id,
    grant: { readFolders: [{ source: null, path: 'Work' }] },
  });
  await app.owner.call('people.put', { ...ANN, profile: null });
  await app.owner.call('people.put', ANN);
  expect(await whoami()).toMatchObject({ sources: ['default'], read_folders: ['Work'] });
});

test("a provider's failure is recorded as fixed facts, never in its own words, and the client is told", async () => {
  const { app, idp, leave, expectFailure } = await start();
  idp.tokenAnswer = { status: 400, body: { error: 'invalid_grant', error_description: 'PROVIDER TEXT' } };
  await expectFailure(403, 'provider_refused', { providerError: 'invalid_grant', status: 400 });
  idp.tokenAnswer = { status: 502, body: { message: 'PROVIDER TEXT' } };
  await expectFailure(403, 'provider_refused', { providerError: 'other', status: 502 });

  for (const [answer, facts] of [
    ['error=PROVIDER+TEXT', { providerError: 'other' }],
    ['neither=code', { check: 'OAUTH_INVALID_RESPONSE' }],
  ]) {
    const trip = await leave({ state: '"><b>' });
    const page = await trip.browser.go(trip.callback.replace(/code=[^&]+/, answer));
    expect(wayBackOn(page).searchParams.get('state')).toBe('"><b>');
    expect(page.text).not.toMatch(/PROVIDER|<b>/);
    expect((await lastRefusal(app)).facts).toEqual(facts);
  }
  expect(JSON.stringify(await app.owner.call('activity.list', {}))).not.toMatch(
    /PROVIDER|the-provider-secret/,
  );
});

test('a provider that does not answer is given up on', async () => {
  const { app, idp, expectFailure } = await start();
  const deadlines = [];
  const timeout = vi.spyOn(AbortSignal, 'timeout').mockImplementation((ms) => {
    const deadline = new AbortController();
    deadlines.push({ ms, pass: () => deadline.abort(new DOMException('', 'TimeoutError')) });
    return deadline.signal;
  });
  onTestFinished(() => timeout.mockRestore());
  idp.tokenAnswer = 'hang';
  const failing = expectFailure(503, 'provider_unreachable', undefined);
  await expect.poll(() => idp.tokenRequests).toBe(1);
  expect(deadlines.at(-1).ms).toBe(10_000);
  deadlines.at(-1).pass();
  await failing;
  await expect(
    app.owner.call('signIn.configure', { ...idp.settings, issuer: `${idp.settings.issuer}/typo` }),
  ).rejects.toMatchObject({ code: 'provider_unreachable' });
});

test('changing or removing one person leaves the others, and the pinned account, as they were', async () => {
  const { app, idp, signedIn } = await start();
  const guest = { email: 'guest@example.com', profile: 'memory-reader', isOwner: false };
  await app.owner.call('people.put', guest);
  const ann = await signedIn();
  expect((await app.owner.call('activity.list', { limit: 3 })).map(({ event }) => event)).toContain(
    'sign_in',
  );
  expect(noticesOf(app, 'connected')[0].body).toContain('(ann@example.com signed in through 127.0.0.1)');
  expect(await app.owner.call('people.list')).toMatchObject([{ hasSignedIn: true }, { hasSignedIn: false }]);
  idp.account = { sub: 'guest-1', email: guest.email, email_verified: true };
  await signedIn();
  const [anns, guests] = await app.owner.call('connections.list');
  const rescope = ({ id }, grant) => app.owner.call('connections.rescope', { id, grant });
  await rescope(anns, { accounts: ['gmail'] });
  await expect(rescope(guests, { accounts: ['gmail'] })).rejects.toMatchObject({
    code: 'accounts_not_shareable',
  });

  const hiddenFolders = [{ source: null, path: 'Health' }];
  await rescope(guests, { hiddenFolders });
  await app.owner.call('people.put', { ...guest, profile: 'inbox-writer' });
  expect(await app.owner.call('connections.list')).toMatchObject([
    { grant: { inboxOnly: false, accounts: ['gmail'] } },
    { grant: { scopes: ['read', 'write'], inboxOnly: true, hiddenFolders } },
  ]);
  expect(await app.owner.call('people.list')).toMatchObject([{ isOwner: true }, { hasSignedIn: true }]);

  await expect(app.owner.call('people.remove', { email: 'nobody@example.com' })).rejects.toThrow(
    'not listed',
  );
  await app.owner.call('people.remove', { email: guest.email });
  expect(await app.owner.call('people.list')).toMatchObject([{ email: 'ann@example.com' }]);
  expect((await ann.whoami()).scopes).toEqual(['read', 'write']);
});

test('narrowing a profile gives nothing back that the owner had taken from a connection', async () => {
  const { app, signedIn } = await start();
  const { whoami } = await signedIn({ scope: 'read' });
  await app.owner.call('people.put', { ...ANN, profile: 'inbox-writer' });
  expect((await whoami()).scopes).toEqual(['read']);
});

test('signing in lifts the inbox limit only of an app that registered itself, and never allows active content', async () => {
  const { app, client, signedIn } = await start();
  await app.owner.call('registration.open');
  await signedIn({ client_id: (await registerItself(app)).json.client_id });
  await app.owner.call('connections.rescope', {
    id: client.client_id,
    grant: { profile: 'inbox-writer', activeContent: true },
  });
  await signedIn();
  expect(await app.owner.call('connections.list')).toMatchObject([
    { grant: { inboxOnly: false } },
    { grant: { inboxOnly: true, activeContent: false } },
  ]);
});

test('a provider that has gone away since it was set up is named as the cause', async () => {
  const stops = [];
  const { app, client } = await start({ whenDone: (stop) => stops.push(stop) });
  stops.forEach((stop) => stop());
  const { browser, id } = await beginAuthorization(app, client);
  const consent = await browser.go(`/sign-in?oauth_request=${id}`);
  await expectRefusalPage(app, await browser.submit(consent, ACCEPT), 503, 'provider_unreachable');
  await app.owner.call('signIn.configure', null);
  await expectRefusalPage(app, await browser.submit(consent, ACCEPT), 403, 'sign_in_unavailable');
});

test('signing in again lifts neither a limit nor a pause that the owner set', async () => {
  const { app, client, signedIn } = await start();
  await app.owner.call('people.put', { ...ANN, isOwner: false });
  const { tokens } = await signedIn();
  const [{ id }] = await app.owner.call('connections.list');
  const hiddenFolders = [{ source: null, path: 'Health' }];
  await app.owner.call('connections.rescope', { id, grant: { hiddenFolders } });
  await app.owner.call('connections.pause', { id, paused: true });
  await send(app, '/revoke', { form: { token: tokens.refresh_token, client_id: client.client_id } });

  expect((await signedIn()).tokens.error).toBe('temporarily_unavailable');
  const connections = await app.owner.call('connections.list');
  expect(connections).toMatchObject([{ status: 'paused', grant: { hiddenFolders } }]);
  const { code } = await beginAuthorization(app, client);
  expect(await app.owner.call('consent.select', { code })).toMatchObject({ returning: null });
});
