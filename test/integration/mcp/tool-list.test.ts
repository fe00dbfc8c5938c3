import { expect, test } from 'vitest';
import { TOOLS } from '../../../server/mcp/tools/index.ts';
import { startBrain } from '../../support/brain.ts';
import { postMcp } from '../../support/raw-mcp.ts';

async function listed(grant) {
  const { server, client } = await startBrain({}, { grant });
  return (await (await postMcp(server, client.token, 'tools/list')).json()).result.tools;
}

test('every tool has a title, hints and a schema that names no dialect', async () => {
  const tools = await listed({ profile: 'operator', accounts: ['gmail', 'calendar', 'github'] });
  expect(tools).toHaveLength(TOOLS.filter(({ localOnly }) => !localOnly).length);
  const hint = expect.any(Boolean);
  for (const tool of tools) {
    expect(tool).toMatchObject({
      title: expect.stringMatching(/./),
      inputSchema: { type: 'object' },
      annotations: { readOnlyHint: hint, destructiveHint: hint, openWorldHint: hint },
      securitySchemes: [{ type: 'oauth2' }],
    });
  }
  expect(JSON.stringify(tools)).not.toContain('$schema');
});

test('the list for read and write is under 24 KB', async () => {
  expect(Buffer.byteLength(JSON.stringify(await listed({ profile: 'memory-writer' })))).toBeLessThan(24_000);
});

test('a reader is offered only tools that read', async () => {
  const tools = await listed({ profile: 'memory-reader' });
  expect(tools.map(({ name }) => name)).toEqual(expect.arrayContaining(['search', 'fetch', 'whoami']));
  expect(tools.filter(({ annotations }) => !annotations.readOnlyHint)).toEqual([]);
});

test('a tool that is not ticked is neither listed nor callable', async () => {
  const { client } = await startBrain(
    { 'a.md': 'Hi\n' },
    { grant: { profile: 'memory-writer', tools: ['search'] } },
  );
  expect(await client.toolNames()).toEqual(['search', 'whoami']);
  expect(await client.refusal('fetch', { id: 'a' })).toMatchObject({ error: 'permission_denied' });
});

test('an inbox writer is not offered the tools that change what is there', async () => {
  const { client } = await startBrain({ 'inbox/a.md': 'Hi\n' }, { grant: { profile: 'inbox-writer' } });
  expect(await client.toolNames()).toContain('capture');
  expect(await client.toolNames()).not.toContain('delete_page');
  expect(await client.refusal('delete_page', { slug: 'inbox/a' })).toMatchObject({
    error: 'permission_denied',
  });
});

test('local tools do not exist over HTTP, whatever the scope', async () => {
  const { client } = await startBrain({}, { grant: { profile: 'operator' } });
  for (const name of ['sync_brain', 'file_list', 'file_upload', 'file_url', 'constructor']) {
    expect(await client.toolNames()).not.toContain(name);
    expect(await client.refusal(name)).toMatchObject({ error: 'unknown_operation' });
  }
});

test('no tool takes a parameter that chooses whose data it reads', () => {
  const parameters = TOOLS.flatMap(({ name, input }) =>
    Object.keys(input.shape).map((parameter) => `${name}.${parameter}`),
  );
  expect(parameters).toContain('search.query');
  expect(
    parameters.filter((name) =>
      /\..*(user|owner|email|account|client|connection|person|identity|mailbox|calendar)/.test(name),
    ),
  ).toEqual([]);
});

test("ChatGPT's deep-research pair declares its output", async () => {
  const tools = await listed({ profile: 'memory-reader' });
  const required = (name: string) => tools.find((tool) => tool.name === name).outputSchema.required;
  expect(required('search')).toEqual(['results']);
  expect(required('fetch')).toEqual(expect.arrayContaining(['id', 'title', 'text', 'url']));
});
