import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { startBrain } from '../../support/brain.ts';
import { canvasOf, startSharingAll } from '../../support/formats.ts';
import { found } from '../sources/looks.ts';

const BOARD =
  '---\nkanban-plugin: board\n---\n\n## Done\n\n- [x] Logo\n\n%% kanban:settings\n```\n{"lane-width":300}\n```\n%%';
const DRAWING =
  '---\nexcalidraw-plugin: parsed\n---\n# Excalidraw Data\n## Text Elements\nPrimary DB ^a\n\n%%\n## Drawing\n```json\n{"backgroundColor":"transparent"}\n```\n%%';

test('boards and drawings are read without their data, and keep it through every write', async () => {
  const files = {
    'Board.md': BOARD,
    'Plan.excalidraw.md': DRAWING,
    'Glass.md': 'It is transparent. ![[Board]]',
  };
  const { client, disk } = await startBrain(files);
  expect(await found(client, 'transparent')).toEqual(['Glass']);
  expect(await found(client, 'primary')).toEqual(['Plan.excalidraw']);

  for (const [slug, text] of Object.entries(files)) {
    const { content, revision } = await client.call('get_page', { slug });
    expect(content).not.toMatch(/lane-width|backgroundColor/);
    await client.call('put_page', { slug, content, expected_revision: revision });
    expect(await disk.read(slug)).toBe(text);
  }

  const { revision } = await client.call('edit_page', {
    slug: 'Board',
    append: { heading: 'Done', text: '- [x] FAQ' },
  });
  expect(await disk.read('Board.md')).toBe(BOARD.replace('Logo', 'Logo\n- [x] FAQ'));
  const replace_section = { heading: 'Done', text: '- [x] All' };
  await client.call('edit_page', { slug: 'Board', replace_section, expected_revision: revision });
  expect(await disk.read('Board.md')).toBe(BOARD.replace('Logo', 'All'));
});

test('no tool makes a drawing a plain page, which would show its scene', async () => {
  const { client, disk } = await startBrain({ 'D.excalidraw.md': DRAWING });
  const slug = 'D.excalidraw';
  const { revision } = await client.call('get_page', { slug });
  const properties = { 'excalidraw-plugin': null };
  const calls: [string, object][] = [
    ['edit_page', { slug, properties }],
    ['put_page', { slug, content: 'Plain', expected_revision: revision }],
    ['put_page', { slug: 'copy', template: slug, content: '---\nexcalidraw-plugin:\n---\n' }],
    ['edit_many', { where: 'file.ext == "md"', properties }],
    ['edit_many', { replace: { pattern: 'excalidraw-plugin', with: 'other' } }],
  ];
  for (const [name, input] of calls) {
    await client.attempt(name, input);
    expect(await disk.read(`${slug}.md`)).toBe(DRAWING);
  }
  expect(await client.refusal('edit_page', { slug, properties })).toMatchObject({ error: 'protected_text' });
  await client.call('move_page', { slug, to: 'Plain' });
  expect(await found(client, 'transparent')).toEqual([]);
});

test('a second template cannot turn the settings of the daily one into text', async () => {
  const { client } = await startBrain({
    '.obsidian/daily-notes.json': '{"template":"Day"}',
    'Day.md': BOARD,
    'Other.md': DRAWING,
  });
  const input = { slug: 'today', template: 'Other', content: 'Hi' };
  expect(await client.refusal('put_page', input)).toMatchObject({ error: 'protected_text' });
});

test.each([
  ['Board', BOARD],
  ['Plan.excalidraw', DRAWING],
])('%s belongs to its plugin, and gets neither a table of facts nor a timeline', async (slug, text) => {
  const { client, disk } = await startBrain({ [`${slug}.md`]: text });
  const fact = { entity: slug, fact: 'Due in May', provenance: 'chat' };
  const saved = await client.call('remember', fact);
  expect(saved).toMatchObject({ entity_slug: slug, status_text: expect.stringContaining('Memory') });
  expect((await client.call('remember', fact)).status).toBe('duplicate');
  expect((await client.call('recall', { entity: slug })).total).toBe(1);

  const entry = { slug, date: '2026-03-16', summary: 'Began' };
  expect(JSON.stringify(await client.refusal('add_timeline_entry', entry))).toContain('edit_page');
  expect(await disk.read(`${slug}.md`)).toBe(text);
});

test('a Logseq block keeps its id, and gets children', async () => {
  const page = '## Beds\nid:: 64f1\n\t- carrots\n- ## Tools';
  const { client, disk } = await startBrain({ 'logseq/config.edn': '{}', 'pages/a.md': page });
  const { revision } = await client.call('edit_page', {
    slug: 'pages/a',
    append: { heading: 'Tools', text: 'hoe' },
  });
  const replace_section = { heading: 'Beds', text: 'leeks' };
  await client.call('edit_page', { slug: 'pages/a', replace_section, expected_revision: revision });
  expect(await disk.read('pages/a.md')).toBe(`${page.replace('carrots', 'leeks')}\n\t- hoe`);
});

