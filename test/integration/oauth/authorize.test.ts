import { describe, expect, test } from 'vitest';
import { HOUR_MS, MINUTE_MS } from '../../../server/contract/limits.ts';
import { sha256 } from '../../../server/oauth/keys.ts';
import { startApp } from '../../support/brain.ts';
import {
  approveUrl,
  authorization,
  beginAuthorization,
  callTool,
  CHATGPT_CALLBACK,
  expectRefusal,
  expectRefusalPage,
  fakeBrowser,
  lastRefusal,
  LOOPBACK_CALLBACK,
  noticesOf,
  openWaitingPage,
  popUpsOf,
  refreshWith,
  registerClient,
  registerItself,
  send,
  signIn,
  wayBackOn,
} from '../../support/oauth.ts';

async function start(form = {}, options = {}) {
  const app = await startApp({}, options);
  return { app, client: await registerClient(app, form) };
}

describe('the request', () => {
  test('an unknown client or redirect gets a page, never a redirect', async () => {
    const { app, client } = await start();
    const ask = (params, more = '') => send(app, authorization(app, client, params).path + more);
    await expectRefusalPage(app, await ask({ client_id: 'nobody' }), 401, 'client_unknown');
    await expectRefusalPage(app, await ask({ client_id: undefined }), 400, 'request_malformed');
    await expectRefusalPage(
      app,
      await ask({ redirect_uri: `${CHATGPT_CALLBACK}/` }),
      400,
      'redirect_mismatch',
    );
    await expectRefusalPage(
      app,
      await ask({}, '&redirect_uri=https://example.com/'),
      400,
      'request_malformed',
    );
    await expectRefusalPage(app, await ask({ client_id: 'é\0' }), 400, 'request_malformed');
  });

  test('any other fault goes straight back to the client with one iss and its state', async () => {
    const { app, client } = await start({ redirectUris: ['https://example.com/cb?tenant=a%20b'] });
    const faults = [
      [{ code_challenge: undefined }, 'invalid_request', 'pkce_required'],
      [{ code_challenge: 'short' }, 'invalid_request', 'pkce_required'],
      [{ code_challenge: 'a'.repeat(44) }, 'invalid_request', 'pkce_required'],
      [{ code_challenge_method: 'plain' }, 'invalid_request', 'pkce_required'],
      [{ code_challenge_method: undefined }, 'invalid_request', 'pkce_required'],
      [{ response_type: 'token' }, 'unsupported_response_type', 'response_type_unsupported'],
      [{ state: 'état' }, 'invalid_request', 'request_malformed'],
      [{ state: 'a\r\nset-cookie: b' }, 'invalid_request', 'request_malformed'],
      [{ scope: 'twice' }, 'invalid_request', 'request_malformed'],
    ];
    for (const [params, error, reason] of faults) {
      const { status, headers } = await send(
        app,
        authorization(app, client, params).path.replace('twice', 'read&scope=write'),
      );
      const { searchParams } = new URL(headers.location);
      expect(headers.location).toMatch(/^https:\/\/example\.com\/cb\?tenant=a%20b&/);
      expect([
        status,
        searchParams.get('error'),
        searchParams.getAll('iss'),
        searchParams.get('state'),
      ]).toEqual([303, error, [app.server.localUrl], params.state ?? 'our-state']);
      expect(await lastRefusal(app)).toMatchObject({
        event: 'authorization',
        error: reason,
        clientId: client.client_id,
      });
    }
    const { redirected } = await send(app, authorization(app, client, { state: 'x'.repeat(2049) }).path);
    expect([redirected.error_description, redirected.state]).toEqual([
      expect.stringContaining('2048'),
      undefined,
    ]);
    expect(await app.owner.call('consent.pending')).toEqual([]);
  });

  test('an approval carries one iss, and state exactly as it was sent or not at all', async () => {
    const { app, client } = await start();
    for (const state of [undefined, `a+b &"<'%2F`.padEnd(2048, '~')]) {
      const { callback } = await approveUrl(app, authorization(app, client, { state }).path);
      expect([...callback.searchParams]).toEqual([
        ['code', expect.any(String)],
        ...(state ? [['state', state]] : []),
        ['iss', app.server.localUrl],
      ]);
    }
  });

  test('scopes that are unknown or beyond the client are dropped, and the token says what was granted', async () => {
    const { app, client } = await start({ grant: { profile: 'memory-reader' } });
    expect(
      (await signIn(app, { client, params: { scope: 'read write admin agent openid' } })).tokens.scope,
    ).toBe('read');
    const granted = async (scope) => (await signIn(app, { params: { scope } })).tokens.scope;
    expect(await granted('read')).toBe('read');
    expect(await granted('read admin')).toBe('read');
    expect(await granted('write')).toBe('read write');
    expect((await signIn(app, { grant: { profile: 'memory-reader' } })).tokens.scope).toBe('read');
  });

  test('the only registered redirect need not be named', async () => {
    const { app, client } = await start();
    expect((await signIn(app, { client, params: { redirect_uri: undefined } })).token).toBeTruthy();
    const two = await registerClient(app, { redirectUris: [CHATGPT_CALLBACK, LOOPBACK_CALLBACK] });
    const { path } = authorization(app, two, { redirect_uri: undefined });
    await expectRefusalPage(app, await send(app, path), 400, 'request_malformed');
  });
});

