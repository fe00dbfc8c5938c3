import { rename, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { KEPT_SEEN_ROWS } from '../../../server/audit/seen-log.ts';
import { DEPTHS } from '../../../server/contract/depths.ts';
import { DAY_MS, HOUR_MS } from '../../../server/contract/limits.ts';
import { openDatabase } from '../../../server/platform/sqlite.ts';
import { startApp, startBrain } from '../../support/brain.ts';
import { admin } from '../../support/cli.ts';
import { localAgent } from '../../support/local-agent.ts';
import { factRow, factsTable } from '../../support/pages.ts';
import { pdfSaying } from '../../support/pdf.ts';
import { callsTo, NOTES_TOOLS, OPEN } from '../../support/tool-calls.ts';

/** Stands in each line of one page, and nowhere else. */
const markOf = (at: number) => `mark${'abcde'[at]}`;

function markedPage(at: number) {
  const [mark, next] = [markOf(at), OPEN[(at + 1) % OPEN.length]];
  return [
    `---\ntype: person\nrating: ${at}\nmotto: ${mark}\n---`,
    `${mark} has an apple in the garden by the river. #topic`,
    `## Notes\n\n${mark} links to [[${next}]] and [[nowhere]] ${mark}\n\n![[${next}#Notes]]`,
    `- [ ] ${mark} carries a stone 📅 2027-01-03`,
    `## Facts\n\n${factsTable(factRow(1, `${mark} likes the apple garden`))}`,
    `## Timeline\n\n- **2027-01-01** | ${mark} met Ann\n`,
  ].join('\n\n');
}

const VAULT = {
  ...Object.fromEntries(OPEN.map((slug, at) => [`${slug}.md`, markedPage(at)])),
  'Old/twin.md': 'One twin\n',
  'New/twin.md': 'Another twin\n',
  'People.base': 'filters: type == "person"\nviews:\n  - type: table\n    name: All\n    order: [motto]\n',
  'open.pdf': pdfSaying('river stone'),
  'open.png': 'an open image',
};

async function startWatching(files = VAULT) {
  const app = await startApp(files);
  await app.owner.call('sources.update', { id: 'default', formats: ['all'] });
  await app.owner.call('settings.update', { writeLimitPages: 1000 });
  await app.owner.call('sources.indexed');
  const [remote, local] = [await app.connect({ profile: 'operator' }), await localAgent(app.home)];

  /** Makes one call, and gives its answer and the depth of each page that `seen` has for it. */
  return async function watch(name: string, input: object) {
    app.clock.advance(10);
    const since = app.clock.now();
    const { localOnly } = NOTES_TOOLS.find((tool) => tool.name === name);
    const { result, failed } = await (localOnly ? local : remote).attempt(name, input);
    const [{ connectionId: id }] = await app.owner.call('activity.list', { tool: name, limit: 1 });
    const rows = await app.owner.call('seen.pages', { id, since });
    const depths = Object.fromEntries(rows.map(({ slug, depth }) => [slug, depth]));
    return { answer: result.content[0].text, failed, depths };
  };
}

test("an entity's facts are a piece of its page", async () => {
  const watch = await startWatching();
  expect((await watch('recall', { entity: 'plan' })).depths).toEqual({ plan: 'snippet' });
});

test('each page that any tool names or quotes has its row in seen', async () => {
  const watch = await startWatching();
  const slugs = [
    ...Object.keys(VAULT).map((path) => path.replace(/\.md$/, '')),
    'fresh',
    'Work/fresh',
    'inbox/idea',
  ];
  const movesLast = ({ scope, name }) => Number(scope === 'write') + Number(/move|delete/.test(name));
  const [calls] = fc.sample(callsTo(NOTES_TOOLS.toSorted((a, b) => movesLast(a) - movesLast(b))), {
    seed: 18,
    numRuns: 1,
  });
  const met = { name: new Set(), snippet: new Set(), full: new Set() };

  for (const [name, input] of calls) {
    // A retry only repeats an answer that already has its row.
    const { answer, depths } = await watch(name, { ...input, request_id: undefined });
    const said = `${name} ${JSON.stringify(input)} gave ${answer}`;
    // A name that the client sent, or that a page's text holds, is not one that Brainstem gave.
    const ownWords = answer.replaceAll(
      /"(?:unresolved|entities)":\[.*?\]|"entity_slug":"[^"]*"|"slug":"[^"]*","error"/g,
      '',
    );
    const isNamed = (slug) =>
      [`"${slug}"`, `\\"${slug}\\"`, `"${slug}.md"`].some((form) => ownWords.includes(form));
    const isEcho = (slug) => /"error"|"suggestion"/.test(answer) && JSON.stringify(input).includes(slug);
    for (const slug of slugs.filter((each) => isNamed(each) && !isEcho(each)))
      expect.soft(Object.keys(depths), said).toContain(slug);

    const isRead = NOTES_TOOLS.find((tool) => tool.name === name).scope !== 'write';
    const quoted = OPEN.filter((_, at) => answer.includes(markOf(at)));
    expect
      .soft(
        quoted.filter((slug) => DEPTHS.indexOf(depths[slug]) < 1),
        said,
      )
      .toEqual([]);
    const unwritten = isRead ? OPEN : [];
    const whole = unwritten.filter((_, at) => answer.includes(JSON.stringify(markedPage(at))));
    expect
      .soft(
        unwritten.filter((slug) => depths[slug] === 'full'),
        said,
      )
      .toEqual(whole);
    for (const depth of Object.values(depths)) met[depth].add(name);
  }
  expect([...met.full]).toEqual(expect.arrayContaining(['fetch', 'query', 'get_attachment']));
  expect([...met.snippet]).toEqual(
    expect.arrayContaining(['search', 'grep', 'list_tasks', 'recall', 'entity']),
  );
  expect([...met.name]).toEqual(expect.arrayContaining(['list_pages', 'put_page', 'move_page', 'file_list']));
});

test('a page counts for as much as the answer gave of it, and no more', async () => {
  const long = Array.from({ length: 3000 }, (_, at) => `Line number ${at}.\n`).join('');
  const watch = await startWatching({ ...VAULT, 'long.md': long });
  const all = (depth) => Object.fromEntries(OPEN.map((slug) => [slug, depth]));
  const tasks = JSON.parse((await watch('list_tasks', { query: 'marka' })).answer);
  const people = 'type == "person"';
  const cases: [string, object, object][] = [
    ['get_page', { slug: 'Ann' }, { Ann: 'full', plan: 'snippet' }],
    ['get_page', { slug: 'Ann', include_content: false }, { Ann: 'snippet' }],
    ['get_page', { slug: 'Ann', section: 'Timeline' }, { Ann: 'snippet' }],
    ['get_page', { slug: 'long' }, { long: 'snippet' }],
    ['get_page', { slug: 'long', offset: 30_000 }, { long: 'full' }],
    ['get_page', { slug: 'twin' }, { 'Old/twin': 'name', 'New/twin': 'name' }],
    ['get_page', { slug: 'People.base' }, { 'People.base': 'full', ...all('snippet') }],
    ['get_page', { slug: 'Ann', section: 'None' }, { Ann: 'snippet' }],
    ['get_links', { slug: 'Ann' }, { Ann: 'snippet', plan: 'name' }],
    ['get_backlinks', { slug: 'plan' }, { plan: 'name', Ann: 'snippet' }],
    ['get_timeline', { slug: 'Ann', before: '2020-01-01' }, { Ann: 'name' }],
    ['grep', { pattern: 'marka links' }, { Ann: 'snippet' }],
    ['query', { where: people, fields: ['file.name'] }, all('name')],
    ['query', { where: people, fields: ['rating'] }, all('snippet')],
    ['query', { where: people, include_content: true }, all('full')],
    ['query', { where: people, group_by: 'motto', limit: 0 }, all('snippet')],
    ['query', { where: people, group_by: 'type', limit: 0 }, {}],
    [
      'query',
      { where: 'rating == 0', fields: ['file("plan").properties'] },
      { Ann: 'snippet', plan: 'snippet' },
    ],
    ['entity', { name: 'marka' }, { Ann: 'name' }],
    ['get_attachment', { path: 'open.png' }, { 'open.png': 'full' }],
    ['file_url', { storage_path: 'open.png' }, { 'open.png': 'name' }],
    ['get_overview', {}, {}],
    ['edit_page', { slug: 'Ann', properties: { done: true } }, { Ann: 'name' }],
    ['update_task', { task_id: tasks.results[0].task_id, status: 'done' }, { Ann: 'snippet' }],
    ['edit_many', { replace: { pattern: 'markb has', with: 'x' }, dry_run: true }, { plan: 'name' }],
    ['get_versions', { slug: 'Ann' }, { Ann: 'full' }],
  ];
  for (const [name, input, depths] of cases)
    expect.soft((await watch(name, input)).depths, `${name} ${JSON.stringify(input)}`).toEqual(depths);
});

test('a refusal counts for the pages that it names or quotes', async () => {
  const watch = await startWatching({
    '.obsidian/templates.json': '{"folder":"Templates"}',
    'Templates/Daily.md': 'A day\n',
    'a.md': 'Well, it’s here.\n\nSee `![](https://a.example/x.png)`\n',
  });
  const edit = (old_text, new_text = 'x') => ({ old_text, new_text });
  const cases: [string, object, object][] = [
    ['put_page', { slug: 'b', content: 'b', template: 'None' }, { 'Templates/Daily': 'name' }],
    ['edit_page', { slug: 'a', edits: [edit("it's here")] }, { a: 'snippet' }],
    ['edit_page', { slug: 'a', edits: [edit('See `', '')] }, { a: 'snippet' }],
    ['edit_page', { slug: 'Templates/Daily', edits: [edit('not there')] }, {}],
  ];
  for (const [name, input, depths] of cases)
    expect
      .soft(await watch(name, input), JSON.stringify(input))
      .toEqual({ answer: expect.any(String), failed: true, depths });
});

test.skipIf(process.platform === 'win32')(
  'a refusal counts for the page behind a symbolic link that it names',
  async () => {
    const app = await startBrain({ 'real.md': 'Alpha\n' });
    await symlink('real.md', app.disk.path('link.md'));
    for (const [name, input] of [
      ['move_page', { to: 'b' }],
      ['put_page', { content: 'b' }],
    ] as const) {
      const client = await app.connect();
      expect(JSON.stringify(await client.refusal(name, { slug: 'link', ...input }))).toContain('real');
      expect(await app.owner.call('seen.pages', { id: client.connectionId })).toContainEqual(
        expect.objectContaining({ slug: 'real', depth: 'name' }),
      );
    }
  },
);

test('the record follows moves, and outlasts the connection, the client and Activity’s rows', async () => {
  const app = await startBrain({ 'a.md': 'Alpha\n', 'Work/b.md': 'Beta\n' });
  const { client, owner, clock, disk } = app;
  const other = await app.connect();
  const seen = async (line) =>
    (await admin(app, `seen ${line}`)).map(({ slug, depth, times }) => [slug, depth, times]);
  clock.advance(-2 * HOUR_MS);
  await client.call('get_page', { slug: 'a' });
  clock.advance(2 * HOUR_MS);
  await client.call('list_pages');
  expect(await seen(`${client.connectionId} --since 1h`)).toEqual([
    ['Work/b', 'name', 1],
    ['a', 'name', 2],
  ]);
  expect(await seen(other.clientId)).toEqual([]);
  expect(await admin(app, 'seen nobody')).toMatchObject({ error: 'not_found' });
  for (const span of ['soon', '3m'])
    expect(await admin(app, `seen ${client.clientId} --since ${span}`)).toMatchObject({ error: 'usage' });

  await other.call('move_page', { slug: 'a', to: 'c' });
  await rename(disk.path('Work'), disk.path('Play'));
  const moved = [
    ['Play/b', 'name', 1],
    ['c', 'full', 2],
  ];
  await expect.poll(() => seen(client.clientId)).toEqual(moved);

  await owner.call('clients.remove', { id: client.clientId });
  for (let day = 0; day < 95; day += 5) {
    clock.advance(5 * DAY_MS);
    await owner.call('local.call', { agent: 'Agent', name: 'whoami' });
    await owner.call('activity.list', {});
  }
  await app.restart();
  expect(await owner.call('activity.list', { connectionId: client.connectionId })).toEqual([]);
  expect(await seen(client.clientId)).toEqual(moved);
  expect(await seen(client.connectionId)).toEqual(moved);
  expect(await admin(app, 'seen')).toContainEqual(
    expect.objectContaining({ connectionId: client.connectionId }),
  );
});

test('past its limit, the record loses the rows that were given longest ago', async () => {
  const app = await startBrain({ 'a.md': 'Alpha\n' });
  const db = openDatabase(join(app.home, 'activity.db'));
  await app.restart(() =>
    db.exec(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT ${KEPT_SEEN_ROWS})
      INSERT INTO seen SELECT 'default', printf('%06d', i), 'gone', 'name', i, i, 1 FROM n`),
  );
  const client = await app.connect();
  await client.call('get_page', { slug: 'a' });
  expect(await app.owner.call('seen.pages', { id: client.clientId })).toMatchObject([{ slug: 'a' }]);
  const { rows, oldest } = db.prepare('SELECT count(*) AS rows, min(last_at) AS oldest FROM seen').get();
  db.close();
  expect([rows, oldest]).toEqual([KEPT_SEEN_ROWS * 0.99, KEPT_SEEN_ROWS * 0.01 + 2]);
});

test('Hide this takes one page from every app without touching it, even once it is renamed', async () => {
  const { client, owner, disk } = await startBrain({
    'Work/pay.md': 'Salary\n',
    'Work/pay rise.md': 'Soon\n',
  });
  const listed = async () => (await client.call('list_pages')).results.map(({ slug }) => slug);
  await owner.call('seen.hide', { source: 'default', slug: 'Work/pay' });
  expect(await listed()).toEqual(['Work/pay rise']);
  expect((await client.attempt('get_page', { slug: 'Work/pay' })).json).toMatchObject({
    error: 'page_not_found',
  });
  expect(await disk.read('Work/pay.md')).toBe('Salary\n');

  await rename(disk.path('Work/pay.md'), disk.path('wages.md'));
  await owner.call('sources.rescan');
  await owner.call('sources.indexed');
  expect(await listed()).toEqual(['Work/pay rise']);
  await expect(owner.call('seen.hide', { source: 'default', slug: 'Work/pay' })).rejects.toMatchObject({
    code: 'page_not_found',
  });
});

test('pause and resume leave a row, and the chart follows the filters', async () => {
  const app = await startBrain({ 'a.md': 'Alpha\n' });
  const { client, owner } = app;
  await client.call('get_page', { slug: 'a' });
  await client.attempt('get_page', { slug: 'none' });
  await (await app.connect()).call('whoami');
  async function calls(filter) {
    const buckets = await owner.call('activity.chart', { ...filter, spanMs: HOUR_MS, buckets: 6 });
    return buckets.map((bucket) => bucket.calls);
  }
  const { connectionId } = client;
  const filters = [{}, { connectionId }, { tool: 'whoami' }, { connectionId, problemsOnly: true }];
  expect(await Promise.all(filters.map(calls))).toEqual([3, 2, 1, 1].map((last) => [0, 0, 0, 0, 0, last]));

  for (const paused of [true, true, false])
    await owner.call('connections.pause', { id: connectionId, paused });
  await owner.call('exposure.pause', { paused: true });
  expect(await owner.call('activity.list', { limit: 4 })).toMatchObject([
    { event: 'pause', clientName: 'All apps' },
    { event: 'resume', connectionId },
    { event: 'pause', connectionId },
    { event: 'tool_called' },
  ]);
});
