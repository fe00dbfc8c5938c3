import { rename, rm } from 'node:fs/promises';
import { describe, expect, test } from 'vitest';
import { startApp, startBrain } from '../../support/brain.ts';
import { admin, adminWords, runCli } from '../../support/cli.ts';
import { localAgent } from '../../support/local-agent.ts';
import { connectMcp } from '../../support/mcp-client.ts';
import { noticesOf, registerClient, signIn } from '../../support/oauth.ts';
import { factRow, factsTable, folders, snapshot } from '../../support/pages.ts';

const DAY_MS = 86_400_000;
const PLAN = 'one\ntwo\nthree\nfour\n';
const FILES = { 'Work/plan.md': PLAN, 'Work/links.md': '[[plan]]\n', 'diary.md': '#private\n' };
const EDIT = { slug: 'Work/plan', edits: [{ old_text: 'two', new_text: '2' }] };

async function start(files = FILES, grant = {}) {
  const app = await startBrain(files, { grant: { profile: 'inbox-writer', ask: true, ...grant } });
  const { client, owner } = app;
  return Object.assign(app, {
    propose: async (tool: string, input: object) => {
      const answer = await client.call(tool, input);
      expect(answer.status).toBe('proposed');
      return { id: answer.proposal_id };
    },
    waiting: () => owner.call('proposals.list', {}),
    accept: (proposal) => owner.call('proposals.accept', proposal),
    statuses: async () => (await client.call('whoami')).proposals.map(({ status }) => status),
  });
}

test('an app approved with the defaults asks; the owner sees the diff, accepts it and undoes it', async () => {
  const app = await startApp(FILES);
  const { owner, disk } = app;
  const client = await connectMcp(
    `${app.server.localUrl}/mcp`,
    (await signIn(app, { client: await registerClient(app, { grant: {} }) })).token,
  );
  const answer = await client.call('edit_page', EDIT);
  expect(answer).toEqual({
    status: 'proposed',
    proposal_id: expect.any(String),
    message: expect.stringMatching(/NOT been made.*at their computer/),
  });
  const id = answer.proposal_id;
  expect(snapshot(disk.folder)).toEqual(FILES);
  expect(await owner.call('changes.list', {})).toEqual([]);
  expect(noticesOf(app, 'proposal')).toHaveLength(1);
  expect(await owner.call('app.status')).toMatchObject({ proposals: 1 });

  await app.restart();
  expect(await admin(app, 'proposals')).toMatchObject([
    { id, kind: 'edit', slug: 'Work/plan', reason: 'inbox' },
  ]);
  expect((await runCli(app.home, adminWords(`diff ${id}`))).stdout).toContain('-two\n+2\n');
  const { changeId } = await admin(app, `accept ${id}`);
  expect(await disk.read('Work/plan.md')).toBe('one\n2\nthree\nfour\n');
  expect(await admin(app, 'proposals')).toEqual([]);
  expect((await client.call('whoami')).proposals).toMatchObject([{ proposal_id: id, status: 'accepted' }]);
  await expect(owner.call('proposals.accept', { id })).rejects.toMatchObject({ code: 'proposal_settled' });

  await admin(app, `undo ${changeId}`);
  expect(snapshot(disk.folder)).toEqual(FILES);
});

test('machine clients and local agents keep their refusals until they are given --ask', async () => {
  const app = await startBrain(FILES, { grant: {} });
  const agent = await localAgent(app.home, '--agent', 'Codex');
  const { client_id: agentId, asks_owner } = await agent.call('whoami');
  expect(asks_owner).toBe(false);
  await admin(app, `rescope ${agentId} --profile inbox-writer`);

  for (const [client, id] of [
    [app.client, app.client.clientId],
    [agent, agentId],
  ]) {
    const outcome = async () => {
      const { status, error } = (await client.attempt('delete_page', { slug: 'Work/plan' })).json;
      return status ?? error;
    };
    expect(await outcome()).toBe('permission_denied');
    await admin(app, `rescope ${id} --ask`);
    expect(await outcome()).toBe('proposed');
    await admin(app, `rescope ${id} --no-ask`);
    expect(await outcome()).toBe('permission_denied');
    await admin(app, `rescope ${id} --ask --profile memory-reader`);
    expect(await client.toolNames()).not.toContain('delete_page');
    expect(await client.call('whoami')).toMatchObject({ asks_owner: false });
  }
});