describe('the code', () => {
  test('it is bound to its client, redirect and verifier, and a wrong try does not spend it', async () => {
    const { app, client } = await start({ redirectUris: [LOOPBACK_CALLBACK] });
    const other = await registerClient(app, { redirectUris: [LOOPBACK_CALLBACK] });
    const { path, exchange } = authorization(app, client);
    const code = (await approveUrl(app, path)).callback.searchParams.get('code');
    const tries = [
      [{ client_id: other.client_id }, 'code_mismatch'],
      [{ redirect_uri: 'http://127.0.0.1:1/oauth/callback' }, 'code_mismatch'],
      [{ redirect_uri: undefined }, 'code_mismatch'],
      [{ code_verifier: 'v'.repeat(43) }, 'verifier_wrong'],
      [{ code_verifier: undefined }, 'verifier_wrong'],
      [{ code: 'guess' }, 'code_invalid'],
    ];
    for (const [form, reason] of tries)
      await expectRefusal(app, await exchange(code, form), 400, 'invalid_grant', reason);
    expect((await exchange(code)).status).toBe(200);
  });

  test.for([42, 129])('a verifier of %i characters is refused, though it matches', async (length) => {
    const { app, client } = await start();
    const { path, exchange } = authorization(app, client, { code_challenge: sha256('v'.repeat(length)) });
    const code = (await approveUrl(app, path)).callback.searchParams.get('code');
    await expectRefusal(
      app,
      await exchange(code, { code_verifier: 'v'.repeat(length) }),
      400,
      'invalid_grant',
      'verifier_wrong',
    );
  });

  test('it gives no token while its connection is paused, or once that is revoked', async () => {
    const { app, client } = await start();
    const { path, exchange } = authorization(app, client);
    const { callback, connectionId: id } = await approveUrl(app, path);
    const code = callback.searchParams.get('code');
    await app.owner.call('connections.pause', { id, paused: true });
    await expectRefusal(app, await exchange(code), 503, 'temporarily_unavailable', 'connection_paused');
    await app.owner.call('connections.revoke', { id });
    await expectRefusal(app, await exchange(code), 400, 'invalid_grant', 'connection_revoked');
  });

  test('it lasts two minutes, and a connection that nobody collects ends', async () => {
    const { app, client } = await start();
    const { path, exchange } = authorization(app, client);
    const { callback } = await approveUrl(app, path);
    app.clock.advance(2 * MINUTE_MS);
    await expectRefusal(
      app,
      await exchange(callback.searchParams.get('code')),
      400,
      'invalid_grant',
      'code_invalid',
    );
    app.clock.advance(15 * MINUTE_MS);
    expect(await app.owner.call('connections.list')).toMatchObject([{ status: 'ended' }]);
    await signIn(app, { client });
    expect(await app.owner.call('connections.list')).toMatchObject([{ status: 'active' }]);
  });

  test('a second use ends its session, but only with the right verifier', async () => {
    const app = await startApp();
    const { exchange, code, token } = await signIn(app);
    await exchange(code, { code_verifier: 'v'.repeat(43) });
    expect((await callTool(app, token)).status).toBe(200);
    await expectRefusal(app, await exchange(code), 400, 'invalid_grant', 'code_reused');
    expect((await callTool(app, token)).status).toBe(401);
    expect(noticesOf(app, 'token_reused')).toHaveLength(1);
  });

  test('twin tabs share one request and one session', async () => {
    const { app, client } = await start();
    const first = await beginAuthorization(app, client);
    const twin = await openWaitingPage(app, first.authorizePath, first.browser);
    expect(twin.code).toBe(first.code);
    await app.owner.call('consent.approve', { code: first.code });
    const collect = async () => (await twin.reload()).redirected.code;

    const tokens = (await first.exchange(await collect())).json;
    expect((await first.exchange(await collect())).json).toEqual(tokens);
    const { access_token } = (await refreshWith(app, client, tokens.refresh_token)).json;
    await expectRefusal(app, await first.exchange(await collect()), 400, 'invalid_grant', 'code_invalid');
    expect((await callTool(app, access_token)).status).toBe(200);
    for (let count = 3; count < 10; count++) expect(await collect()).toBeTruthy();
    await expectRefusalPage(app, await twin.reload(), 410, 'request_finished');
  });
});

