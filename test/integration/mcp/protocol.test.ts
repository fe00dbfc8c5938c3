import { describe, expect, test } from 'vitest';
import { startApp, startBrain } from '../../support/brain.ts';
import { signIn } from '../../support/oauth.ts';
import { postMcp, REVISIONS } from '../../support/raw-mcp.ts';

describe.each(REVISIONS)('revision %s', (revision) => {
  test('a call is answered as JSON, with no session, structured and as text', async () => {
    const { server, client } = await startBrain();
    const response = await postMcp(server, client.token, 'tools/call', { name: 'whoami' }, { revision });
    expect(response.headers.get('content-type')).toMatch(/^application\/json/);
    expect(response.headers.has('mcp-session-id')).toBe(false);
    const { result } = await response.json();
    expect(result.structuredContent).toMatchObject({
      client_name: 'Test client',
      scopes: ['read', 'write'],
      sources: ['default'],
    });
    expect(JSON.parse(result.content[0].text)).toEqual(result.structuredContent);
  });

  test('too little scope is a 403 that names the scopes to ask for', async () => {
    const { server, client, disk } = await startBrain({}, { grant: { profile: 'memory-reader' } });
    const response = await postMcp(
      server,
      client.token,
      'tools/call',
      { name: 'put_page', arguments: { slug: 'a', content: 'x' } },
      { revision },
    );
    expect(response.status).toBe(403);
    expect(response.headers.get('www-authenticate')).toBe(
      `Bearer error="insufficient_scope", error_description="This tool needs the write scope.", scope="read write", resource_metadata="${server.localUrl}/.well-known/oauth-protected-resource/mcp"`,
    );
    expect(disk.has('a.md')).toBe(false);
  });

  test("the owner's guide reaches the client with the instructions", async () => {
    const { server, client, owner } = await startBrain();
    await owner.call('settings.update', { guide: 'File recipes under Kitchen.' });
    const opening = {
      protocolVersion: revision,
      capabilities: {},
      clientInfo: { name: 'test', version: '1' },
    };
    const response = await (revision === '2026-07-28'
      ? postMcp(server, client.token, 'server/discover', {}, { revision })
      : postMcp(server, client.token, 'initialize', opening, { revision }));
    expect((await response.json()).result.instructions).toContain('File recipes under Kitchen.');
  });
});

test('a body that is not JSON is a parse error, and the owner sees it', async () => {
  const { server, client, owner } = await startBrain();
  const headers = { authorization: `Bearer ${client.token}`, 'content-type': 'application/json' };
  const response = await fetch(`${server.localUrl}/mcp`, { method: 'POST', headers, body: '{"jsonrpc":' });
  expect([response.status, (await response.json()).error.code]).toEqual([400, -32700]);
  expect(await owner.call('activity.list', { limit: 1 })).toMatchObject([
    { error: 'bad_mcp_request', clientName: 'Test client' },
  ]);
});

test('no request can hold a stream open', async () => {
  const { server, client } = await startBrain();
  const response = await postMcp(
    server,
    client.token,
    'subscriptions/listen',
    { notifications: { toolsListChanged: true } },
    { revision: '2026-07-28' },
  );
  expect([response.status, (await response.json()).error.code]).toEqual([404, -32601]);
});

test('a lone surrogate does not empty an answer', async () => {
  const app = await startBrain();
  const client = await app.connect({ profile: 'memory-reader' }, 'Cut \ud83d');
  const { result, json } = await client.attempt('whoami');
  expect([json.client_name, result.structuredContent.client_name]).toEqual(['Cut \ufffd', 'Cut \ufffd']);
});

test('bad arguments are a failure that names the field', async () => {
  const { client } = await startBrain();
  expect(await client.refusal('search', { query: {} })).toEqual({
    error: 'invalid_params',
    message: expect.stringMatching(/^query /),
    suggestion: expect.any(String),
  });
});

test('ChatGPT gets the challenge for too little scope inside a failed result', async () => {
  const app = await startApp();
  const { token } = await signIn(app, { grant: { profile: 'memory-reader' } });
  const response = await postMcp(
    app.server,
    token,
    'tools/call',
    { name: 'capture', arguments: { content: 'x' } },
    { revision: '2026-07-28' },
  );
  expect(response.status).toBe(200);
  expect((await response.json()).result).toMatchObject({
    isError: true,
    structuredContent: { error: 'insufficient_scope' },
    _meta: {
      'mcp/www_authenticate': [
        expect.stringMatching(/^Bearer error="insufficient_scope", error_description=/),
      ],
    },
  });
});

test('null for an optional parameter is the same as leaving it out', async () => {
  const { client } = await startBrain({ 'a.md': 'Hi\n' });
  expect(await client.call('get_page', { slug: 'a', source_id: null })).toMatchObject({ content: 'Hi\n' });
});

test('whoami names no hidden folder', async () => {
  const grant = { profile: 'memory-reader', hiddenFolders: [{ source: null, path: 'Medical' }] };
  const { client } = await startBrain({ 'Medical/a.md': 'A' }, { grant });
  expect(JSON.stringify(await client.call('whoami'))).not.toMatch(/medical/i);
});
