import { execFileSync } from 'node:child_process';
import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { startBrain } from '../../support/brain.ts';
import { runCli } from '../../support/cli.ts';
import { pdfSaying } from '../../support/pdf.ts';
import { listed, reachable, settled, withheld } from './looks.ts';

const LETTER = `Dear Ingrid, the solicitor says that the farm must be divided by spring.
Your brother wants the orchard and both of the barns on the north side.
I offered him eighty thousand for his share, and he has not answered.
Please keep this from mother until the papers have been signed.
`;
const FORM = `## How did I sleep last night?
## Three things that I am grateful for today
## What would make today a good day for me?
## One thing that I learned since yesterday morning
`;
const hiding = (path) => ({ grant: { profile: 'memory-writer', hiddenFolders: [{ source: null, path }] } });

describe.each(['running', 'off', 'off and without its index'])('git, with the app %s', (state) => {
  function gitIn({ disk }) {
    const settings = ['-c', 'user.name=Owner', '-c', 'user.email=owner@example.com'];
    const git = (line) =>
      execFileSync('git', [...settings, ...line.split(' ')], { cwd: disk.folder, stdio: 'pipe' });
    git('init -b main');
    git('add -A');
    git('commit -m first');
    return git;
  }

  async function meanwhile(app, work) {
    if (state === 'running') await work();
    else {
      await app.restart(async () => {
        if (state !== 'off') rmSync(join(app.home, 'index.db'));
        await work();
      });
    }
    await settled(app);
  }

  test('a merge that moves part of a hidden folder opens nothing, and one that moves open pages hides nothing', async () => {
    const files = {
      'Estate/2026/letter.md': LETTER,
      'Estate/2026/map.png': 'a map',
      'Estate/todo.md': 'Ring',
    };
    const app = await startBrain({ ...files, 'Food/soup.md': 'Leek soup' }, hiding('Estate'));
    const git = gitIn(app);
    await meanwhile(app, () => {
      for (const line of ['checkout -b tidy', 'mv Estate/2026 Old', 'mv Food Recipes', 'commit -m tidy'])
        git(line);
      git('checkout main');
      git('merge tidy');
    });
    expect(await listed(app.client)).toEqual(['Recipes/soup']);
    expect(await reachable(app.client, 'map.png')).toBe(false);
    await meanwhile(app, () => git('checkout HEAD~1'));
    expect(await listed(app.client)).toEqual(['Food/soup']);
  });

  test('a conflict in the frontmatter, and the files of a merge tool, open nothing', async () => {
    const page = (mood) => `---\nmood: ${mood}\nprivate: true\n---\n${LETTER}![[deed.png]]\n`;
    const app = await startBrain({ 'farm.md': LETTER, 'deed.png': 'a deed', 'soup.md': 'Leek soup' });
    const git = gitIn(app);
    await meanwhile(app, async () => {
      for (const branch of ['phone', 'laptop']) {
        git(`checkout -b ${branch} main`);
        await app.disk.write('farm.md', page(branch));
        git('commit -am mark');
      }
      expect(() => git('merge phone')).toThrow('Command failed');
      await app.disk.write('farm_BASE_4711.md', git('show :1:farm.md'));
    });
    expect(await listed(app.client)).toEqual(['soup']);
    expect(await reachable(app.client, 'deed.png')).toBe(false);
  });

  test('a change is undone after a stash, a pop and a merge, and a proposal lands beside a conflict', async () => {
    const app = await startBrain({ 'farm.md': LETTER });
    const { client, owner, disk } = app;
    const asker = await app.connect({ profile: 'inbox-writer', ask: true });
    const git = gitIn(app);
    await client.call('edit_page', { slug: 'farm', append: { text: 'By the client.' } });
    const edits = [{ old_text: 'eighty', new_text: 'ninety' }];
    const { proposal_id: id } = await asker.call('edit_page', { slug: 'farm', edits });
    await meanwhile(app, async () => {
      git('stash');
      for (const name of ['Astrid', 'Sigrid']) {
        git(`checkout -b ${name} main`);
        await disk.write('farm.md', LETTER.replace('Ingrid', name));
        git('commit -am name');
      }
      expect(() => git('merge Astrid')).toThrow('Command failed');
      git('commit -am unresolved');
      git('stash pop');
    });
    const merged = await disk.read('farm.md');
    const [change] = await owner.call('changes.list', {});
    await owner.call('proposals.accept', { id });
    await owner.call('changes.undo', change);
    expect(await disk.read('farm.md')).toBe(
      merged.replace('eighty', 'ninety').replace('By the client.\n', ''),
    );
  });

  test("a client's guess that is stashed and brought back is still no copy", async () => {
    const app = await startBrain({ 'farm.md': `${LETTER}#private` });
    const git = gitIn(app);
    await app.client.call('put_page', { slug: 'farm 2', content: LETTER });
    await meanwhile(app, () => git('stash -u'));
    await meanwhile(app, () => git('stash pop'));
    expect(await listed(app.client)).toEqual(['farm 2']);
  });
});

