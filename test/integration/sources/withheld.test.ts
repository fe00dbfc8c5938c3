import { cpSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { startBrain } from '../../support/brain.ts';
import { localAgent } from '../../support/local-agent.ts';
import { pdfSaying } from '../../support/pdf.ts';
import { fetchError, found, listed, notices, reachable, settled, withheld } from './looks.ts';

const release = (app, path) => app.owner.call('sources.release', { id: 'default', path });

/** The same after a restart that has lost the index. */
async function expectAlways(app, check) {
  await settled(app);
  await check();
  await app.restart(() => rmSync(join(app.home, 'index.db')));
  await app.indexed();
  await check();
}

const LINES = [
  'The zebra clinic rang on Monday with the results of the second scan.',
  'I have not told my sister yet, because she has her exams this month.',
  'The doctor wants to begin the treatment before the summer holidays.',
  'We walked by the river afterwards and talked about selling the house.',
  'Nobody at the office knows, and I would like it to stay that way.',
];
const DIARY = `${LINES.join('\n')}\n`;
const EDITED = `${LINES.slice(0, 4).join('\n')}\nOne more line was added on the phone.\n`;
const PRIVATE_DIARY = `---\nprivate: true\n---\n${DIARY}`;

describe('marks', () => {
  test('frontmatter that was pushed off the top still makes its page private', async () => {
    const above = [
      '<<<<<<< HEAD\n',
      '# Title\n\n',
      '<!-- note -->\n',
      'x',
      'x\n',
      '\u200b',
      '---\na: 1\n---\n',
      '---\na: 1\n---\nText\n\n',
    ];
    const pages = above.map((text, at) => [`${at}.md`, `${text}---\ntitle: A\nprivate: true\n---\nzebra`]);
    const conflict =
      '<<<<<<< HEAD\n---\ntags:\n  - a\n=======\n---\ntags:\n  - private\n>>>>>>> other\n---\nzebra';
    const rules =
      'Rooms\n\n---\nWe have two kinds of room.\nPrivate: those cost more\n---\n\n```\n---\nprivate: true\n---\n```\nzebra';
    const app = await startBrain({
      ...Object.fromEntries(pages),
      'conflict.md': conflict,
      'rules.md': rules,
    });
    expect(await found(app.client, 'zebra')).toEqual(['rules']);
    expect(await withheld(app)).toEqual([]);
  });

  const NEAR = [
    '---\ntags: [personal/private]\n---\n',
    '#status/private',
    '#diary#private',
    '---\nstatus: private\n---\n',
    '---\naccess: Private\n---\n',
    '---\nis_private: true\n---\n',
    '---\nconfidential: true\n---\n',
    'Title\n\nTags: private',
    'Title\n\n**Status:** private',
    'Title\n\nPrivate: yes',
    '- a block [[private]]',
    'Some text [access:: private] here',
    '#privat',
    '#private-notes',
    '%% private %%',
    'Exported \\#private',
    '<!-- Confidential -->',
    '> [!private] Results',
    '```\nleft open\n\n#private\n\n```js\ncode()\n```\n',
    '```\nleft open\n\n#private\n\n```\ncode()\n```\n',
    'It`s a long day #private and I can`t sleep',
  ];
  const FAR = [
    'A private matter, on private equity. #private-equity',
    '---\nsector: private\nconfidential: false\nstatus: not private at all\n---\n',
    'Tag a page with `#private` to hide it.',
    '```js\nclass A {\n  #private\n}\n```\n',
    'See [[Private equity]], [[Private notes]] and https://example.com/#private',
    'Write `<!-- private -->` above it. %% no private matter %%',
  ];

  test('a near miss is withheld with its reason, announced once, and shown when it is released', async () => {
    const pages = (folder, texts) =>
      texts.map((text, at) => [`${folder}/${at}.md`, `${text}\n\nzebra ${folder}${at}`]);
    const files = Object.fromEntries([
      ...pages('near', NEAR),
      ...pages('far', FAR),
      ['Life/Private/a.md', 'zebra'],
    ]);
    const app = await startBrain();
    for (const [path, text] of Object.entries(files)) await app.disk.write(path, text);
    const far = FAR.map((_, at) => `far/${at}`);
    await expectAlways(app, async () => expect(await listed(app.client)).toEqual(far));
    expect(await withheld(app)).toHaveLength(NEAR.length + 1);
    expect(await app.owner.call('sources.withheld', { id: 'default' })).toContainEqual({
      source: 'default',
      path: 'near/3.md',
      reason: 'It says "status: private", which looks like a private mark.',
    });

    await release(app, 'near/3.md');
    await release(app, 'Life/Private');
    await app.disk.write('Life/Private/b.md', 'Later');
    await expectAlways(app, async () =>
      expect(await listed(app.client)).toEqual(['Life/Private/a', 'Life/Private/b', ...far, 'near/3']),
    );
  });

  test('a name that says private withholds its page or its folder', async () => {
    const near = [
      'Private Notes/a.md',
      'Private (conflicted copy)/a.md',
      'Private.md',
      'Offer (confidential).md',
      'diary.private.md',
      'pages/private___health.md',
      'pages/private%2Fbank.md',
    ];
    const far = ['Private equity/a.md', 'Private keys.md', 'icons/private.png'];
    const app = await startBrain(Object.fromEntries([...near, ...far].map((path) => [path, path])));
    expect(await withheld(app)).toEqual(near.sort());
    expect(await listed(app.client)).toEqual(['Private equity/a', 'Private keys']);
    await release(app, 'Private.md');
    expect(await listed(app.client)).toContain('Private');
  });

  test('a file is not said to be taken back while the release of its folder shares it', async () => {
    const app = await startBrain({ 'Private/a.md': 'A', 'Private/b.md': 'B' });
    const withhold = (path) => app.owner.call('sources.withhold', { id: 'default', path });
    await release(app, 'Private/a.md');
    await release(app, 'Private');
    for (const path of ['Private/a.md', 'Private/b.md'])
      await expect(withhold(path)).rejects.toThrow('the folder "Private/"');
    await withhold('Private');
    expect(await listed(app.client)).toEqual([]);
  });

  test('a client cannot give a page a name that would withhold it, and the pages that link to it', async () => {
    const { client } = await startBrain({ 'a.md': 'A', 'home.md': '[[a]]' });
    for (const to of ['Private notes', 'Old/a (confidential)'])
      expect((await client.refusal('move_page', { slug: 'a', to })).message).toContain('withhold');
    expect(await listed(client)).toEqual(['a', 'home']);
  });

  test('a client can move a released page whose name says private', async () => {
    const app = await startBrain({ 'Private.md': 'A keyword of C++' });
    await release(app, 'Private.md');
    await app.client.call('move_page', { slug: 'Private', to: 'Keywords/' });
    expect(app.disk.has('Keywords/Private.md')).toBe(true);
  });

  test('the owner hears of a doubt once, and a release lifts neither a real mark nor a new doubt', async () => {
    const app = await startBrain({ 'mine.md': '#private' });
    await app.disk.write('a.md', '#status/private\n\nzebra');
    await expect.poll(() => notices(app)).toMatchObject([{ title: 'A file is withheld' }]);
    await expect(release(app, 'mine.md')).rejects.toMatchObject({ code: 'not_withheld' });
    await app.disk.write('a.md', '#status/private\n\nzebra again');
    await expectAlways(app, async () => expect(await withheld(app)).toEqual(['a.md']));
    await release(app, 'a.md');
    renameSync(app.disk.path('a.md'), app.disk.path('b.md'));
    await expect.poll(() => listed(app.client)).toEqual(['b']);
    await app.disk.write('b.md', '#status/private\n\nzebra #private');
    expect(await fetchError(app.client, 'b')).toBe('page_not_found');
    expect(notices(app)).toHaveLength(1);
  });

  test("what Logseq's settings hide is not there, from the moment they are saved", async () => {
    const config = (list) => `{;; :hidden ["/pages"]\n :hidden [${list}]}`;
    const { client, disk } = await startBrain({
      'logseq/config.edn': config('"/drafts"'),
      'drafts/a.md': 'zebra',
      'pages/b.md': 'zebra',
      'pages/c.md': 'zebra',
    });
    expect(await found(client, 'zebra')).toEqual(['pages/b', 'pages/c']);
    expect(await client.refusal('put_page', { slug: 'drafts/new', content: 'x' })).toMatchObject({
      error: 'permission_denied',
    });
    await disk.write('logseq/config.edn', config('"/drafts" "/pages/c.md"'));
    expect(await found(client, 'zebra')).toEqual(['pages/b']);
  });

  test.each([
    ['in place', () => {}],
    ['after deleting it', (path) => rmSync(path)],
  ])('a private page never shows while an editor saves it slowly %s', async (_, begin) => {
    const app = await startBrain({ 'diary.md': `${DIARY}#private\n`, 'open.md': 'Open' });
    const seen = new Set();
    let isSaving = true;
    const looking = (async () => {
      while (isSaving) for (const slug of await listed(app.client)) seen.add(slug);
    })();
    begin(app.disk.path('diary.md'));
    await delay(100);
    const file = await open(app.disk.path('diary.md'), 'w');
    for (const part of [EDITED, '#private\n']) await delay(200).then(() => file.write(part));
    await file.close();
    await settled(app);
    isSaving = false;
    await looking;
    expect([...seen]).toEqual(['open']);

    await app.disk.write('diary.md', DIARY);
    expect((await app.client.call('fetch', { id: 'diary' })).text).toBe(DIARY);
  });
});

describe('copies', () => {
  const COPIES = {
    'diary.sync-conflict-20270102-101010-ABCDEFG.md': EDITED,
    'diary (conflicted copy 2027-01-02).md': DIARY,
    'diary.sync-conflict-20270103-080000-HIJKLMN.md': 'Begun on the phone.',
    'diary 2.md': `${EDITED}And a last thought.\n`,
    'diary-LAPTOP.md': LINES.slice(0, 2).join('\n'),
    '#recycle/diary.md': DIARY,
    'Backup of my notes.md': DIARY,
  };
  const OTHERS = {
    'diary 3.md': 'The zebra clinic rang on Friday about the cat, who is fine and eats like a horse again.',
    'Work/diary.md': 'Sprint planning with the zebra team.',
    'diary of a conflict in 1914.md': 'A book that I read.',
  };
  const OPEN = ['Work/diary', 'diary 3', 'diary of a conflict in 1914'];

  test.each(['before', 'with', 'after'])('those that come %s the private page are withheld', async (when) => {
    const app = await startBrain({
      ...OTHERS,
      ...(when !== 'after' && COPIES),
      ...(when !== 'before' && { 'diary.md': PRIVATE_DIARY }),
    });
    const later = { before: { 'diary.md': PRIVATE_DIARY }, with: {}, after: COPIES }[when];
    for (const [path, text] of Object.entries(later)) await app.disk.write(path, text);
    await expectAlways(app, async () => {
      expect(await listed(app.client)).toEqual(OPEN);
      expect(await withheld(app)).toEqual(Object.keys(COPIES).sort());
    });
    await release(app, 'diary 2.md');
    expect(await listed(app.client)).toEqual([...OPEN, 'diary 2'].sort());
  });

  test('a copy of an old version is known, also once the page is gone, and copies open with their page', async () => {
    const app = await startBrain({
      'diary.md': PRIVATE_DIARY,
      'plan.md': `${'A plan that is secret. '.repeat(3)}#private`,
    });
    await app.disk.write('diary.md', '#private All of it was written anew.');
    await settled(app);
    rmSync(app.disk.path('diary.md'));
    await app.disk.write('diary (1).md', DIARY);
    await app.disk.write('plan (1).md', 'A plan that is secret. '.repeat(3));
    await expectAlways(app, async () => expect(await listed(app.client)).toEqual([]));
    await app.disk.write('plan.md', 'A plan that is secret. '.repeat(3));
    await expect.poll(() => listed(app.client)).toEqual(['plan', 'plan (1)']);
  });

  test("a client's guess at a private page is never taken for a copy, whatever happens to it later", async () => {
    const app = await startBrain({ 'diary.md': PRIVATE_DIARY, 'diary 4.md': 'Mine' });
    await app.client.call('put_page', { slug: 'diary 2', content: DIARY });
    await app.client.call('edit_page', { slug: 'diary 4', append: { text: DIARY } });
    await app.client.call('put_page', { slug: 'guess', content: DIARY });
    await app.client.call('move_page', { slug: 'guess', to: 'old/diary' });
    await app.disk.write('diary 2.md', `${DIARY}The owner's line.\n`);
    cpSync(app.disk.path('diary 2.md'), app.disk.path('diary 2 (conflict).md'));
    await expectAlways(app, async () =>
      expect(await listed(app.client)).toEqual(['diary 2', 'diary 2 (conflict)', 'diary 4', 'old/diary']),
    );
  });

  test('a like page with a title of its own is none, unless little but the title differs', async () => {
    const app = await startBrain({ 'Monday.md': `# The first visit\n\n${DIARY}\n#private\n` });
    await app.disk.write('Friday.md', `# The second visit\n\n${EDITED}`);
    await settled(app);
    expect(await listed(app.client)).toEqual(['Friday']);
    await app.disk.write('Retitled.md', `# What she said\n\n${DIARY}`);
    await settled(app);
    expect(await withheld(app)).toEqual(['Retitled.md']);
  });

  test('pages made from one template are no copies of each other', async () => {
    const day = (own) => `${DIARY}${own}\n`;
    const app = await startBrain({
      'Templates/Day.md': DIARY,
      '2027-01-01.md': day('A hard day. #private'),
      '2027-01-02.md': day('A fine day.'),
    });
    await settled(app);
    expect(await withheld(app)).toEqual([]);
  });
});

describe('a hidden folder', () => {
  const FILES = {
    'Health/2024/scan.md': DIARY,
    'Health/2024/bill.md': 'The zebra bill came to four hundred.',
    'Health/2024/x-ray.png': 'an image',
    'Health/notes.md': 'Short zebra notes on the new pills.',
    'Archive/old.md': 'Open',
  };
  const hiddenFolders = [{ source: null, path: 'Health' }];
  const start = () => startBrain(FILES, { grant: { profile: 'memory-writer', hiddenFolders } });
  const expectNothingNew = (app) =>
    expectAlways(app, async () => {
      expect(await listed(app.client)).toEqual(['Archive/old']);
      expect(await reachable(app.client, 'x-ray.png')).toBe(false);
    });

  test('that git moves in part is withheld from those it was hidden from, until it is released', async () => {
    const app = await start();
    const other = await app.connect();
    rmSync(app.disk.path('Health/2024'), { recursive: true });
    for (const name of ['scan.md', 'bill.md', 'x-ray.png'])
      await app.disk.write(`Archive/2024/${name}`, FILES[`Health/2024/${name}`]);
    await app.disk.write('Archive/2024/new.md', 'A zebra note from the other branch.');
    await expectNothingNew(app);
    expect(await found(other, 'zebra')).toHaveLength(4);
    expect(await app.client.refusal('put_page', { slug: 'Archive/2024/x', content: 'x' })).toMatchObject({
      error: 'permission_denied',
    });
    await release(app, 'Archive/2024');
    expect(await found(app.client, 'zebra')).toEqual([
      'Archive/2024/bill',
      'Archive/2024/new',
      'Archive/2024/scan',
    ]);
  });

  test.each(['moved', 'written before the old one goes'])(
    'that is renamed file by file, an edited note %s first',
    async (how) => {
      const app = await start();
      mkdirSync(app.disk.path('Body/2024'), { recursive: true });
      if (how === 'moved') renameSync(app.disk.path('Health/notes.md'), app.disk.path('Body/notes.md'));
      writeFileSync(app.disk.path('Body/notes.md'), 'Wholly other zebra words.');
      await settled(app);
      rmSync(app.disk.path('Health/notes.md'), { force: true });
      await settled(app);
      expect(await listed(app.client)).toEqual(['Archive/old']);
      for (const name of ['scan.md', 'bill.md', 'x-ray.png']) {
        renameSync(app.disk.path(`Health/2024/${name}`), app.disk.path(`Body/2024/${name}`));
        await settled(app);
      }
      await expectNothingNew(app);
    },
  );

  test("that a sync program doubles is withheld, but a client's guess at its name is not", async () => {
    const app = await start();
    await app.disk.write('Health (conflicted copy)/fresh.md', 'A new zebra note.');
    await expectNothingNew(app);
    await app.client.call('put_page', { slug: 'Health (guess)/notes', content: FILES['Health/notes.md'] });
    await app.disk.write('Health tips/sleep.md', 'Go to bed.');
    await expectAlways(app, async () =>
      expect(await listed(app.client)).toEqual(['Archive/old', 'Health (guess)/notes', 'Health tips/sleep']),
    );
  });
});

describe('attachments', () => {
  const PAGE =
    '---\ncover: "[[cover.png]]"\nbanner: img/banner.png\n---\n[[labs.pdf]] [report](att/x.pdf) ![[scan.png]] <a href="y.pdf">y</a>\n';
  const FILES = {
    'diary.md': `${PAGE}#private`,
    'labs.pdf': pdfSaying('lymphoma'),
    'att/x.pdf': pdfSaying('lymphoma report'),
    'y.pdf': pdfSaying('lymphoma letter'),
    'pages/hls__labs.md': 'file-path:: ../labs.pdf\nfile:: [labs.pdf](../labs.pdf)\n\n- lymphoma',
    'labs/1_clip.png': 'clip',
    'cover.png': 'cover',
    'img/banner.png': 'banner',
    'img/scan.png': 'scan',
    'garden.md': 'garden',
  };
  const IMAGES = ['cover.png', 'img/banner.png', 'img/scan.png', 'labs/1_clip.png'];

  async function expectHidden({ client }) {
    expect(await listed(client)).toEqual(['garden']);
    for (const query of ['lymphoma garden', 'diabetes garden'])
      expect((await client.call('search', { query, offset: 1 })).results).toEqual([]);
    for (const path of IMAGES) expect([path, await reachable(client, path)]).toEqual([path, false]);
  }

  test.each([
    ['moved to the trash', '.trash/diary.md'],
    ['swapped for a placeholder by iCloud', '.diary.md.icloud'],
  ])('of a private page stay withheld when it is %s', async (_, to) => {
    const app = await startBrain({ ...FILES, '.trash/other.md': '' });
    await expectHidden(app);
    renameSync(app.disk.path('diary.md'), app.disk.path(to));
    await settled(app);
    // A placeholder keeps its page's name.
    const slug = to.endsWith('.icloud') ? 'notes' : 'diary';
    await app.client.call('put_page', { slug, content: PAGE });
    await app.client.call('delete_page', { slug });
    renameSync(app.disk.path('att/x.pdf'), app.disk.path('att/z.pdf'));
    cpSync(app.disk.path('y.pdf'), app.disk.path('y 2.pdf'));
    await expectAlways(app, () => expectHidden(app));
    await release(app, 'labs.pdf');
    expect(await found(app.client, 'lymphoma')).toEqual(['labs.pdf', 'pages/hls__labs']);
  });

  test('open with their page, but not one that it had stopped linking to', async () => {
    const app = await startBrain(FILES);
    await app.disk.write('diary.md', PAGE.replace('![[scan.png]]', ''));
    await expect.poll(() => withheld(app)).toEqual(['img/scan.png']);
    expect(await found(app.client, 'lymphoma')).toEqual([
      'att/x.pdf',
      'labs.pdf',
      'pages/hls__labs',
      'y.pdf',
    ]);
  });

  test('one that only open pages use is listed in its own folder', async () => {
    const { client } = await startBrain({
      'Notes/a.md': '[[paper.pdf]]',
      'Files/paper.pdf': pdfSaying('zebra'),
    });
    expect(await listed(client, { folder: 'Files' })).toEqual(['Files/paper.pdf']);
  });

  test('an upload of the same name neither frees one nor tells of it', async () => {
    const app = await startBrain(FILES);
    const agent = await localAgent(app.home);
    await agent.call('file_upload', { storage_path: 'scan.png', content_base64: btoa('mine') });
    await expectAlways(app, async () => {
      expect(await reachable(app.client, 'img/scan.png')).toBe(false);
      expect(await app.client.call('get_attachment', { path: 'scan.png' })).toMatchObject({
        path: 'scan.png',
      });
    });
  });
});
