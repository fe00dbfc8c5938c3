import { expect, test } from 'vitest';
import { startBrain } from '../../support/brain.ts';

const startedAt = Date.now();
const now = () => Date.parse('2027-01-02T09:30') + Date.now() - startedAt;
const DAILY = { '.obsidian/daily-notes.json': '{"folder": "Daily", "template": "Templates/Day"}' };
const TEMPLATES = { '.obsidian/templates.json': '{"folder": "Templates"}' };

async function update(client, query, change) {
  const [{ task_id }] = (await client.call('list_tasks', { query, status: 'all' })).results;
  return client.call('update_task', { task_id, ...change });
}

test('a task is changed by its id, which then gives way to a new one', async () => {
  const { client, disk } = await startBrain({ 'a.md': '- [ ] Pay 🔁 every month 📅 2027-01-01\n' }, { now });
  const [{ task_id }] = (await client.call('list_tasks')).results;
  await disk.wrote('a.md', `# New\n${await disk.read('a.md')}`);
  const { task, next } = await client.call('update_task', { task_id, status: 'done' });
  expect([task, next]).toMatchObject([
    { status: 'done', line: 3 },
    { status: 'open', due: '2027-02-01' },
  ]);
  expect((await client.refusal('update_task', { task_id, status: 'done' })).error).toBe('revision_conflict');
  await client.call('update_task', { task_id: next.task_id, due: 'tomorrow' });
  expect(await disk.read('a.md')).toBe(
    '# New\n- [ ] Pay 🔁 every month 📅 2027-01-03\n- [x] Pay 🔁 every month 📅 2027-01-01\n',
  );
});

test.each([
  ['other pages', { 'b.md': '- [x] Old [completion:: 2026-01-01]\n' }, '  [completion:: 2027-01-02]'],
  ['the Tasks plugin', { '.obsidian/plugins/obsidian-tasks-plugin/manifest.json': '{}' }, ' ✅ 2027-01-02'],
  ['its settings', { '.obsidian/plugins/obsidian-tasks-plugin/data.json': '{"setDoneDate": false}' }, ''],
  ['no hidden page', { 'b.md': '#private\n- [x] Old ✅ 2026-01-01\n' }, ''],
])('the done date follows %s', async (_, files, date) => {
  const { client, disk } = await startBrain({ 'a.md': '- [ ] Call\n', ...files }, { now });
  await update(client, 'Call', { status: 'done' });
  expect(await disk.read('a.md')).toBe(`- [x] Call${date}\n`);
});

test('a due date is refused where the Tasks plugin would not read it, and the task can still be ticked', async () => {
  const task = '- [ ] Read [the long\n  report](b.md)\n';
  const plugin = { '.obsidian/plugins/obsidian-tasks-plugin/manifest.json': '{}' };
  const { client, disk } = await startBrain({ 'a.md': task, ...plugin }, { now });
  await expect(update(client, 'Read', { due: '2027-02-01' })).rejects.toThrow('first line');
  expect(await disk.read('a.md')).toBe(task);
  await update(client, 'Read', { status: 'done' });
  expect(await disk.read('a.md')).toContain('[x]');
});

test("a new daily note gets its template, for that note's day, and no code is run", async () => {
  const template = '# {{date:dddd}} {{title}}\n<% tp.date.now() %> {{mood}}\n\n## Log\n\n## End\n';
  const { client, disk } = await startBrain({ ...DAILY, 'Templates/Day.md': template }, { now });
  const answer = await client.call('capture', {
    content: '- ran {{date}}',
    date: 'yesterday',
    heading: 'Log',
  });
  expect(answer.unfilled).toEqual(['<% tp.date.now() %>', '{{mood}}']);
  await client.call('capture', { content: 'idea', date: '2027-01-01', heading: 'Ideas' });
  expect(await disk.read('Daily/2027-01-01.md')).toBe(
    '# Friday 2027-01-01\n<% tp.date.now() %> {{mood}}\n\n## Log\n- ran {{date}}\n\n## End\n\n## Ideas\nidea\n',
  );
});