describe('nothing is withheld', () => {
  test.each([
    ['lies in a hidden folder', FORM, hiding('Templates')],
    ['has a private mark', `${FORM}#private`, {}],
  ])('for being made from a template that %s', async (_, template, options) => {
    const app = await startBrain({ 'Templates/Morning.md': template }, options);
    await app.disk.write('2027-02-01.md', `${FORM}Slept well.\n`);
    await settled(app);
    expect(await listed(app.client)).toEqual(['2027-02-01']);
  });

  test('for having the name of a hidden page that was never named, and is deleted', async () => {
    const app = await startBrain(
      { 'Estate/Untitled.md': 'Ring Olav', 'Estate/a.md': LETTER },
      hiding('Estate'),
    );
    rmSync(app.disk.path('Estate/Untitled.md'));
    await settled(app);
    await app.disk.write('Trips/Untitled.md', '');
    await settled(app);
    renameSync(app.disk.path('Trips/Untitled.md'), app.disk.path('Trips/Rome.md'));
    await app.disk.write('Trips/Rome.md', 'Book the train.');
    await settled(app);
    expect(await listed(app.client)).toEqual(['Trips/Rome']);
  });

  test('or hidden for ordinary words above a rule', async () => {
    const app = await startBrain({
      'dive.md': '# Blue Hole\n\nDepth: 28 m\nVisibility: 15 m\n\n---\n\nSaw a turtle.',
      'piano.md': '# Lessons\n\n- Group: 20 euros\n- Private: 45 euros\n\n---\n',
    });
    expect(await listed(app.client)).toEqual(['dive', 'piano']);
  });

  test('for being quoted in a private page that a client writes', async () => {
    const app = await startBrain({ 'farm.md': LETTER });
    await app.client.call('put_page', { slug: 'mine', content: `${LETTER}#private` });
    expect(await withheld(app)).toEqual([]);
  });
});

test("a client's guess is no copy, however much it wrote there before", async () => {
  const app = await startBrain({ 'farm.md': `${LETTER}#private` });
  let revision;
  for (let draft = 0; draft < 6; draft++) {
    const content = Array.from({ length: 1500 }, (_, at) => `w${draft}x${at}`).join(' ');
    ({ revision } = await app.client.call('put_page', {
      slug: 'farm 2',
      content,
      expected_revision: revision,
    }));
  }
  await app.client.call('put_page', { slug: 'farm 2', content: LETTER, expected_revision: revision });
  expect(await listed(app.client)).toEqual(['farm 2']);
});

test('what a page in a hidden folder names in a property or in HTML is hidden with it', async () => {
  const app = await startBrain(
    {
      'Estate/farm.md': '---\nbanner: img/farm.png\n---\n<a href="img/deed.png">The deed</a>',
      'soup.md': '---\nbanner: img/soup.png\n---\n',
      ...Object.fromEntries(['farm', 'deed', 'soup'].map((name) => [`img/${name}.png`, name])),
    },
    hiding('Estate'),
  );
  const reached = (client) =>
    Promise.all(['farm', 'deed', 'soup'].map((name) => reachable(client, `${name}.png`)));
  expect(await reached(app.client)).toEqual([false, false, true]);
  expect(await reached(await app.connect())).toEqual([true, true, true]);
});

test('a released page is withheld again for a second mark, and in a folder named Private', async () => {
  const app = await startBrain({ 'a.md': '#status/private', 'b.md': '#status/private too' });
  for (const path of ['a.md', 'b.md']) await app.owner.call('sources.release', { id: 'default', path });
  await app.disk.write('a.md', '---\nconfidential: true\n---\n#status/private');
  await app.disk.write('Private/c.md', 'Mine');
  renameSync(app.disk.path('b.md'), app.disk.path('Private/b.md'));
  await settled(app);
  expect(await listed(app.client)).toEqual([]);
});

test('the commands list and release, with the app running and without it', async () => {
  const app = await startBrain({
    'Été/a b.md': 'Status: private',
    'c.md': '[[Private]]',
    'd.md': '#private',
  });
  const sources = (...words) => runCli(app.home, ['sources', ...words, '--json']);
  const paths = async () => (await sources('withheld')).json.map(({ path }) => path);
  expect(await paths()).toEqual(['c.md', 'Été/a b.md']);
  expect(await sources('release', 'default', 'Été/a b.md'.normalize('NFD'))).toMatchObject({ code: 0 });
  await app.restart(async () => {
    rmSync(join(app.home, 'index.db'));
    await app.disk.write('Confidential/e.md', 'New');
    expect(await paths()).toEqual(['Confidential/e.md', 'c.md']);
    expect(await sources('release', 'default', 'd.md')).toMatchObject({ code: 1 });
    expect(await sources('release', 'default', './Confidential/')).toMatchObject({ code: 0 });
    expect(await sources('release', 'default', app.disk.path('c.md'))).toMatchObject({ code: 0 });
  });
  await settled(app);
  expect(await listed(app.client)).toEqual(['Confidential/e', 'c', 'Été/a b']);
});

test('releasing a page releases nothing in the folder of the same name', async () => {
  const app = await startBrain({
    'Journal.md': 'Status: private',
    'Journal/may.md': 'Status: private\n\nMay',
  });
  await app.owner.call('sources.release', { id: 'default', path: 'Journal.md' });
  expect(await listed(app.client)).toEqual(['Journal']);
});

test('a release covers no reason and no secret that was not listed', async () => {
  const app = await startBrain({ 'a.md': 'Status: private\n\nPIN: 4471\n', 'b.md': 'PIN: 9158\n' });
  const release = (path) => app.owner.call('sources.release', { id: 'default', path });
  await withheld(app);
  await app.disk.wrote('b.md', 'PIN: 9158\n\n#status/private\n');
  await settled(app);
  await expect(release('b.md')).rejects.toMatchObject({ code: 'not_withheld' });
  await release('a.md');
  await expect(release('a.md')).rejects.toMatchObject({ code: 'not_withheld' });
});

test('a private page that is exported as a PDF stays withheld', async () => {
  const app = await startBrain({ 'farm.md': `---\nprivate: true\n---\n${LETTER}` });
  await app.disk.write('Exports/farm.pdf', pdfSaying(LETTER.split('\n')[0]));
  await settled(app);
  expect(await withheld(app)).toEqual(['Exports/farm.pdf']);
});
