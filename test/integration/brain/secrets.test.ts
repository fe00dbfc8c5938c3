import { readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { MARKER } from '../../../server/markdown/secrets/secret.ts';
import { startBrain } from '../../support/brain.ts';
import { runCli } from '../../support/cli.ts';
import { canvasOf, docxOf, paragraph, startSharingAll } from '../../support/formats.ts';
import { localAgent } from '../../support/local-agent.ts';
import { factRow, factsTable } from '../../support/pages.ts';
import { pdfSaying } from '../../support/pdf.ts';
import { samplesOf } from '../../support/secrets.ts';

const PASSWORD = ['Marmalade', '4471'].join('');
const [TOKEN] = samplesOf('vendor key', 1);
const PAGE = `---\nwifi_password: ${PASSWORD}\n---\n# Cabin\n\nThe key is under the mat.\n\n- [ ] renew ${TOKEN}\n`;
const MASKED = PAGE.replace(PASSWORD, MARKER).replace(TOKEN, MARKER);

const withheld = (app) => app.owner.call('sources.withheld', { id: 'default' });
const release = (app, path) => app.owner.call('sources.release', { id: 'default', path });
const contentOf = async ({ client }, slug) =>
  (await client.call('get_page', { slug, include_content: true })).content;
const grep = async ({ client }, pattern) => (await client.call('grep', { pattern })).results;
const said = async (client, ...call) => JSON.stringify((await client.attempt(...call)).result);

test("a canvas's edges are masked for what the owner wrote, and for nothing else", async () => {
  const edge = (fromNode, toNode, label) => ({ fromNode, toNode, label });
  const canvas = canvasOf(
    [
      { text: 'Wifi password' },
      { text: 'Router' },
      { text: 'PIN: 4471' },
      { text: 'Token' },
      { text: 'Login' },
      { text: '2. Reset password' },
      { text: 'Set-top box password' },
    ],
    [
      edge('n0', 'n1', 'for'),
      edge('n1', 'n0', 'uses'),
      edge('n0', 'n1', PASSWORD),
      edge('n1', 'n0', 'sunflower'),
      edge('n1', 'n1', 'pw: sunshine'),
      edge('n2', 'n1', TOKEN),
      edge('n3', 'n2', 'a1b2c3d4e5f6g7'),
      edge('n1', 'n5', 'click'),
      edge('n1', 'n6', 'sunflower'),
      edge('n1', 'n4', `ann / ${PASSWORD}`),
    ],
  );
  const content = await contentOf(await startSharingAll({ 'a.canvas': canvas }), 'a.canvas');
  expect(content.split('## Edges\n')[1].trimEnd().split('\n')).toEqual([
    '- Card 1 "Wifi password" → Card 2 "Router": for',
    '- Card 2 "Router" → Card 1 "Wifi password": uses',
    `- Card 1 "Wifi password" → Card 2 "Router": ${MARKER}`,
    `- Card 2 "Router" → Card 1 "Wifi password": ${MARKER}`,
    `- Card 2 "Router" → Card 2 "Router": pw: ${MARKER}`,
    `- Card 3 "PIN: ${MARKER}" → Card 2 "Router": ${MARKER}`,
    `- Card 4 "Token" → Card 3 "PIN: ${MARKER}": ${MARKER}`,
    '- Card 2 "Router" → Card 6 "2. Reset password": click',
    `- Card 2 "Router" → Card 7 "Set-top box password": ${MARKER}`,
    `- Card 2 "Router" → Card 5 "Login": ann / ${MARKER}`,
  ]);
});

test('soft hyphens in a PDF split neither a word nor a password', async () => {
  const pdf = pdfSaying('Your respon~\nsibility: the pass~\nword is\nZebra~Mango~\nKettle~4471 and no other');
  const app = await startBrain({ 'a.pdf': pdf });
  expect(await contentOf(app, 'a.pdf')).toBe(`Your responsibility: the password is\n${MARKER} and no other`);
  expect(await grep(app, 'responsibility')).toHaveLength(1);
  expect((await app.client.call('search', { query: 'responsibility' })).results).toHaveLength(1);
});

test('every format is masked, and the index holds no secret', async () => {
  const line = `Router password: ${PASSWORD}`;
  const files = {
    'a.md': `# ${line}\n`,
    'a.txt': line,
    'a.org': `#+title: ${line}\n* ${line}\n* Next\nText`,
    'a.html': `<title>${line}</title><h1>${line}</h1><h2>Next</h2>`,
    'a.csv': `Device,Password\nRouter,${PASSWORD}\n`,
    'a.base': `# ${line}\nviews: []\n`,
    'a.pdf': pdfSaying(line),
    'a.docx': docxOf(paragraph(line)),
    'a.canvas': canvasOf(
      [{ id: '1', type: 'text', text: line }],
      [{ fromNode: '1', toNode: '1', label: line }],
    ),
  };
  const app = await startSharingAll(files);
  for (const slug of Object.keys(files)) {
    const answer = await said(app.client, 'get_page', { slug, include_content: true });
    expect(answer).toContain(MARKER);
    expect(answer).not.toContain(PASSWORD);
  }
  expect((await withheld(app)).map(({ path }) => path)).toEqual(Object.keys(files).sort());
  expect(await said(app.client, 'get_page', { slug: 'a.org', section: 'Next' })).toContain('* Next\\\\nText');
  expect((await app.client.call('search', { query: PASSWORD })).results).toEqual([]);
  expect(await grep(app, PASSWORD.slice(3))).toEqual([]);

  await app.server.close();
  for (const name of readdirSync(app.home).filter((each) => /\.(?:db|json)/.test(each)))
    expect(readFileSync(join(app.home, name), 'latin1')).not.toMatch(/marmalade/i);
});

test("a base's formulas are worked out from its masked text", async () => {
  const base = `formulas:\n  key: '"Router password: ${PASSWORD}"'\nviews:\n  - type: table\n    order: [formula.key]\n`;
  const { client } = await startSharingAll({
    'a.base': base,
    'a.md': `![[a.base]]\n\n\`\`\`base\n${base}\`\`\`\n`,
  });
  for (const slug of ['a.base', 'a']) {
    const answer = await said(client, 'get_page', { slug });
    expect(answer).toContain(MARKER);
    expect(answer).not.toContain(PASSWORD);
  }
});

test('a file with a secret is given as text only, until it is released', async () => {
  const app = await startBrain({
    'wifi.pdf': pdfSaying(`Password: ${PASSWORD}`),
    'wifi.svg': `<svg><text>Password: ${PASSWORD}</text></svg>`,
  });
  const local = await localAgent(app.home);
  expect((await app.client.call('get_attachment', { path: 'wifi.pdf' })).text).toBe(`Password: ${MARKER}`);
  for (const path of ['wifi.pdf', 'wifi.svg']) {
    const asks = () =>
      Promise.all([
        said(app.client, 'get_attachment', { path, as_file: true }),
        said(local, 'file_url', { storage_path: path }),
      ]);
    for (const answer of await asks()) expect(answer).toContain('holds a secret');
    await release(app, path);
    for (const answer of await asks()) expect(answer).not.toContain('isError');
  }
  await local.sdk.close();
});

test('a page that is written back keeps its secrets, in old versions too', async () => {
  const app = await startBrain({ 'cabin.md': PAGE });
  const { client, disk } = app;
  const { content, revision } = await client.call('get_page', { slug: 'cabin', include_content: true });
  expect(content).toBe(MASKED);
  await client.call('put_page', {
    slug: 'cabin',
    content: content.replace('mat', 'pot'),
    expected_revision: revision,
  });
  await client.call('edit_page', { slug: 'cabin', properties: { rating: 5 } });
  expect(await disk.read('cabin.md')).toBe(PAGE.replace('mat', 'pot').replace('\n---', '\nrating: 5\n---'));

  const edit = (old_text, new_text) =>
    said(client, 'edit_page', { slug: 'cabin', edits: [{ old_text, new_text }] });
  expect(await edit('wifi_password', 'hint')).toContain('protected_text');
  expect(await edit(PASSWORD, 'x')).toBe(await edit('a wrong guess', 'x'));
  expect(await said(client, 'edit_page', { slug: 'cabin', properties: { wifi_password: null } })).toContain(
    'protected_text',
  );
  expect(await said(client, 'put_page', { slug: 'copy', content })).toContain('protected_text');

  const versions = await client.call('get_versions', { slug: 'cabin' });
  expect(JSON.stringify(versions)).toContain(MARKER);
  expect(JSON.stringify(versions)).not.toContain(PASSWORD);
  await client.call('revert_version', { slug: 'cabin', version_id: revision });
  expect(await disk.read('cabin.md')).toBe(PAGE);
});

test('a release covers the secrets that were listed, lasts, and follows its page', async () => {
  const app = await startBrain({
    'Home/cabin.md': PAGE,
    'other.md': PAGE.replace('Cabin', 'Other'),
    'diary.md': `#private\nPIN: 4471`,
  });
  expect(await withheld(app)).toMatchObject([
    {
      path: 'Home/cabin.md',
      reason: 'Its secrets are masked: a password on line 2, a key on line 8.',
      secrets: [{ line: 2, lead: 'wifi_password: ' }, { line: 8 }],
    },
    { path: 'other.md' },
  ]);
  await expect(release(app, 'Home')).rejects.toMatchObject({ code: 'not_withheld' });

  await app.disk.wrote('Home/cabin.md', `${PAGE}PIN: 9158\n`);
  await app.owner.call('sources.indexed');
  await release(app, 'Home/cabin');
  const released = `${PAGE}PIN: ${MARKER}\n`;
  expect(await contentOf(app, 'Home/cabin')).toBe(released);
  expect((await grep(app, PASSWORD)).map(({ slug }) => slug)).toEqual(['Home/cabin']);
  expect(readFileSync(join(app.home, 'state.json'), 'utf8')).not.toContain(PASSWORD);

  await app.client.call('edit_page', {
    slug: 'Home/cabin',
    edits: [{ old_text: 'wifi_password', new_text: 'password' }],
  });
  renameSync(app.disk.path('Home/cabin.md'), app.disk.path('hut.md'));
  await app.owner.call('sources.indexed');
  await expect.poll(() => contentOf(app, 'hut')).toBe(released.replace('wifi_', ''));
  await app.restart(() => rmSync(join(app.home, 'index.db')));
  await app.indexed();
  expect(await contentOf(app, 'hut')).toBe(released.replace('wifi_', ''));
});

test('a release can be taken back, from the command line too', async () => {
  const app = await startBrain({ 'cabin.md': PAGE, 'Private/key.md': 'Under the stone' });
  const sources = async (...words) =>
    JSON.parse((await runCli(app.home, ['sources', ...words, '--json'])).stdout);
  for (const path of ['cabin.md', 'Private']) await release(app, path);
  expect(await grep(app, PASSWORD)).toHaveLength(1);
  expect((await sources('released')).map(({ path }) => path)).toEqual(['Private/', 'cabin']);

  expect(await sources('withhold', 'default', 'cabin.md')).toEqual({ withheld: ['cabin'] });
  expect(await contentOf(app, 'cabin')).toBe(MASKED);
  expect(await grep(app, PASSWORD)).toEqual([]);
  expect((await app.client.call('search', { query: PASSWORD })).results).toEqual([]);

  const withhold = (path) => app.owner.call('sources.withhold', { id: 'default', path });
  await withhold('Private/');
  expect(await grep(app, 'stone')).toEqual([]);
  await expect(withhold('Private')).rejects.toMatchObject({ code: 'not_released' });
});

test('a client may save a secret, which is masked from then on', async () => {
  const app = await startBrain();
  await app.client.call('put_page', { slug: 'new', content: `PIN: 4471\n` });
  expect(await contentOf(app, 'new')).toBe(`PIN: ${MARKER}\n`);
  expect(await app.disk.read('new.md')).toBe('PIN: 4471\n');
  await app.client.call('remember', { fact: `The wifi password is ${PASSWORD}`, provenance: 'chat' });
  expect(await said(app.client, 'recall', { query: 'wifi' })).toContain(`password is ${MARKER}`);
});

test('templates, tasks and edits of many pages neither copy nor test a secret', async () => {
  const { client, disk } = await startBrain({ 'cabin.md': PAGE }, { grant: { profile: 'operator' } });
  expect(await said(client, 'put_page', { slug: 'copy', template: 'cabin', content: 'x' })).toContain(
    'cannot be copied',
  );

  const replace = (pattern) => said(client, 'edit_many', { replace: { pattern, with: 'x' } });
  expect(await replace(PASSWORD)).toBe(await replace('Marmalade0000'));
  expect(await replace('wifi_password')).toContain('could unmask');

  const [{ task_id, text }] = (await client.call('list_tasks', {})).results;
  expect(text).toBe(`renew ${MARKER}`);
  await client.call('update_task', { task_id, status: 'done', due: '2027-02-01' });
  expect(await disk.read('cabin.md')).toContain(`- [x] renew ${TOKEN} `);
});

test.each([`The wifi password is ${PASSWORD}`, `The door code is 4471.`, `${TOKEN} opens the build server`])(
  'a fact with a secret is forgotten by the id that remember gave (%#)',
  async (fact) => {
    const { client, disk } = await startBrain();
    const { id } = await client.call('remember', { fact, provenance: 'chat' });
    expect(await client.call('forget', { id })).toMatchObject({ expired: true });
    expect(await disk.read('inbox/Memory.md')).toContain(`| ~~${fact}~~ |`);
    expect((await client.call('recall', {})).facts).toEqual([]);
    expect(await contentOf({ client }, 'inbox/Memory')).toContain(MARKER);
  },
);

test('a replacement passes over the words of the marker', async () => {
  const { client, disk } = await startBrain({ 'a.md': `A secret door.\n\nPIN: 4471\n` });
  await client.call('edit_many', { replace: { pattern: 'secret', with: 'hidden' } });
  expect(await disk.read('a.md')).toBe('A hidden door.\n\nPIN: 4471\n');
});

test('a template brings none of its private rows along', async () => {
  const table = (...rows) => factsTable(factRow(1, 'Likes tea'), ...rows);
  const { client, disk } = await startBrain({ 'Ann.md': table(factRow(2, 'Is in debt', 'private')) });
  await client.call('put_page', { slug: 'Bob', template: 'Ann', content: '' });
  expect(await disk.read('Bob.md')).toBe(table());
});

test('a proposal is not accepted once it would unmask a secret that came since', async () => {
  const table = '| Site | Password |\n|---|---|\n| mail | see the safe |\n';
  const { client, owner, disk } = await startBrain(
    { 'a.md': table },
    { grant: { inboxOnly: true, ask: true } },
  );
  const propose = async (input) => ({
    id: (await client.call('edit_page', { slug: 'a', ...input })).proposal_id,
  });
  const rename = await propose({ edits: [{ old_text: 'Password', new_text: 'Notes' }] });
  const append = await propose({ append: { text: 'Checked in May.' } });
  // As long as the marker, so that the page's masked size does not give it away.
  const saved = table.replace('| mail', `| bank | ${PASSWORD.padEnd(MARKER.length, '7')} |\n| mail`);
  await disk.wrote('a.md', saved);
  await expect(owner.call('proposals.accept', rename)).rejects.toMatchObject({
    code: 'proposal_conflict',
    message: expect.stringContaining('a secret'),
  });
  await owner.call('proposals.accept', append);
  expect(await disk.read('a.md')).toBe(`${saved}\nChecked in May.\n`);
});

test('an undo does not take the label from a secret that the owner wrote under it', async () => {
  const { client, owner, disk } = await startBrain({ 'a.md': '## Devices\n\n- Printer\n' });
  await client.call('edit_page', { slug: 'a', edits: [{ old_text: 'Devices', new_text: 'Passwords' }] });
  await disk.wrote('a.md', `## Passwords\n\n- Printer\n- Router: ${PASSWORD}\n`);
  const [change] = await owner.call('changes.list', {});
  await expect(owner.call('changes.undo', change)).rejects.toMatchObject({
    code: 'undo_conflict',
    message: expect.stringContaining('a secret'),
  });
});

test.each([
  ['| Site | Password |\n|---|---|\n', '| bank | § |\n'],
  ['## Passwords\n\n', '- bank: §\n'],
  ['Router password:\n', '§\n'],
])('both sides of a merge conflict stay masked under %j', async (label, line) => {
  const [ours, base, theirs] = [1, 2, 3].map((number) => line.replace('§', PASSWORD + number));
  const conflict = `<<<<<<< HEAD\n${ours}||||||| 1a2b3c4\n${base}=======\n${theirs}>>>>>>> phone\n`;
  const app = await startBrain({ 'a.md': label + conflict });
  expect(await contentOf(app, 'a')).toBe((label + conflict).replaceAll(/Marmalade\d+/g, MARKER));
});

test('a near miss of a private mark counts also where it is masked', async () => {
  const { client } = await startBrain({
    'a.md': 'Password: purple monkey dishwasher #status/private\n',
    'b.md': 'Password: purple monkey dishwasher #private\n',
  });
  expect((await client.call('list_pages', {})).results).toEqual([]);
});

test.each([
  [`- [ ] new wifi password: ${PASSWORD}\n- [x] a [completion:: 2026-01-01]\n`],
  [`- [ ] new wifi password: ${PASSWORD} [due:: 2027-01-01]\n`],
  [`- [ ] new wifi password: ${PASSWORD} 📅 2027-01-01\n`],
  [`- TODO new wifi password: ${PASSWORD}\n`],
])('a task that ends in a password is ticked and rescheduled (%#)', async (text) => {
  const app = await startBrain({ 'a.md': text });
  const [{ task_id }] = (await app.client.call('list_tasks', {})).results;
  await app.client.call('update_task', { task_id, status: 'done', due: '2027-02-01' });
  expect(await app.disk.read('a.md')).toContain(`password: ${PASSWORD}`);
  expect(await contentOf(app, 'a')).toMatch(new RegExp(`${MARKER}[^]*2027-02-01`));
});

test.each([
  ['## Zoo\npassword: A\n\n## Bank\npassword: B\n', '### Bank\npassword: B\n\n### Zoo shop\npassword: A\n'],
  ['- zoo password: A\n- bank password: B\n', '1. **Bank** password: B\n2. **Zoo** shop password: A\n'],
])('secrets keep to their own lines when %j is sorted and tidied', async (before, after) => {
  const withSecrets = (text) => text.replace(': A', ': Xk9vTq2mZ7p').replace(': B', ': Zz8aaQ1bbb7');
  const { client, disk } = await startBrain({ 'a.md': withSecrets(before) });
  const { revision } = await client.call('get_page', { slug: 'a' });
  const content = after.replaceAll(/: [AB]/g, ': ‹secret-masked›');
  await client.call('put_page', { slug: 'a', content, expected_revision: revision });
  expect(await disk.read('a.md')).toBe(withSecrets(after));
});