test.each(['private: true', 'status: private'])(
  'a daily template with %j applies, tells nothing, and cannot be named or overruled',
  async (mark) => {
    const template = `---\n${mark}\n---\n{{diary}}\n`;
    const { client, disk } = await startBrain(
      { ...DAILY, ...TEMPLATES, 'Templates/Day.md': template },
      { now },
    );
    const answer = await client.call('capture', { content: 'hello', to: 'daily' });
    expect(JSON.stringify(answer)).not.toContain('diary');
    expect(await disk.read('Daily/2027-01-02.md')).toBe(`${template}hello\n`);
    expect((await client.refusal('get_page', { slug: 'today' })).error).toBe('page_not_found');
    const lifting = { slug: 'Daily/2027-01-03', content: '---\nprivate: false\nstatus: open\n---\n' };
    expect((await client.refusal('put_page', lifting)).error).toBe('protected_text');
    expect(await client.refusal('put_page', { slug: 'x', template: 'Day' })).toEqual(
      await client.refusal('put_page', { slug: 'x', template: 'Absent' }),
    );
  },
);

test.each([
  ['# {{title}}\n\n## Notes\n', '# 2027-01-04 Atlas\n\n## Notes\nFine.\n'],
  ['# At\n\n## Notes\n', '# Atlas\n\n# At\n\n## Notes\nFine.\n'],
  ['type:: book\n## Notes\n', 'type:: book\n# Atlas\n\n## Notes\nFine.\n'],
  ['---\r\na: 1\r\n---\r\n## Notes\r\n', '---\r\na: 1\r\n---\r\n# Atlas\r\n\r\n## Notes\r\nFine.\r\n'],
  ['# Notes\n', '# Atlas\n\n# Notes\nFine.\n'],
])("the content's title opens a page made from the template %j", async (template, page) => {
  const { client, disk } = await startBrain({ ...TEMPLATES, 'Templates/Meeting.md': template });
  const content = '# Atlas\n\n## Notes\nFine.\n';
  await client.call('put_page', { slug: '2027-01-04 Atlas', template: 'meeting', content });
  expect(await disk.read('2027-01-04 Atlas.md')).toBe(page);
});

test('put_page puts properties and sections into a template', async () => {
  const template = '---\ndate: {{date}}\ntags: [meeting]\n---\n# {{title}}\n\n## Notes\n\n## Actions\n';
  const { client, disk } = await startBrain({ ...TEMPLATES, 'Templates/Meeting.md': template }, { now });
  const content = '---\ntags: [acme]\n---\n## Notes\nFine.\n';
  await client.call('put_page', { slug: 'Kickoff', template: 'meeting', content });
  expect(await disk.read('Kickoff.md')).toBe(
    '---\ndate: 2027-01-02\ntags: [meeting, acme]\n---\n# Kickoff\n\n## Notes\nFine.\n\n## Actions\n',
  );
  expect((await client.refusal('put_page', { slug: 'Kickoff', template: 'Meeting' })).error).toBe(
    'page_exists',
  );
  expect((await client.refusal('put_page', { slug: 'x', template: 'no' })).suggestion).toContain(
    'Use one of: Meeting.',
  );
});

test("a client's words get into no script through a template", async () => {
  const template = '# {{title}}\n```dataviewjs\ndv.span({{title}}, "{{date}}")\n```\n';
  const { client, disk } = await startBrain({ 'Script.md': template }, { now });
  await client.call('put_page', { slug: 'alert(1)', template: 'Script' });
  expect(await disk.read('alert(1).md')).toBe(
    '# alert(1)\n```dataviewjs\ndv.span({{title}}, "2027-01-02")\n```\n',
  );
  await client.call('put_page', { slug: 'Sly', content: '{{date:[<]}}% 1 %>' });
  await client.call('put_page', { slug: 'made', template: 'Sly' });
  expect(await disk.read('made.md')).not.toContain('<%');
});