test.each([startBrain, startSharingAll])(
  'a write to a format that cannot be edited is refused, case %#',
  async (start) => {
    const { client, disk } = await start({ 'a.txt': 'Mine', 'Map.canvas': '{}', 'b.md': 'B' });
    for (const slug of ['Movies.base', 'a.txt', 'Map.canvas', 'new.docx']) {
      expect(JSON.stringify(await client.refusal('put_page', { slug, content: 'x' }))).toContain('Markdown');
      await client.refusal('edit_page', { slug, append: { text: 'x' } });
      await client.refusal('capture', { slug, content: 'x' });
      await client.refusal('move_page', { slug: 'b', to: slug });
      expect(existsSync(disk.path(`${slug}.md`))).toBe(false);
    }
    expect(await disk.read('a.txt')).toBe('Mine');
  },
);

test.each([startBrain, startSharingAll])(
  'a move rewrites canvases and bases, and can be undone, case %#',
  async (start) => {
    const files = {
      'Map.canvas': canvasOf([
        { file: 'inbox/seed.md' },
        { text: 'See [[seed|it]]' },
        { text: 'inbox/seed.md' },
      ]),
      'Seeds.base': `# mine\nfilters:\n  and:\n    - 'kind.contains(link("seed"))'\n    - file.path != "inbox/seed.md"\n`,
      'Mine.canvas': canvasOf([{ file: 'inbox/seed.md' }, { text: '#private' }]),
    };
    const { client, disk, owner } = await start({ ...files, 'inbox/seed.md': 'Seed' });
    const answer = await client.call('move_page', { slug: 'inbox/seed', to: "Garden/Ann's tree" });
    expect(JSON.stringify(answer)).not.toMatch(start === startBrain ? /canvas|base/ : /Mine/);

    const moved = (text: string) => text.replace('inbox/seed.md', "Garden/Ann's tree.md");
    expect(await disk.read('Map.canvas')).toBe(moved(files['Map.canvas']).replace('[[seed', "[[Ann's tree"));
    expect(await disk.read('Seeds.base')).toBe(moved(files['Seeds.base']).replace('"seed"', `"Ann''s tree"`));
    expect(await disk.read('Mine.canvas')).toBe(files['Mine.canvas']);

    const [change] = await owner.call('changes.list', {});
    await owner.call('changes.fixLinks', { id: change.id });
    expect(await disk.read('Mine.canvas')).toBe(moved(files['Mine.canvas']));

    await owner.call('changes.undo', { id: change.id });
    for (const [path, text] of Object.entries(files)) expect(await disk.read(path)).toBe(text);
  },
);

test('a canvas outside the folders that a client may write is left for Fix links', async () => {
  const canvas = canvasOf([{ file: 'inbox/seed.md' }]);
  const grant = { profile: 'memory-writer', writeFolders: [{ source: 'default', path: 'inbox' }] };
  const { client, disk, owner } = await startBrain(
    { 'Map.canvas': canvas, 'inbox/seed.md': 'Seed' },
    { grant },
  );
  const answer = await client.call('move_page', { slug: 'inbox/seed', to: 'inbox/tree' });
  expect(JSON.stringify(answer)).not.toContain('Map');
  expect(await disk.read('Map.canvas')).toBe(canvas);

  const [change] = await owner.call('changes.list', {});
  expect(JSON.stringify(change.staleLinks)).toContain('Map.canvas');
  await owner.call('changes.fixLinks', { id: change.id });
  expect(await disk.read('Map.canvas')).toBe(canvas.replace('seed', 'tree'));
});

test('the name of another kind of file makes no page', async () => {
  const { client, disk } = await startBrain({ 'a.md': 'One' });
  for (const slug of ['x.pdf', '[[x.PNG]]', 'x.xlsx']) {
    expect((await client.refusal('put_page', { slug, content: 'x' })).message).toContain('another format');
    expect((await client.refusal('move_page', { slug: 'a', to: slug })).message).toContain('another format');
  }
  for (const slug of ['Node.js', 'x.pdf.md']) await client.call('put_page', { slug, content: 'x' });
  expect([disk.has('Node.js.md'), disk.has('x.pdf.md')]).toEqual([true, true]);
});

test('a rename tells of the canvases and bases that still have the old tag', async () => {
  const { client } = await startSharingAll({
    'a.md': '#work',
    'Map.canvas': canvasOf([{ text: 'Soon #work' }]),
    'Work.base': 'filters: file.hasTag("home", "work/new")\n',
    'Other.base': 'filters: file.inFolder("work") && file.hasTag("workshop")\n',
  });
  const answer = await client.call('edit_many', { rename_tag: { from: 'work', to: 'job' } });
  expect(answer).toMatchObject({ total: 1, not_changed: [{ slug: 'Map.canvas' }, { slug: 'Work.base' }] });
});

test('a heading is found without its emoji, and a property in any letter case', async () => {
  const { client, disk } = await startBrain({ 'a.md': '---\nMood: 1\n---\n## 📝 Log\n- a\n\n## Next\n' });
  await client.call('capture', { slug: 'a', heading: 'Log', content: '## Log\n- b' });
  await client.call('edit_page', { slug: 'a', properties: { mood: 2 } });
  expect(await disk.read('a.md')).toBe('---\nMood: 2\n---\n## 📝 Log\n- a\n- b\n\n## Next\n');
  await client.call('edit_page', { slug: 'a', properties: { mood: 3, Mood: null } });
  expect((await client.call('get_page', { slug: 'a' })).frontmatter).toEqual({ mood: 3 });
});
