import { randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { exportJWK, generateKeyPair, SignJWT } from 'jose';
import { describe, expect, test, vi, beforeEach } from 'vitest';
import { DAY_MS } from '../../../server/contract/limits.ts';
import { startApp } from '../../support/brain.ts';
import { breakDisk } from '../../support/broken-disk.ts';
import {
  approveUrl,
  authorization,
  beginAuthorization,
  callTool,
  CHATGPT_CALLBACK,
  expectRefusal,
  expectRefusalPage,
  lastRefusal,
  refreshWith,
  send,
  signIn,
  tokenRequest,
} from '../../support/oauth.ts';

// The web is a table here, so nothing is dialled. The fetch itself is tested against a server on loopback.
const web = vi.hoisted(() => ({ documents: new Map<string, object>(), fetched: [] as string[] }));
vi.mock('../../../server/platform/guarded-fetch.ts', () => ({
  async guardedFetch(url: string) {
    web.fetched.push(url);
    if (!web.documents.has(url)) throw new Error('The answer was HTTP 404.');
    return web.documents.get(url);
  },
}));
beforeEach(() => {
  web.documents.clear();
  web.fetched.length = 0;
});

/** On loopback and not offline, so that documents are fetched as they are for a user. */
async function start() {
  const app = await startApp({}, { env: {} });
  await app.owner.call('registration.open');
  return app;
}

const CODE_AND_REFRESH = ['authorization_code', 'refresh_token'];
const DEVICE_CODE = 'urn:ietf:params:oauth:grant-type:device_code';
const ASSERTION_TYPE = 'urn:ietf:params:oauth:client-assertion-type:jwt-bearer';
const CLAUDE_CALLBACK = 'https://claude.ai/api/mcp/auth_callback';
const PORTLESS = ['http://localhost/callback', 'http://127.0.0.1/callback'];
const CURSOR = [
  'cursor://anysphere.cursor-mcp/oauth/callback',
  'https://www.cursor.com/agents/mcp/oauth/callback',
  'http://localhost:8787/callback',
];
const CHATGPT = {
  client_id: 'https://chatgpt.com/oauth/client.json',
  client_name: 'ChatGPT',
  redirect_uris: [CHATGPT_CALLBACK],
  grant_types: CODE_AND_REFRESH,
  token_endpoint_auth_method: 'private_key_jwt',
  token_endpoint_auth_methods_supported: ['none', 'private_key_jwt'],
  jwks_uri: 'https://chatgpt.com/oauth/jwks.json',
};
const publish = (document) => web.documents.set(document.client_id, document) && document;

/** With a `client_id` the app has a metadata document; without, it uses `/register`. */
const HABITS = [
  [
    'ChatGPT, with its document and no assertion',
    CHATGPT,
    { scope: '', id_token_hint: 'a.b.c', ui_locales: 'en-US' },
  ],
  [
    'ChatGPT, with methods only in the plural field',
    { ...CHATGPT, token_endpoint_auth_method: undefined },
    {},
  ],
  [
    'ChatGPT, with a callback of its own',
    {
      ...CHATGPT,
      client_id: 'https://chatgpt.com/oauth/Ab3/client.json',
      redirect_uris: ['https://chatgpt.com/connector/oauth/Ab3'],
    },
    {},
  ],
  [
    'ChatGPT, registering with no scope',
    { redirect_uris: [CHATGPT_CALLBACK], token_endpoint_auth_method: 'none' },
    { scope: 'openid email offline_access' },
  ],
  [
    'Claude, with its document',
    {
      client_id: 'https://claude.ai/oauth/mcp-oauth-client-metadata',
      redirect_uris: [CLAUDE_CALLBACK],
      grant_types: [...CODE_AND_REFRESH, 'urn:ietf:params:oauth:grant-type:jwt-bearer'],
      token_endpoint_auth_method: 'none',
    },
    { scope: 'read write offline_access' },
  ],
  [
    'Claude, registering for a secret',
    {
      redirect_uris: [CLAUDE_CALLBACK],
      token_endpoint_auth_method: 'client_secret_post',
      scope: 'read write',
    },
    {},
  ],
  [
    'Claude Code, on any port',
    { client_id: 'https://claude.ai/oauth/claude-code-client-metadata', redirect_uris: PORTLESS },
    { redirect_uri: 'http://localhost:51234/callback' },
  ],
  [
    'Codex, with its document',
    { client_id: 'https://chatgpt.com/oauth/codex/client.json', redirect_uris: PORTLESS },
    { redirect_uri: 'http://127.0.0.1:1455/callback' },
  ],
  [
    'Codex, registering',
    { redirect_uris: ['http://127.0.0.1:40001/callback/x7Y_z'], token_endpoint_auth_method: 'none' },
    {},
  ],
  [
    'VS Code, with its document',
    {
      client_id: 'https://vscode.dev/oauth/client-metadata.json',
      redirect_uris: ['http://127.0.0.1:33418/', 'https://vscode.dev/redirect'],
      grant_types: [...CODE_AND_REFRESH, DEVICE_CODE],
    },
    {
      redirect_uri: 'https://vscode.dev/redirect',
      state: 'vscode://dynamicauthprovider/a/authorize?nonce=b%3D&windowId=1',
    },
  ],
  [
    'VS Code, registering',
    {
      redirect_uris: [
        'https://insiders.vscode.dev/redirect',
        'https://vscode.dev/redirect',
        'http://127.0.0.1/',
        'http://127.0.0.1:33418/',
      ],
      grant_types: [...CODE_AND_REFRESH, DEVICE_CODE],
      token_endpoint_auth_method: 'none',
      application_type: 'native',
    },
    { redirect_uri: 'http://127.0.0.1:59656' },
  ],
  ...CURSOR.map((redirect_uri) => [
    `Cursor, at ${redirect_uri}`,
    { redirect_uris: CURSOR, token_endpoint_auth_method: 'none' },
    { redirect_uri },
  ]),
  [
    'Gemini CLI, with an empty scope and no state',
    {
      redirect_uris: ['http://localhost:7777/oauth/callback'],
      token_endpoint_auth_method: 'none',
      scope: '',
    },
    { state: undefined },
  ],
];

test.each(HABITS)('%s signs in, calls and refreshes', async (_who, metadata, params) => {
  const app = await start();
  const client = metadata.client_id
    ? publish(metadata)
    : (await send(app, '/register', { json: metadata })).json;
  const { tokens } = await signIn(app, {
    client,
    params: { resource: app.server.localUrl, ...params },
    confirmed: false,
  });
  const { json } = await refreshWith(app, client, tokens.refresh_token, {
    resource: app.server.mcpUrl,
    scope: params.scope,
  });
  expect((await callTool(app, json.access_token)).result).toMatchObject({
    scopes: ['read', 'write'],
    inbox_only: true,
  });
  expect(await app.owner.call('clients.list')).toMatchObject([{ grant_types: CODE_AND_REFRESH }]);
});

describe('a metadata document', () => {
  const OTHER = {
    client_id: 'https://app.example.com/client.json',
    client_name: 'Other',
    redirect_uris: ['https://app.example.com/cb'],
  };

  test("on a stranger's host is fetched only once the owner types the code, and nothing is redirected before", async () => {
    const app = await start();
    const denied = await beginAuthorization(app, publish(OTHER));
    await app.owner.call('consent.deny', { id: denied.id });
    await expectRefusalPage(app, await denied.reload(), 403, 'consent_denied');
    await expectRefusalPage(
      app,
      await send(app, authorization(app, OTHER, { code_challenge: '' }).path),
      400,
      'pkce_required',
    );
    expect((await lastRefusal(app)).clientName).toBe('app.example.com');
    const unnamed = authorization(app, OTHER, { redirect_uri: undefined });
    await expectRefusalPage(app, await send(app, unnamed.path), 400, 'request_malformed');
    const scripted = authorization(app, OTHER, { redirect_uri: 'javascript://a/' });
    await expectRefusalPage(app, await send(app, scripted.path), 400, 'redirect_invalid');
    await expectRefusal(
      app,
      await tokenRequest(app, OTHER, { grant_type: 'refresh_token' }),
      401,
      'invalid_client',
      'client_unknown',
    );
    const { code } = await beginAuthorization(app, OTHER);
    expect(await app.owner.call('consent.pending')).toMatchObject([{ clientName: 'app.example.com' }]);
    expect(web.fetched).toEqual([]);

    expect(await app.owner.call('consent.select', { code })).toMatchObject({
      clientName: 'Other',
      redirectHost: 'app.example.com',
    });
    expect(web.fetched).toEqual([OTHER.client_id]);
  });

  test('of a known vendor is not fetched while registration is closed or the server is offline, nor without end', async () => {
    const app = await start();
    publish(CHATGPT);
    for (let count = 0; count < 20; count++) await beginAuthorization(app, CHATGPT);
    expect(web.fetched).toHaveLength(5);
    await app.restart();
    expect((await beginAuthorization(app, CHATGPT)).code).toBeUndefined();
    await app.restart(undefined, { env: { BRAINSTEM_OFFLINE: '1' }, enableDcr: true });
    await beginAuthorization(app, CHATGPT);
    expect(web.fetched).toHaveLength(5);
  });

  test('must be at a plain https address, name itself, list the redirect and ask for no more than read and write', async () => {
    const app = await start();
    for (const client_id of [
      'http://app.example.com/c',
      'https://app.example.com/',
      'https://a@app.example.com/c',
      'https://app.example.com/a/../c',
      'https://app.example.com/c#d',
      'https://app.example.com/'.padEnd(201, 'c'),
    ])
      await expectRefusalPage(
        app,
        await send(app, authorization(app, { ...OTHER, client_id }).path),
        401,
        'client_unknown',
      );

    const faults = [
      [{ client_id: CHATGPT.client_id }, 'metadata_invalid'],
      [{ token_endpoint_auth_method: 'client_secret_post' }, 'metadata_invalid'],
      [{ token_endpoint_auth_method: 'private_key_jwt' }, 'metadata_invalid'],
      [{ token_endpoint_auth_method: 'client_secret_post', jwks_uri: CHATGPT.jwks_uri }, 'metadata_invalid'],
      [{ redirect_uris: ['https://app.example.com/other'] }, 'redirect_mismatch'],
      [{ scope: 'admin' }, 'scope_too_wide'],
    ];
    for (const [fault, code] of faults) {
      web.documents.set(OTHER.client_id, { ...OTHER, ...fault });
      const waiting = await beginAuthorization(app, OTHER);
      await expect(app.owner.call('consent.approve', { code: waiting.code })).rejects.toMatchObject({ code });
      expect(await lastRefusal(app)).toMatchObject({ event: 'authorization', error: code });
      await expectRefusalPage(app, await waiting.reload(), 400, code);
    }
  });

  test('that arrives only after its request has expired approves nothing', async () => {
    const app = await start();
    const { code } = await beginAuthorization(app, publish(OTHER));
    vi.spyOn(web.documents, 'get').mockImplementationOnce(() => (app.clock.advance(DAY_MS), OTHER));
    await expect(app.owner.call('consent.approve', { code })).rejects.toMatchObject({
      code: 'request_expired',
    });
  });

  test('that cannot be fetched can be tried again, and once approved its last good copy is kept and kept fresh', async () => {
    const app = await start();
    const { code } = await beginAuthorization(app, CHATGPT);
    await expect(app.owner.call('consent.approve', { code })).rejects.toMatchObject({
      code: 'document_unavailable',
    });
    publish(CHATGPT);
    await app.owner.call('consent.approve', { code });

    const another = { id: CHATGPT.client_id, uri: 'https://chatgpt.com/connector/oauth/a' };
    await expect(app.owner.call('clients.acceptRedirect', another)).rejects.toThrow('not a known callback');

    web.documents.clear();
    await app.restart();
    expect((await signIn(app, { client: CHATGPT })).token).toBeTruthy();
    const moved = publish({ ...CHATGPT, redirect_uris: ['https://chatgpt.com/new'] });
    expect((await signIn(app, { client: moved })).token).toBeTruthy();
    expect(await app.owner.call('clients.list')).toMatchObject([{ redirect_uris: moved.redirect_uris }]);
    await expectRefusalPage(app, await send(app, authorization(app, CHATGPT).path), 400, 'redirect_mismatch');
  });
});

describe('a signed assertion', () => {
  async function publishKey(kid: string) {
    const { privateKey, publicKey } = await generateKeyPair('RS256');
    web.documents.set(CHATGPT.jwks_uri, { keys: [{ ...(await exportJWK(publicKey)), kid }] });
    return { privateKey, kid };
  }

  async function startSigning(register = async (_app, document) => publish(document)) {
    const app = await start();
    const key = await publishKey('one');
    const client = await register(app, { ...CHATGPT, token_endpoint_auth_methods_supported: undefined });
    async function assertion(claims = {}, { privateKey, kid } = key) {
      const { client_id: id } = client;
      const usual = {
        iss: id,
        sub: id,
        aud: `${app.server.localUrl}/token`,
        jti: randomUUID(),
        exp: app.clock.now() / 1000 + 300,
      };
      return {
        client_id: undefined,
        client_assertion_type: ASSERTION_TYPE,
        client_assertion: await new SignJWT({ ...usual, ...claims })
          .setProtectedHeader({ alg: 'RS256', kid })
          .sign(privateKey),
      };
    }
    const { path, exchange } = authorization(app, client);
    const code = (await approveUrl(app, path)).callback.searchParams.get('code');
    let { refresh_token } = (await exchange(code, await assertion())).json;
    async function refresh(proof) {
      const answer = await refreshWith(app, client, refresh_token, proof);
      refresh_token = answer.json.refresh_token ?? refresh_token;
      return answer;
    }
    return { app, client, assertion, refresh };
  }

  test('is verified in full, and is needed if the document names no other method', async () => {
    const { app, assertion, refresh } = await startSigning();
    const now = Date.now() / 1000;
    const wrong = [
      { iss: 'someone' },
      { sub: 'someone' },
      { jti: undefined },
      { exp: undefined },
      { exp: now - 31 },
      { exp: now + 7200 },
      { aud: 'https://example.com/token' },
      { aud: [app.server.localUrl, 'https://example.com'] },
    ];
    const proofs = [
      ...(await Promise.all(wrong.map((claims) => assertion(claims)))),
      await assertion({}, { ...(await generateKeyPair('RS256')), kid: 'one' }),
      { ...(await assertion()), client_assertion_type: 'other' },
      { ...(await assertion()), client_assertion: 'junk' },
    ];
    for (const proof of proofs)
      await expectRefusal(
        app,
        await refresh({ ...proof, client_id: CHATGPT.client_id }),
        401,
        'invalid_client',
        'assertion_invalid',
      );
    const described = async (proof) => (await refresh(proof)).json.error_description;
    expect(await described(await assertion({ iss: 'someone' }))).toContain('its iss failed');
    expect(await described(proofs[wrong.length])).toContain('its signature failed');
    for (const nameless of [proofs.at(-1), await assertion({ sub: ['a'] })])
      await expectRefusal(app, await refresh(nameless), 401, 'invalid_client', 'client_unknown');
    expect(web.fetched.filter((url) => url === CHATGPT.jwks_uri)).toHaveLength(1);
    expect((await refresh(await assertion({ exp: now + 3620 }))).status).toBe(200);
    await expectRefusal(app, await refresh({}), 401, 'invalid_client', 'auth_method_wrong');
    expect((await refresh(await assertion({ aud: app.server.localUrl }))).status).toBe(200);
  });

  test('makes us fetch no keys for a client that was never approved', async () => {
    const app = await start();
    const { json: client } = await send(app, '/register', { json: CHATGPT });
    const proof = { client_assertion_type: ASSERTION_TYPE, client_assertion: 'junk' };
    await expectRefusal(
      app,
      await refreshWith(app, client, 'guess', proof),
      401,
      'invalid_client',
      'assertion_invalid',
    );
    expect(web.fetched).toEqual([]);
  });

  test('with a key that we do not know cannot make us fetch without end', async () => {
    const { assertion, refresh } = await startSigning();
    const proof = await assertion({}, { ...(await generateKeyPair('RS256')), kid: 'unknown' });
    for (let count = 0; count < 20; count++) await refresh(proof);
    expect(web.fetched.filter((url) => url === CHATGPT.jwks_uri)).toHaveLength(5);
  });

  test('is not called invalid when its new keys cannot be saved', async () => {
    const { app, assertion, refresh } = await startSigning();
    const proof = await assertion({}, await publishKey('two'));
    const mend = breakDisk(app.home);
    await expectRefusal(app, await refresh(proof), 500, 'server_error', 'server_failed');
    mend();
    expect((await refresh(proof)).status).toBe(200);
  });

  test('works once, even across a restart', async () => {
    const { app, assertion, refresh } = await startSigning();
    const proof = await assertion();
    expect((await refresh(proof)).status).toBe(200);
    await app.restart();
    app.clock.advance(301_000);
    await refresh(await assertion());
    await expectRefusal(app, await refresh(proof), 401, 'invalid_client', 'assertion_reused');

    app.clock.advance(DAY_MS);
    await refresh(await assertion());
    expect(JSON.parse(await readFile(join(app.home, 'state.json'), 'utf8')).spentAssertions).toHaveLength(1);
  });

  test.for([
    ['at /register', async (app, json) => (await send(app, '/register', { json })).json],
    [
      'in its document',
      (_app, json) => publish({ ...json, jwks_uri: undefined, jwks: web.documents.get(json.jwks_uri) }),
    ],
  ] as const)('works for a client that gave its keys %s', async ([, register]) => {
    const { assertion, refresh } = await startSigning(register);
    expect((await refresh(await assertion())).status).toBe(200);
  });

  test('follows a new key, keeps the last good keys while they cannot be fetched, and drops a withdrawn one', async () => {
    const { app, client, assertion, refresh } = await startSigning();
    const second = await publishKey('two');
    expect((await refresh(await assertion({}, second))).status).toBe(200);
    web.documents.delete(CHATGPT.jwks_uri);
    await beginAuthorization(app, client);
    app.clock.advance(DAY_MS);
    for (let count = 0; count < 2; count++)
      expect((await refresh(await assertion({}, second))).status).toBe(200);
    await publishKey('three');
    expect((await refresh(await assertion({}, second))).status).toBe(401);
  });
});

test.for([
  ['mcp-oauth-client-metadata', CLAUDE_CALLBACK],
  ['claude-code-client-metadata', 'http://localhost:51234/callback'],
])(
  'Claude connects though claude.ai withholds its %s, and only to its own callback',
  async ([path, callback]) => {
    const app = await start();
    const client = { client_id: `https://claude.ai/oauth/${path}`, redirect_uris: [callback] };
    const elsewhere = authorization(app, client, { redirect_uri: 'https://example.com/callback' });
    await expectRefusalPage(app, await send(app, elsewhere.path), 400, 'redirect_mismatch');
    const { token } = await signIn(app, { client });
    expect((await callTool(app, token)).result.client_name).toMatch(/^Claude/);
    expect(web.fetched).toContain(client.client_id);
  },
);