describe('consent', () => {
  test('only the right code selects a request, and nothing that the owner sees reveals it', async () => {
    const { app, client } = await start({ redirectUris: [CHATGPT_CALLBACK, LOOPBACK_CALLBACK] });
    const { id, code, page, reload } = await beginAuthorization(app, client);
    expect(page.text).toContain(id);
    const pending = await app.owner.call('consent.pending');
    expect(pending).toEqual([
      {
        id,
        clientName: 'ChatGPT',
        createdAt: expect.any(Number),
        expiresAt: expect.any(Number),
        waitingFor: 'code',
        obstacle: null,
      },
    ]);

    for (const wrong of [String((Number(code) + 1) % 1e6).padStart(6, '0'), '', id])
      await expect(app.owner.call('consent.approve', { code: wrong })).rejects.toMatchObject({
        code: 'consent_code_wrong',
      });
    await expect(
      app.owner.call('consent.approve', { code, grant: { sources: ['nope'] } }),
    ).rejects.toMatchObject({ code: 'unknown_source' });
    const shown = await app.owner.call('consent.select', {
      code: ` ${code.slice(0, 3)}-${code.slice(3)}\n`,
      grant: { profile: 'memory-reader' },
    });
    expect(shown).toMatchObject({
      id,
      redirectHost: 'chatgpt.com',
      loopbackOnly: false,
      requestedScopes: ['read', 'write'],
      grant: { scopes: ['read'] },
    });
    expect(JSON.stringify([shown, await app.owner.call('activity.list', {}), app.events])).not.toContain(
      `"${code}"`,
    );
    expect((await reload()).status).toBe(200);
  });

  test('a denial by the owner or in the browser reaches the client', async () => {
    const { app, client } = await start();
    const denied = { error: 'access_denied', state: 'our-state', iss: app.server.localUrl };
    const one = await beginAuthorization(app, client);
    await app.owner.call('consent.deny', { id: one.id });
    expect((await one.reload()).redirected).toMatchObject(denied);
    await expect(app.owner.call('consent.approve', { code: one.code })).rejects.toMatchObject({
      code: 'consent_code_wrong',
    });

    const { browser, page } = await beginAuthorization(app, client);
    await expectRefusalPage(app, await browser.submit(page, { csrf: 'guess' }), 403, 'form_forged');
    await expectRefusalPage(
      app,
      await browser.submit(page, {}, { origin: 'null' }),
      403,
      'origin_not_allowed',
    );
    for (const answer of await Promise.all([browser.submit(page, {}), browser.submit(page, {})]))
      expect(answer.redirected).toMatchObject(denied);
    expect(await app.owner.call('connections.list')).toEqual([]);
  });

  test('no other browser sees the code or collects the answer, even with the cookie of another request', async () => {
    const { app, client } = await start();
    const mine = await beginAuthorization(app, client);
    const theirs = await beginAuthorization(app, client);
    theirs.browser.cookies.set(`brainstem-${mine.id}`, theirs.browser.cookies.get(`brainstem-${theirs.id}`));
    await expectRefusalPage(app, await theirs.browser.go(mine.path), 403, 'browser_mismatch');
    expect((await openWaitingPage(app, mine.authorizePath, theirs.browser)).id).not.toBe(mine.id);
    await app.owner.call('consent.approve', { code: mine.code });
    await expectRefusalPage(app, await theirs.browser.go(mine.path), 403, 'browser_mismatch');
    await expectRefusalPage(app, await send(app, mine.path), 403, 'browser_mismatch');
    expect((await mine.reload()).redirected.code).toBeTruthy();
  });

  test('two sign-ins in one browser are two requests, and each is decided once', async () => {
    const { app, client } = await start();
    const one = await beginAuthorization(app, client);
    const other = await beginAuthorization(app, client, {}, one.browser);
    expect(other.code).not.toBe(one.code);
    await app.owner.call('consent.approve', { code: other.code });
    await expect(app.owner.call('consent.deny', { id: other.id })).rejects.toMatchObject({
      code: 'request_finished',
    });
    await expect(app.owner.call('consent.deny', { id: 'req_0' })).rejects.toMatchObject({
      code: 'request_expired',
    });
    expect((await other.exchange((await other.reload()).redirected.code)).status).toBe(200);
    expect((await one.reload()).status).toBe(200);
  });

  test('the cookie is __Host- and Secure on https only, where a plain one does not count', async () => {
    const { app, client } = await start({}, { publicUrl: 'https://brain.example.com' });
    const { path } = authorization(app, client);
    const attributes = '=[\\w-]{43}; Path=/; Max-Age=720; HttpOnly; SameSite=Lax';
    expect((await send(app, path)).headers['set-cookie'][0]).toMatch(
      new RegExp(`^brainstem-req_\\w+${attributes}$`),
    );
    const { headers } = await fakeBrowser(app).go(path);
    expect(headers['set-cookie'][0]).toMatch(new RegExp(`^__Host-brainstem-req_\\w+${attributes}; Secure$`));
    const cookie = headers['set-cookie'][0].split(';')[0].replace('__Host-', '');
    await expectRefusalPage(
      app,
      await fakeBrowser(app, { cookie }).go(headers.location),
      403,
      'browser_mismatch',
    );
  });

  test('a request expires after ten minutes and dies with a restart, but a last-moment approval is collected', async () => {
    const { app, client } = await start();
    const [late, lapsed] = [await beginAuthorization(app, client), await beginAuthorization(app, client)];
    app.clock.advance(9.5 * MINUTE_MS);
    await app.owner.call('consent.approve', { code: late.code });
    app.clock.advance(0.5 * MINUTE_MS);
    expect((await late.reload()).redirected.code).toBeTruthy();
    const expired = await lapsed.reload();
    await expectRefusalPage(app, expired, 410, 'request_expired');
    expect(wayBackOn(expired).searchParams.get('error')).toBe('access_denied');
    expect(wayBackOn(await send(app, lapsed.path))).toBeUndefined();
    await expect(app.owner.call('consent.select', { code: lapsed.code })).rejects.toMatchObject({
      code: 'consent_code_wrong',
    });

    const interrupted = await beginAuthorization(app, client);
    await app.restart();
    await expectRefusalPage(app, await interrupted.reload(), 410, 'request_expired');
  });

  test('a request that the owner did not just start warns, says if the client is connected, and needs a confirmation', async () => {
    const { app, client } = await start();
    const select = async () => {
      const { code } = await beginAuthorization(app, client);
      return { code, ...(await app.owner.call('consent.select', { code })) };
    };
    expect(await select()).toMatchObject({ warning: null });
    app.clock.advance(10 * MINUTE_MS);
    expect(await select()).toMatchObject({
      warning: expect.stringContaining('not connected yet'),
      alreadyConnected: false,
    });
    await signIn(app, { client });
    const { code, ...again } = await select();
    expect(again).toMatchObject({
      warning: expect.stringContaining('already connected'),
      alreadyConnected: true,
    });
    await expect(app.owner.call('consent.approve', { code })).rejects.toMatchObject({
      code: 'confirmation_needed',
    });

    const { connectionId } = await app.owner.call('consent.approve', { code, confirmed: true });
    expect(noticesOf(app, 'connected').at(-1)).toMatchObject({ connectionId, title: 'ChatGPT is connected' });
    await app.owner.call('registration.open');
    expect(await select()).toMatchObject({ warning: null });
  });

  test('under --enable-dcr a new app is warned of, and its request is kept once the owner has typed its code', async () => {
    const { app } = await start({}, { enableDcr: true });
    const self = (await registerItself(app)).json;
    const { code } = await beginAuthorization(app, self);
    expect((await app.owner.call('consent.select', { code })).warning).toContain('not connected yet');
    for (let count = 0; count < 6; count++) await beginAuthorization(app, self);
    expect(await app.owner.call('app.status')).toMatchObject({ pending: 5, registrationOpen: true });
    await app.owner.call('consent.approve', { code, confirmed: true });
  });

  test('only the first request of a client that was just registered comes with no warning', async () => {
    const { app, client } = await start();
    await signIn(app, { client, confirmed: false });
    await expect(signIn(app, { client, confirmed: false })).rejects.toMatchObject({
      code: 'confirmation_needed',
    });
  });

  test('the window opens by itself only for a client registered by hand, or while the owner has registration open', async () => {
    const { app, client } = await start({}, { enableDcr: true });
    app.clock.advance(HOUR_MS);
    const self = (await registerItself(app)).json;
    await signIn(app, { client: self });
    await beginAuthorization(app, self);
    expect(popUpsOf(app)).toBe(0);
    await beginAuthorization(app, client);
    expect(popUpsOf(app)).toBe(1);
    await app.owner.call('registration.open');
    for (let count = 0; count < 20; count++) await beginAuthorization(app, self);
    expect(popUpsOf(app)).toBe(1 + 5);
  });
});