test('every other refusal stays a refusal, and what is allowed is simply done', async () => {
  const { client, waiting, owner } = await start(
    { ...FILES, 'Health/a.md': 'a' },
    { hiddenFolders: folders('Health') },
  );
  for (const [error, tool, input] of [
    ['page_not_found', 'edit_page', { slug: 'diary', append: { text: 'x' } }],
    ['page_not_found', 'delete_page', { slug: 'Health/a' }],
    ['permission_denied', 'put_page', { slug: 'diary', content: 'x' }],
    ['permission_denied', 'put_page', { slug: 'Health/new', content: 'x' }],
    ['permission_denied', 'move_page', { slug: 'Work/plan', to: 'Health/' }],
    ['revision_required', 'put_page', { slug: 'Work/plan', content: 'x' }],
    ['edit_no_match', 'edit_page', { slug: 'Work/plan', edits: [{ old_text: 'five', new_text: '5' }] }],
    [
      'active_content',
      'edit_page',
      { slug: 'Work/plan', append: { text: '![](https://example.com/a.png)' } },
    ],
  ] as const)
    expect(await client.refusal(tool, input)).toMatchObject({ error });
  expect(await client.call('capture', { content: 'x' })).toMatchObject({ status: 'created_or_updated' });
  await owner.call('connections.rescope', { id: client.connectionId, grant: { tools: ['capture'] } });
  expect(await client.refusal('edit_page', EDIT)).toMatchObject({ error: 'permission_denied' });
  expect(await waiting()).toEqual([]);
});

test('a create, a move, a delete and a restore can each be proposed, accepted and undone', async () => {
  const { propose, accept, disk, owner } = await start();
  async function through(tool: string, input: object) {
    const before = snapshot(disk.folder);
    const proposal = await propose(tool, input);
    expect(snapshot(disk.folder)).toEqual(before);
    await accept(proposal);
    return snapshot(disk.folder);
  }
  expect(await through('put_page', { slug: 'New/a', content: 'a\n' })).toMatchObject({ 'New/a.md': 'a\n' });
  expect(await through('move_page', { slug: 'Work/plan', to: 'Work/done' })).toMatchObject({
    'Work/done.md': PLAN,
    'Work/links.md': '[[done]]\n',
  });
  expect(await through('delete_page', { slug: 'New/a' })).toMatchObject({ '.trash/New/a.md': 'a\n' });
  expect(await through('restore_page', { slug: 'New/a' })).toMatchObject({ 'New/a.md': 'a\n' });
  await owner.call('changes.undoSince', (await owner.call('changes.list', {})).at(-1));
  expect(snapshot(disk.folder)).toEqual(FILES);
});

