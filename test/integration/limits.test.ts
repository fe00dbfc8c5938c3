// Each limit, just under and far over, against the built server with its heap capped.
import { once } from 'node:events';
import { request } from 'node:http';
import { expect, test } from 'vitest';
import { KB, MB } from '../../server/contract/limits.ts';
import { findInstance } from '../../server/platform/instance.ts';
import { runCli, serveCli } from '../support/cli.ts';
import { type Files, makeDisk, scratchFolder } from '../support/disk.ts';
import { connectMcp, machineToken } from '../support/mcp-client.ts';

const prose = (bytes: number, last = '') =>
  'Some plain words, on a line.\n'.repeat(bytes / 29 + 1).slice(0, bytes - last.length) + last;

async function startCapped(files: Files = {}) {
  const [home, disk] = [scratchFolder(), await makeDisk(files)];
  const { localUrl, mcpUrl } = await serveCli(home, ['--source', disk.folder], {
    env: { NODE_OPTIONS: '--max-old-space-size=256' },
  });
  const status = (await runCli(home, ['status', '--wait-indexed', '--json'])).json;
  const { owner } = await findInstance(home);
  const registered = await owner.call('clients.register', {
    name: 'Bot',
    authMethod: 'client_secret_post',
    grantTypes: ['client_credentials'],
    grant: { profile: 'memory-writer' },
  });
  const token = await machineToken(localUrl, registered);
  return { disk, status, localUrl, mcpUrl, token, registered, client: await connectMcp(mcpUrl, token) };
}

/** Declares a body and sends none of it, so an answer proves that the server did not wait to read it. */
async function statusForDeclared(url: string, bytes: number, headers = {}) {
  const sending = request(url, { method: 'POST', headers: { ...headers, 'content-length': bytes } });
  sending.flushHeaders();
  const [{ statusCode }] = await once(sending, 'response');
  sending.destroy();
  return statusCode;
}

test('request bodies: 64 KB for OAuth and 8 MB for MCP', async () => {
  const { localUrl, mcpUrl, token, registered } = await startCapped();
  const form = `grant_type=client_credentials&client_id=${registered.client_id}&client_secret=${registered.client_secret}&pad=`;
  const asForm = { 'content-type': 'application/x-www-form-urlencoded' };
  expect(
    (await fetch(`${localUrl}/token`, { method: 'POST', headers: asForm, body: form.padEnd(64 * KB, 'x') }))
      .status,
  ).toBe(200);

  const asJson = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  const list = '{"jsonrpc":"2.0","id":1,"method":"tools/list"}';
  expect((await fetch(mcpUrl, { method: 'POST', headers: asJson, body: list.padEnd(8 * MB) })).status).toBe(
    200,
  );

  for (const over of [1, 10_000 * MB]) {
    expect(await statusForDeclared(`${localUrl}/token`, 64 * KB + over, asForm)).toBe(413);
    expect(await statusForDeclared(mcpUrl, 8 * MB + over, asJson)).toBe(413);
  }
});

test('a page is indexed up to 10 MB, and comes in parts of 60,000 characters', async () => {
  const { status, client } = await startCapped({
    'under.md': prose(10 * MB, ' zebra'),
    'over.md': prose(10 * MB + 1, ' zebra'),
    'far.md': prose(100 * MB, ' zebra'),
    'whole.md': prose(34_000),
  });
  const tooLarge = expect.stringContaining('10 MB');
  expect(status.problems.toSorted((a, b) => a.path.localeCompare(b.path))).toMatchObject([
    { path: 'far.md', reason: tooLarge },
    { path: 'over.md', reason: tooLarge },
  ]);
  expect((await client.call('search', { query: 'zebra' })).results).toMatchObject([
    { slug: 'under', snippet: expect.stringContaining('zebra') },
  ]);

  expect((await client.call('fetch', { id: 'whole' })).text).toBe(prose(34_000));
  const { text, metadata } = await client.call('fetch', { id: 'under' });
  expect(text.length).toBeLessThanOrEqual(40_000);
  expect(metadata).toMatchObject({ truncated: true, next_id: expect.any(String) });
});

test('a page is written up to 5 MB', async () => {
  const { client, disk } = await startCapped();
  const tooLarge = { message: expect.stringContaining('5 MB') };
  await client.call('put_page', { slug: 'under', content: prose(5 * MB, '\n') });
  expect(await client.refusal('edit_page', { slug: 'under', append: { text: 'x' } })).toMatchObject(tooLarge);
  expect(await client.refusal('put_page', { slug: 'over', content: prose(7 * MB) })).toMatchObject(tooLarge);
  expect([(await disk.read('under.md')).length, disk.has('over.md')]).toEqual([5 * MB, false]);
});

test('a query has up to 2,000 characters', async () => {
  const { client } = await startCapped({ 'a.md': 'zebra' });
  expect((await client.call('search', { query: prose(2000, ' zebra') })).results).toMatchObject([
    { slug: 'a' },
  ]);
  for (const tool of ['search', 'query', 'recall']) {
    for (const length of [2001, 7 * MB])
      expect((await client.refusal(tool, { query: 'x'.repeat(length) })).message).toContain('2,000');
  }
});
