import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { DAY_MS, MINUTE_MS } from '../../../server/contract/limits.ts';
import { startApp } from '../../support/brain.ts';
import {
  authorization,
  beginAuthorization,
  callTool,
  CHATGPT_CALLBACK,
  codeOn,
  expectRefusal,
  expectRefusalPage,
  lastRefusal,
  LOOPBACK_CALLBACK,
  registerClient,
  registerItself,
  send,
  signIn,
  tokenRequest,
} from '../../support/oauth.ts';

const basic = ({ client_id, client_secret }) => ({
  authorization: `Basic ${btoa(`${encodeURIComponent(client_id)}:${encodeURIComponent(client_secret)}`)}`,
});

describe('by hand', () => {
  test('a public client has no secret, and a confidential one shows its secret once and stores a hash', async () => {
    const app = await startApp();
    const open = await app.owner.call('clients.register', { name: 'A', redirectUris: [CHATGPT_CALLBACK] });
    expect(open).toMatchObject({
      token_endpoint_auth_method: 'none',
      grant: { inboxOnly: true, sources: ['default'], accounts: [] },
    });
    expect(open.client_secret).toBeUndefined();

    const { client_id, client_secret } = await registerClient(app, { authMethod: 'client_secret_post' });
    expect(client_id).toMatch(/^client_[\da-f]{24}$/);
    expect(client_secret).toHaveLength(43);
    expect(JSON.stringify(await app.owner.call('clients.list'))).not.toContain(client_secret);
    expect(await readFile(join(app.home, 'state.json'), 'utf8')).not.toContain(client_secret);
  });

  test('the registered method and secret are enforced', async () => {
    const app = await startApp();
    const form = { grant_type: 'client_credentials' };
    const machine = { redirectUris: [], grantTypes: ['client_credentials'] };
    const post = await registerClient(app, { ...machine, authMethod: 'client_secret_post' });
    const header = await registerClient(app, { ...machine, authMethod: 'client_secret_basic' });
    const withHeader = (client, more = {}) =>
      send(app, '/token', { form: { ...form, ...more }, headers: basic(client) });

    expect((await tokenRequest(app, post, form)).status).toBe(200);
    expect((await withHeader(header)).status).toBe(200);
    const statusWith = async (authorization) =>
      (await send(app, '/token', { form, headers: { authorization } })).status;
    const { authorization: sound } = basic(header);
    expect(
      await Promise.all([sound.replace(' ', '  '), `Not ${sound}`, `${sound} more`].map(statusWith)),
    ).toEqual([200, 401, 401]);
    const expectInvalid = (answer, reason) => expectRefusal(app, answer, 401, 'invalid_client', reason);
    await expectInvalid(await withHeader(post), 'auth_method_wrong');
    await expectInvalid(await tokenRequest(app, header, form), 'auth_method_wrong');
    await expectInvalid(
      await tokenRequest(app, { ...post, client_secret: undefined }, form),
      'auth_method_wrong',
    );
    await expectInvalid(
      await tokenRequest(app, { ...post, client_secret: header.client_secret }, form),
      'client_secret_wrong',
    );
    await expectInvalid(await tokenRequest(app, { ...post, client_id: 'nobody' }, form), 'client_unknown');
    await expectInvalid(await withHeader(header, { client_id: post.client_id }), 'client_unknown');
    await expectRefusal(
      app,
      await withHeader(header, { client_secret: 'too' }),
      400,
      'invalid_request',
      'request_malformed',
    );
    expect((await withHeader({ ...header, client_secret: 'x' })).headers['www-authenticate']).toMatch(
      /^Basic /,
    );
  });

  test('the registered grant types are enforced', async () => {
    const app = await startApp();
    const client = await registerClient(app, {
      authMethod: 'client_secret_post',
      grantTypes: ['authorization_code'],
    });
    expect((await signIn(app, { client })).tokens.refresh_token).toBeUndefined();
    for (const grant_type of ['client_credentials', 'refresh_token'])
      await expectRefusal(
        app,
        await tokenRequest(app, client, { grant_type }),
        400,
        'unauthorized_client',
        'grant_type_not_registered',
      );
    await expectRefusal(
      app,
      await tokenRequest(app, client, { grant_type: 'password' }),
      400,
      'unsupported_grant_type',
      'grant_type_unsupported',
    );

    const machine = await registerClient(app, {
      authMethod: 'client_secret_post',
      grantTypes: ['client_credentials'],
    });
    expect((await send(app, authorization(app, machine).path)).redirected.error).toBe('unauthorized_client');
  });

  test('a client that could never connect is refused with the cause, and a dry run saves nothing', async () => {
    const app = await startApp();
    const forms = [
      [{ redirectUris: [] }, /needs a redirect URI/],
      [{ redirectUris: ['http://example.com/cb'] }, /must use https/],
      [{ redirectUris: ['x'.repeat(300)] }, /"x{200}" cannot/],
      [{ grantTypes: ['client_credentials'] }, /needs a secret/],
      [{ grantTypes: ['refresh_token'] }, /only with authorization_code/],
      [{ grant: { sources: ['work'] } }, /no source called "work"/],
      [{ grant: { hiddenFolders: [{ source: 'work', path: 'A' }] } }, /no source called "work"/],
      [{ grant: { tools: ['serach'] } }, /no tool called "serach"/],
      [{ grant: { profile: 'coding-agent' } }, /none is named/],
    ];
    for (const [form, message] of forms) await expect(registerClient(app, form)).rejects.toThrow(message);
    expect(
      (await registerClient(app, { dryRun: true, authMethod: 'client_secret_post' })).client_secret,
    ).toBeUndefined();
    expect(await app.owner.call('clients.list')).toEqual([]);
  });

  test('a redirect URI is taken as it is pasted', async () => {
    const app = await startApp();
    for (const pasted of [
      ` ${CHATGPT_CALLBACK}\n`,
      `“${CHATGPT_CALLBACK}”`,
      `<${CHATGPT_CALLBACK}>`,
      ` " ${CHATGPT_CALLBACK} " `,
      `\u200B${CHATGPT_CALLBACK}\u00A0`,
    ]) {
      expect(await app.owner.call('clients.checkRedirect', { pasted })).toEqual({
        ok: true,
        uri: CHATGPT_CALLBACK,
        app: 'ChatGPT',
        meant: null,
      });
      expect((await registerClient(app, { redirectUris: [pasted] })).redirect_uris).toEqual([
        CHATGPT_CALLBACK,
      ]);
    }
    for (const pasted of ["https://example.com/'a'", `'${CHATGPT_CALLBACK}'/more`])
      expect((await app.owner.call('clients.checkRedirect', { pasted })).uri ?? pasted).toBe(pasted);
    expect(await app.owner.call('clients.checkRedirect', { pasted: 'chatgpt.com/cb' })).toMatchObject({
      ok: false,
      message: expect.stringContaining('whole URL'),
    });
  });

  test('a refused redirect is shown to the owner, who can accept it only if it is a known callback of the same vendor', async () => {
    const app = await startApp();
    const client = await registerClient(app, { redirectUris: [CHATGPT_CALLBACK, LOOPBACK_CALLBACK] });
    const id = client.client_id;
    const refusedAfter = async (redirect_uri) => {
      await expectRefusalPage(
        app,
        await send(app, authorization(app, client, { redirect_uri }).path),
        400,
        'redirect_mismatch',
      );
      return (await app.owner.call('clients.get', { id })).client.refused_redirect;
    };

    for (const uri of [
      'https://chatgpt.com.example.com/connector/oauth/a',
      'https://chatgpt.com/connector/oauth/a?to=b',
      'https://claude.ai/api/mcp/auth_callback',
    ]) {
      expect(await refusedAfter(uri)).toEqual({ uri, acceptable: false });
      await expect(app.owner.call('clients.acceptRedirect', { id, uri })).rejects.toMatchObject({
        code: 'redirect_not_acceptable',
      });
    }
    const unknownVendor = {
      id: (await registerClient(app, { redirectUris: ['https://example.com/cb'] })).client_id,
    };
    await expect(
      app.owner.call('clients.acceptRedirect', { ...unknownVendor, uri: 'https://example.org/cb' }),
    ).rejects.toMatchObject({ code: 'redirect_not_acceptable' });
    const long = 'https://example.com/'.padEnd(600, 'x');
    app.events.length = 0;
    await refusedAfter(long);
    expect((await refusedAfter(long)).uri).toHaveLength(512);
    expect(app.events.filter(({ topic }) => topic === 'connections')).toHaveLength(1);

    const uri = 'https://chatgpt.com/connector/oauth/Ab3_x';
    expect(await refusedAfter(uri)).toEqual({ uri, acceptable: true });
    await app.owner.call('clients.acceptRedirect', { id, uri });
    expect(await app.owner.call('clients.acceptRedirect', { id, uri })).toMatchObject({
      redirect_uris: [...client.redirect_uris, uri],
      refused_redirect: null,
    });
    expect((await signIn(app, { client, params: { redirect_uri: uri } })).token).toBeTruthy();
  });

  test('a refused redirect of a client that was never approved is not kept', async () => {
    const app = await startApp({}, { enableDcr: true });
    const client = (await registerItself(app)).json;
    await send(app, authorization(app, client, { redirect_uri: 'https://example.com/cb' }).path);
    await signIn(app, { client });
    expect(await app.owner.call('clients.list')).toMatchObject([{ refused_redirect: null }]);
  });

  test('removing a client ends its connections and its waiting requests', async () => {
    const app = await startApp();
    const { client, token } = await signIn(app);
    const { code } = await beginAuthorization(app, client);
    await app.owner.call('clients.remove', { id: client.client_id });
    expect((await callTool(app, token)).status).toBe(401);
    await expect(app.owner.call('consent.approve', { code, confirmed: true })).rejects.toMatchObject({
      code: 'consent_code_wrong',
    });
    expect(await app.owner.call('clients.list')).toEqual([]);
  });
});