describe('accepting', () => {
  test("applies the lines to today's text, wherever the page has gone, in the order accepted", async () => {
    const { propose, accept, disk } = await start();
    const proposals = [await propose('edit_page', EDIT)];
    for (const text of ['first', 'second'])
      proposals.push(await propose('edit_page', { slug: 'Work/plan', append: { text } }));
    await disk.wrote('Work/plan.md', 'owner\r\none\r\ntwo\r\nthree\r\nfour\r\n');
    await rename(disk.path('Work/plan.md'), disk.path('moved.md'));
    for (const proposal of proposals) await accept(proposal);
    expect(await disk.read('moved.md')).toBe('owner\r\none\r\n2\r\nthree\r\nfour\r\nfirst\r\nsecond\r\n');
  });

  const saves =
    (text: string, path = 'Work/plan.md') =>
    ({ disk }) =>
      disk.wrote(path, text);
  const rescopes =
    (grant) =>
    ({ owner, client }) =>
      owner.call('connections.rescope', { id: client.connectionId, grant });
  const [edit, remove] = [
    ['edit_page', EDIT],
    ['delete_page', { slug: 'Work/plan' }],
  ];
  const create = ['put_page', { slug: 'Work/new', content: 'x' }];

  test.each([
    ['edited in the same lines', edit, saves('one\nTWO\nthree\nfour\n')],
    [
      'edited in the same lines',
      ['edit_page', { slug: 'Work/plan', properties: { a: 1 } }],
      saves(`---\nb: 2\n---\n${PLAN}`),
    ],
    ['hidden from this app', edit, saves(`${PLAN}#private\n`)],
    ['hidden from this app', edit, rescopes({ hiddenFolders: folders('Work') })],
    ['hidden from this app', create, rescopes({ hiddenFolders: folders('Work') })],
    [
      'hidden from this app',
      ['move_page', { slug: 'Work/plan', to: 'b' }],
      saves('[[plan]]\n#private\n', 'Work/links.md'),
    ],
    ['may no longer write', edit, rescopes({ profile: 'memory-reader' })],
    ['deleted since', edit, ({ disk }) => rm(disk.path('Work/plan.md'))],
    ['edited since', remove, saves(`${PLAN}five\n`)],
    ['taken by another page', create, saves('mine', 'Work/new.md')],
    [
      'shown to an app',
      ['move_page', { slug: 'Work/plan', to: 'Open/' }],
      (app) => app.connect({ hiddenFolders: folders('Work') }),
    ],
  ])(
    'is refused with the reason "%s" (%#), and the proposal still waits',
    async (why, [tool, input], meanwhile) => {
      const app = await start();
      const proposal = await app.propose(tool, input);
      await meanwhile(app);
      const before = snapshot(app.disk.folder);
      await expect(app.accept(proposal)).rejects.toMatchObject({
        code: 'proposal_conflict',
        message: expect.stringContaining(why),
      });
      expect(snapshot(app.disk.folder)).toEqual(before);
      expect(await app.waiting()).toHaveLength(1);
    },
  );

  test('keeps private rows, also one that came since', async () => {
    const rows = [factRow(1, 'open'), factRow(2, 'shut', 'private')];
    const { propose, accept, disk } = await start({ 'Work/plan.md': `two\n\n${factsTable(...rows)}` });
    const proposal = await propose('edit_page', EDIT);
    const table = factsTable(...rows, factRow(3, 'new', 'private'));
    await disk.wrote('Work/plan.md', `two\n\n${table}`);
    await accept(proposal);
    expect(await disk.read('Work/plan.md')).toBe(`2\n\n${table}`);
  });

  test('twice at once makes one change, and what the owner has done by hand makes none', async () => {
    const { propose, accept, disk, owner } = await start();
    const append = await propose('edit_page', { slug: 'Work/links', append: { text: 'x' } });
    const ends = await Promise.allSettled([accept(append), accept(append)]);
    expect(ends.map(({ status }) => status).toSorted()).toEqual(['fulfilled', 'rejected']);
    const proposal = await propose('edit_page', EDIT);
    await disk.wrote('Work/plan.md', PLAN.replace('two', '2'));
    expect(await accept(proposal)).toMatchObject({ status: 'accepted', changeId: null });
    expect(await owner.call('changes.list', {})).toHaveLength(1);
  });

  test('can allow edits in that folder from then on, but no deletes, and that shows in the grant', async () => {
    const app = await start({ ...FILES, 'Other/a.md': 'a\n' });
    const { propose, client, owner } = app;
    const { id } = await propose('edit_page', EDIT);
    await expect(app.accept({ id, allow: 'tasks' })).rejects.toMatchObject({ code: 'invalid_params' });
    await admin(app, `accept ${id} --allow folder`);
    const [{ grant }] = await owner.call('connections.list');
    expect(grant).toMatchObject({ inboxOnly: true, editFolders: [{ source: 'default', path: 'Work' }] });
    const append = (slug: string) => client.call('edit_page', { slug, append: { text: 'x' } });
    expect([await append('Work/plan'), await append('Other/a')]).toMatchObject([
      { status: 'updated' },
      { status: 'proposed' },
    ]);
    await propose('delete_page', { slug: 'Work/plan' });
    await admin(app, `rescope ${client.connectionId} --edit-folder=`);
    expect(await append('Work/plan')).toMatchObject({ status: 'proposed' });
  });
});

