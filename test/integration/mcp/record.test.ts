import { expect, onTestFinished, test } from 'vitest';
import { startWithAccounts } from '../../support/accounts/connected.ts';
import { startBrain } from '../../support/brain.ts';
import { postMcp } from '../../support/raw-mcp.ts';

const PAGES = { 'Plans/Zanzibar.md': 'The quokka merger.\n', 'b.md': 'Another quokka.\n' };

test('a call reaches the live feed with who, what and how many, and nothing of its content', async () => {
  const { client, owner } = await startBrain(PAGES);
  const rows = [];
  await new Promise((onLive) =>
    onTestFinished(
      owner.listen({ onLive, onEvent: (event) => event.type === 'activity' && rows.push(...event.rows) }),
    ),
  );
  await client.call('search', { query: 'quokka' });
  await client.call('fetch', { id: 'Plans/Zanzibar' });
  await client.refusal('fetch', { id: 'Plans/Quokka' });
  const who = {
    clientName: 'Test client',
    connectionId: client.connectionId,
    durationMs: expect.any(Number),
  };
  await expect
    .poll(() => rows.filter(({ event }) => event === 'tool_called'))
    .toMatchObject([
      { ...who, tool: 'search', outcome: 'ok', count: 2 },
      { ...who, tool: 'fetch', outcome: 'ok', count: 1 },
      { ...who, tool: 'fetch', outcome: 'refused', error: 'page_not_found' },
    ]);
  expect(JSON.stringify(rows)).not.toMatch(/quokka|zanzibar/i);
});

test('the owner can see which pages a call read, after a restart too', async () => {
  const app = await startBrain(PAGES);
  await app.client.call('fetch', { id: 'Plans/Zanzibar' });
  await app.restart();
  const [row] = await app.owner.call('activity.list', { tool: 'fetch' });
  expect(await app.owner.call('activity.pages', { id: row.id })).toEqual([
    { source: 'default', slug: 'Plans/Zanzibar' },
  ]);
});

test('a tool name that is no name is not recorded', async () => {
  const { client, owner } = await startBrain();
  await client.refusal('my password is\n{"event":"forged"}');
  expect(await owner.call('activity.list', { limit: 1 })).toMatchObject([
    { tool: '<invalid>', error: 'unknown_operation' },
  ]);
});

test.for(['2025-11-25', '2026-07-28'])(
  'a call that the client abandons is recorded as cancelled (%s)',
  async (revision) => {
    const { server, client, owner, github } = await startWithAccounts();
    github.service.instead = 'hang';
    const giveUp = new AbortController();
    const call = postMcp(
      server,
      client.token,
      'tools/call',
      { name: 'github_search', arguments: { query: 'x' } },
      { revision, signal: giveUp.signal },
    );
    await expect.poll(() => github.service.requests.at(-1).url.pathname).toBe('/search/issues');
    giveUp.abort();
    await expect(call).rejects.toThrow('aborted');
    await expect
      .poll(() => owner.call('activity.list', { tool: 'github_search' }))
      .toMatchObject([{ outcome: 'cancelled' }]);
  },
);

test('an unexpected failure is recorded by type and place, and the client learns nothing of the host', async () => {
  const { client, owner, github } = await startWithAccounts();
  github.service.instead = { body: { surprise: true } };
  expect(await client.refusal('github_search', { query: 'x' })).toMatchObject({
    error: 'internal_error',
    message: 'Brainstem failed while running this tool.',
  });
  const [row] = await owner.call('activity.list', { limit: 1 });
  expect([row.outcome, row.facts]).toEqual([
    'failed',
    { type: 'TypeError', place: expect.stringMatching(/^github\.ts:\d+$/) },
  ]);
});

test('the log can be filtered, paged and charted', async () => {
  const app = await startBrain(PAGES);
  const other = await app.connect();
  await app.client.call('whoami');
  await app.client.refusal('fetch', { id: 'none' });
  await other.call('whoami');
  const list = async (filter) =>
    (await app.owner.call('activity.list', filter)).filter(({ tool }) => tool).map(({ tool }) => tool);
  expect(await list({ connectionId: app.client.connectionId })).toEqual(['fetch', 'whoami']);
  expect(await list({ problemsOnly: true })).toEqual(['fetch']);
  const [latest] = await app.owner.call('activity.list', { limit: 1 });
  expect(await list({ before: latest.id })).toEqual(['fetch', 'whoami']);
  const chart = await app.owner.call('activity.chart', { spanMs: 86_400_000, buckets: 2 });
  expect(chart).toMatchObject([
    { calls: 0, problems: 0 },
    { calls: 3, problems: 1 },
  ]);
});

test.for(['2025-11-25', '2026-07-28'])('a call of the wrong shape is recorded (%s)', async (revision) => {
  const { server, client, owner } = await startBrain();
  await postMcp(server, client.token, 'tools/call', { name: 'search', arguments: 'quokka' }, { revision });
  expect(await owner.call('activity.list', { problemsOnly: true })).toMatchObject([
    { error: 'bad_mcp_request', clientName: 'Test client' },
  ]);
});

test.each([
  ['get_backlinks', { slug: 'Ann' }, ['Ann', 'visit']],
  ['list_pages', { sort: 'slug', limit: 2 }, ['Ann', 'other']],
  ['query', { where: 'type == "person"' }, ['Ann']],
  ['entity', { name: 'Ann' }, ['Ann', 'visit']],
  ['delta', {}, ['Ann', 'other', 'visit']],
  ['fetch', { id: 'Elsewhere/other' }, ['other']],
])('%s records each page that its answer names, and no other', async (tool, input, slugs) => {
  const { client, owner } = await startBrain({
    'Ann.md': '---\ntype: person\n---\nA friend',
    'visit.md': '---\nattendees: [Ann]\n---\nWe met [[Ann]] at noon.',
    'other.md': 'Nothing',
  });
  await client.attempt(tool, input);
  const [{ id }] = await owner.call('activity.list', { limit: 1 });
  const pages = await owner.call('activity.pages', { id });
  expect(pages.map(({ slug }) => slug).sort()).toEqual(slugs);
});