test("Logseq's journal gets the block that its settings name, even from a private page", async () => {
  const { client, disk } = await startBrain(
    {
      'logseq/config.edn': '{:default-templates\n {:journals "day"}}',
      'pages/mine.md':
        'private:: true\n\n- Day\n  template:: Day\n  template-including-parent:: false\n\t- ## Log\n\t- After <% yesterday %>\n- Other\n',
      'pages/forms.md': '- Call with <% current page %>\n  template:: call\n  id:: 1\n\t- Notes\n',
    },
    { now },
  );
  await client.call('capture', { content: 'ran', heading: 'Log' });
  expect(await disk.read('journals/2027_01_02.md')).toBe('- ## Log\n\t- ran\n- After [[Jan 1st, 2027]]\n');
  await client.call('put_page', { slug: 'pages/Ann', template: 'call' });
  expect(await disk.read('pages/Ann.md')).toBe('- Call with [[Ann]]\n\t- Notes\n');
  expect((await client.refusal('put_page', { slug: 'pages/x', template: 'day' })).error).toBe(
    'page_not_found',
  );
});

test("for an inbox writer, another day's note is a proposal", async () => {
  const grant = { profile: 'inbox-writer', ask: true };
  const { client, disk, owner } = await startBrain(
    { ...DAILY, 'Templates/Day.md': '## Log\n' },
    { now, grant },
  );
  expect((await client.call('capture', { content: 'a', date: 'today' })).status).toBe('created_or_updated');
  const { proposal_id: id } = await client.call('capture', {
    content: 'b',
    date: 'tomorrow',
    heading: 'Log',
  });
  expect(disk.has('Daily/2027-01-03.md')).toBe(false);
  await owner.call('proposals.accept', { id });
  expect(await disk.read('Daily/2027-01-03.md')).toBe('## Log\nb\n');
});

test('a hidden page does not become the daily template by having its name', async () => {
  const { client, owner, disk } = await startBrain({
    '.obsidian/daily-notes.json': '{"template": "Daily"}',
    'Daily.md': '## Log\n',
    'Health/Daily.md': 'Two pills at eight\n',
  });
  await owner.call('sources.update', { id: 'default', hiddenFolders: ['Health'] });
  await client.call('delete_page', { slug: 'Daily' });
  const { slug } = await client.call('capture', { to: 'daily', content: 'Hello' });
  expect(await disk.read(`${slug}.md`)).toBe('Hello\n');
});

test("a template is found by its short name, keeps its one tag, and links to yesterday's note", async () => {
  const { client, disk } = await startBrain({
    '.obsidian/templates.json': '{"folder": "Templates"}',
    '.obsidian/daily-notes.json': '{"format": "DD.MM.YYYY"}',
    'Templates/Day Template.md': '---\ntags: day\n---\n[[{{yesterday}}]]\n## 📝 Log\n',
  });
  await client.call('put_page', {
    slug: '2027-01-03',
    template: 'Day',
    content: '---\ntags: [snow]\n---\n## Log\nCold',
  });
  expect(await disk.read('03.01.2027.md')).toBe(
    '---\ntags:\n  - day\n  - snow\n---\n[[02.01.2027]]\n## 📝 Log\nCold\n',
  );
  expect(await client.refusal('put_page', { slug: 'b', template: 'Week' })).toMatchObject({
    message: 'There is no such template in source "default".',
    suggestion: 'Use one of: Day Template.',
  });
});

test('a repeating Logseq task that is open again says that it was done', async () => {
  const { client } = await startBrain({ 'a.md': '- TODO Water\n  SCHEDULED: <2027-01-02 Sat .+1w>\n' });
  const [{ task_id }] = (await client.call('list_tasks')).results;
  expect(await client.call('update_task', { task_id, status: 'done' })).toMatchObject({
    task: { status: 'open' },
    notice: expect.stringContaining('logged as done'),
  });
});

test('a capture to a Logseq outline that exists is a block of its own', async () => {
  const { client, disk } = await startBrain({ 'logseq/config.edn': '{}', 'pages/Ideas.md': '- one\n' });
  await client.call('capture', { slug: 'pages/Ideas', content: 'two' });
  expect(await disk.read('pages/Ideas.md')).toBe('- one\n- two\n');
});