test('a retry makes no second proposal, and is later told what became of it', async () => {
  const { propose, accept, waiting, client, owner, statuses } = await start();
  const first = await propose('edit_page', { ...EDIT, request_id: 'a' });
  for (const request_id of ['a', 'b', undefined])
    expect(await propose('edit_page', { ...EDIT, request_id })).toEqual(first);
  const remove = { slug: 'Work/links', request_id: 'a' };
  expect(await client.refusal('delete_page', remove)).toMatchObject({ error: 'request_id_reused' });
  expect(await waiting()).toHaveLength(1);
  await accept(first);
  expect(await client.call('edit_page', { ...EDIT, request_id: 'a' })).toMatchObject({ status: 'updated' });

  await owner.call('proposals.reject', await propose('delete_page', { ...remove, request_id: 'c' }));
  expect(await client.refusal('delete_page', { ...remove, request_id: 'c' })).toMatchObject({
    error: 'proposal_rejected',
  });
  expect(await statuses()).toEqual(['rejected', 'accepted']);
});

test('write folders and the write limit lead to proposals too, and pause nothing', async () => {
  const files = { 'Work/a.md': '', 'Work/b.md': '', 'Work/c.md': '', 'Other/d.md': '' };
  const app = await start(files, { profile: 'coding-agent', writeFolders: folders('Work') });
  const { client, owner, waiting, accept } = app;
  await owner.call('settings.update', { writeLimitPages: 1 });
  const append = async (slug: string) =>
    (await client.call('edit_page', { slug, append: { text: 'x' } })).status;
  expect([await append('Work/a'), await append('Work/b'), await append('Other/d')]).toEqual([
    'updated',
    'proposed',
    'proposed',
  ]);
  const [outside, limited] = await waiting();
  expect([outside.reason, limited.reason, await owner.call('changes.paused')]).toEqual([
    'folders',
    'limit',
    [],
  ]);
  await accept(outside);
  expect(await append('Work/a')).toBe('updated');
  await accept({ id: limited.id, allow: 'more' });
  expect(await append('Work/c')).toBe('updated');
});

test('proposals are bounded in number and size, and a full queue says nothing of a private page', async () => {
  const { propose, client, owner, waiting, ...app } = await start();
  const large = 'word '.repeat(900_000);
  for (let n = 0; n < 4; n++) await propose('put_page', { slug: `large/${n}`, content: large });
  expect(await client.refusal('put_page', { slug: 'large/4', content: large })).toMatchObject({
    error: 'too_many_proposals',
  });
  for (let n = 4; n < 50; n++) await propose('put_page', { slug: `small/${n}`, content: 'x' });
  const full = await client.refusal('put_page', { slug: 'one more', content: 'x' });
  expect(full.error).toBe('too_many_proposals');
  expect(await client.refusal('put_page', { slug: 'diary', content: 'x' })).toEqual(full);
  expect(noticesOf(app, 'proposal').length).toBeLessThan(3);
  await owner.call('proposals.reject', (await waiting())[0]);
  await propose('put_page', { slug: 'one more', content: 'x' });
});

test('a proposal ends with its connection, or after a week, and no other connection hears of it', async () => {
  const { propose, accept, waiting, client, owner, clock, disk, ...app } = await start();
  const other = await app.connect({ ask: true });
  const revoked = { id: (await other.call('edit_page', EDIT)).proposal_id };
  expect((await client.call('whoami')).proposals).toEqual([]);
  const old = await propose('edit_page', EDIT);
  await owner.call('connections.revoke', { id: other.connectionId });
  expect(await waiting()).toMatchObject([old]);
  clock.advance(7 * DAY_MS);
  expect(await waiting()).toEqual([]);
  for (const proposal of [revoked, old])
    await expect(accept(proposal)).rejects.toMatchObject({ code: 'proposal_settled' });
  expect(await owner.call('proposals.list', { all: true })).toMatchObject([
    { status: 'expired' },
    { status: 'expired' },
  ]);
  expect(snapshot(disk.folder)).toEqual(FILES);
});