describe('by the app itself', () => {
  test('it is closed until the owner opens it, and closes ten minutes after the last renewal', async () => {
    const app = await startApp();
    const closed = await registerItself(app);
    await expectRefusal(app, closed, 403, 'access_denied', 'registration_closed');
    expect((await lastRefusal(app)).clientName).toBe('Inspector');
    expect(closed.json.error_description).toContain('Connect an app');

    await app.owner.call('registration.open');
    app.clock.advance(9 * MINUTE_MS);
    await app.owner.call('registration.open');
    app.clock.advance(9 * MINUTE_MS);
    expect((await registerItself(app)).status).toBe(201);
    app.clock.advance(MINUTE_MS);
    expect((await registerItself(app)).status).toBe(403);

    await app.owner.call('registration.open');
    await app.owner.call('registration.close');
    expect((await registerItself(app)).status).toBe(403);
  });

  test('a new app waits on a page that says what to do and goes on, and an approved one may come back at any time', async () => {
    const app = await startApp();
    await app.owner.call('registration.open');
    const client = (await registerItself(app)).json;
    await app.owner.call('registration.close');

    const waiting = await beginAuthorization(app, client);
    expect([waiting.page.status, waiting.code]).toEqual([200, undefined]);
    expect(waiting.page.text).toContain('Connect an app');
    expect(await app.owner.call('consent.pending')).toMatchObject([{ waitingFor: 'registration_closed' }]);
    await expect(app.owner.call('consent.loginLink', { id: waiting.id })).rejects.toMatchObject({
      code: 'registration_closed',
    });
    // Nor does a stranger's registration make us redirect for them.
    await expectRefusalPage(
      app,
      await send(app, authorization(app, client, { response_type: 'token' }).path),
      400,
      'response_type_unsupported',
    );
    const { browser, page } = await beginAuthorization(app, client);
    await expectRefusalPage(app, await browser.submit(page, {}), 403, 'consent_denied');

    await app.owner.call('registration.open');
    await app.owner.call('consent.approve', { code: codeOn(await waiting.reload()), confirmed: true });
    expect((await waiting.exchange((await waiting.reload()).redirected.code)).status).toBe(200);

    app.clock.advance(400 * DAY_MS);
    await app.restart();
    expect((await signIn(app, { client })).tokens.scope).toBe('read write');
  });

  test('a registration stores nothing, survives a restart, and cannot be altered', async () => {
    const app = await startApp({}, { enableDcr: true });
    const client = (await registerItself(app)).json;
    expect(await app.owner.call('clients.list')).toEqual([]);
    await app.restart();

    const [prefix, payload, tag] = client.client_id.split('.');
    const altered = Buffer.from(
      Buffer.from(payload, 'base64url').toString().replace('"write"', '"admin"'),
    ).toString('base64url');
    for (const client_id of [`${prefix}.${altered}.${tag}`, `x${client.client_id}`, `${client.client_id}.x`])
      await expectRefusalPage(
        app,
        await send(app, authorization(app, { ...client, client_id }).path),
        401,
        'client_unknown',
      );
    await signIn(app, { client });
    expect(await app.owner.call('clients.list')).toMatchObject([
      { registration: 'dynamic', grant: { inboxOnly: true } },
    ]);
  });

  test('no scope, an empty one or only OIDC scopes mean the default, and admin or agent is refused', async () => {
    const app = await startApp({}, { enableDcr: true });
    for (const scope of [undefined, null, '', 'openid email offline_access'])
      expect((await registerItself(app, { scope })).json.scope).toBe('read write');
    expect((await registerItself(app, { scope: 'read openid' })).json.scope).toBe('read');
    for (const scope of ['admin', 'read write agent'])
      await expectRefusal(
        app,
        await registerItself(app, { scope }),
        400,
        'invalid_client_metadata',
        'scope_too_wide',
      );

    const client = (await registerItself(app)).json;
    for (const scope of ['', 'admin'])
      expect((await signIn(app, { client, params: { scope } })).tokens.scope).toBe('read write');
  });

  test('it can have a secret, but never client_credentials or a token without consent', async () => {
    const app = await startApp({}, { enableDcr: true });
    const { status, json: client } = await registerItself(app, {
      token_endpoint_auth_method: 'client_secret_post',
      grant_types: [
        'authorization_code',
        'client_credentials',
        'urn:ietf:params:oauth:grant-type:device_code',
      ],
      logo_uri: 'https://example.com/logo.png',
    });
    expect(client.response_types).toEqual(['code']);
    expect(client.client_id_issued_at * 1000).toBeLessThanOrEqual(app.clock.now());
    expect([status, client.client_secret_expires_at, client.grant_types, client.logo_uri]).toEqual([
      201,
      0,
      ['authorization_code'],
      undefined,
    ]);
    await expectRefusal(
      app,
      await tokenRequest(app, client, { grant_type: 'client_credentials' }),
      400,
      'unauthorized_client',
      'grant_type_not_registered',
    );
    await expectRefusal(
      app,
      await tokenRequest(app, { ...client, client_secret: 'guess' }, { grant_type: 'authorization_code' }),
      401,
      'invalid_client',
      'client_secret_wrong',
    );
    expect((await signIn(app, { client })).token).toBeTruthy();
  });

  test('metadata that cannot work is refused at once', async () => {
    const app = await startApp({}, { enableDcr: true });
    const long = Array.from({ length: 10 }, (_, index) => `https://example.com/${index}${'a'.repeat(400)}`);
    const unusable = [
      { grant_types: ['client_credentials'] },
      { token_endpoint_auth_method: 'tls_client_auth' },
      { token_endpoint_auth_method: 'private_key_jwt' },
      { client_name: 7 },
      { redirect_uris: long },
    ];
    for (const metadata of unusable)
      await expectRefusal(
        app,
        await registerItself(app, metadata),
        400,
        'invalid_client_metadata',
        'metadata_invalid',
      );
    for (const body of ['', '[]', 'null', '{', Buffer.from([0xff, 0xfe])])
      await expectRefusal(
        app,
        await send(app, '/register', { body }),
        400,
        'invalid_client_metadata',
        'metadata_invalid',
      );
    for (const redirect_uris of [
      undefined,
      [],
      ['https:///x'],
      ['javascript://a/%0aalert(1)'],
      [`${LOOPBACK_CALLBACK}?iss=x`],
    ])
      await expectRefusal(
        app,
        await registerItself(app, { redirect_uris }),
        400,
        'invalid_redirect_uri',
        'redirect_invalid',
      );
  });

  test('its name is one short line, and stays text on the page', async () => {
    const app = await startApp({}, { enableDcr: true });
    const client = (await registerItself(app, { client_name: ` <img src=x>\n\u202E"${'é'.repeat(500)}` }))
      .json;
    expect(client.client_name).toBe(`<img src=x> "${'é'.repeat(87)}`);
    const { page } = await beginAuthorization(app, client);
    expect(page.text).toContain('&lt;img src=x&gt; &quot;');
    expect(page.text).not.toContain('<img');
    const nameless = { client_name: ' ', redirect_uris: [`https://${'a.'.repeat(60)}example.com/`] };
    expect((await registerItself(app, nameless)).json.client_name).toBe('a.'.repeat(50));
  });
});