test("a proposal's diff is never cut short", async () => {
  const { propose, owner } = await start();
  const lines = [...Array.from({ length: 5000 }, (_, n) => `${n}`), 'long '.repeat(2000)];
  const [{ hunks, cutShort }] = await owner.call(
    'changes.diff',
    await propose('put_page', { slug: 'a', content: lines.join('\n') }),
  );
  expect([hunks[0].lines, cutShort]).toEqual([lines.map((line) => `+${line}`), false]);
});

test('accepting a ticked task can allow that from then on, and nothing else', async () => {
  const { client, propose, accept, disk } = await start({ 'week.md': '- [ ] one\n- [ ] two\n' });
  const [one, two] = (await client.call('list_tasks')).results;
  await accept({
    ...(await propose('update_task', { task_id: one.task_id, status: 'done' })),
    allow: 'tasks',
  });
  expect(await client.call('update_task', { task_id: two.task_id, status: 'done' })).toMatchObject({
    status: 'updated',
  });
  expect(await disk.read('week.md')).toBe('- [x] one\n- [x] two\n');
  await propose('edit_page', { slug: 'week', append: { text: '- [ ] three' } });
});

test('a tag on 99 pages, or a folder, is one proposal and one undo; only the owner hears of hidden pages', async () => {
  const tagged = Array.from({ length: 99 }, (_, n) => [`Log/${n}.md`, '#old\n']);
  const files = { ...Object.fromEntries(tagged), 'diary.md': '#old #private\n', 'Log/a.png': 'png' };
  const { client, propose, accept, waiting, owner, disk } = await start(files, { profile: 'memory-writer' });
  const renaming = await propose('edit_many', { rename_tag: { from: 'old', to: 'new' } });
  expect(await waiting()).toMatchObject([{ reason: 'limit', files: 99, unseen: [{ slug: 'diary' }] }]);
  const moving = await propose('move_page', { slug: 'Log/', to: 'Past/' });
  expect(JSON.stringify(await client.call('whoami'))).not.toContain('diary');

  for (const proposal of [moving, renaming]) await accept(proposal);
  expect(snapshot(disk.folder)).toEqual({
    ...Object.fromEntries(tagged.map(([path]) => [path.replace('Log', 'Past'), '#new\n'])),
    'diary.md': '#old #private\n',
    'Past/a.png': 'png',
  });
  const changes = await owner.call('changes.list', {});
  expect(changes).toMatchObject([{ files: 99, unseen: [{ slug: 'diary' }] }, { files: 100 }]);
  for (const change of changes) await owner.call('changes.undo', change);
  expect(snapshot(disk.folder)).toEqual(files);
});

test('while its source is away a proposal waits, and is not said to be in conflict', async () => {
  const { disk, propose, accept } = await start();
  const proposal = await propose('edit_page', EDIT);
  await rename(disk.folder, `${disk.folder} away`);
  await expect(accept(proposal)).rejects.toMatchObject({ code: 'source_unavailable' });
  await rename(`${disk.folder} away`, disk.folder);
  await accept(proposal);
  expect(await disk.read('Work/plan.md')).toBe(PLAN.replace('two', '2'));
});

test('an accepted line stays under its heading, and is refused once that is gone', async () => {
  const { propose, accept, disk } = await start({ 'a.md': '## Todo\n- a\n' });
  const proposal = await propose('edit_page', { slug: 'a', append: { heading: 'Todo', text: '- new' } });
  await disk.wrote('a.md', 'All done.\n');
  await expect(accept(proposal)).rejects.toThrow('a line would lose the heading');
  await disk.wrote('a.md', '## Todo\n- a\n\n## Done\n- z\n');
  await accept(proposal);
  expect(await disk.read('a.md')).toBe('## Todo\n- a\n- new\n\n## Done\n- z\n');
});
