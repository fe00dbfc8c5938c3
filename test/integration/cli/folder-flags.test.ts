import { symlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { startBrain } from '../../support/brain.ts';
import { adminWords, runCli } from '../../support/cli.ts';
import { makeDisk, scratchFolder } from '../../support/disk.ts';

const NOTES = { 'Work/Plans/a.md': 'A', 'Health/Lab/b.md': 'B' };

async function start() {
  const app = await startBrain(NOTES);
  const { folder } = app.disk;
  symlinkSync(join(folder, 'Health'), join(folder, 'Medical'), 'junction');
  const env = { HOME: dirname(folder), USERPROFILE: dirname(folder) };
  return {
    ...app,
    folder,
    rescope: (flags: string[], cwd?: string) =>
      runCli(app.home, [...adminWords(`rescope ${app.client.connectionId}`), ...flags], { env, cwd }),
    slugs: async () => (await app.client.call('list_pages')).results.map(({ slug }) => slug),
  };
}

test('a folder that starts with dots counts from the working directory', async () => {
  const { rescope, folder, slugs } = await start();
  const flags = '--read-folder . --write-folder ./Plans --ask --edit-folder ../Work/Plans/';
  const { stdout } = await rescope(flags.split(' '), join(folder, 'Work'));
  expect(stdout).toMatch(/Reads only +default:Work\nWrites only +default:Work\/Plans\n/);
  expect(stdout).toMatch(/Without asking +default:Work\/Plans\n/);
  expect(await slugs()).toEqual(['Work/Plans/a']);
});

test('a folder outside the sources is refused, however it is typed', async () => {
  const { rescope, folder, home } = await start();
  for (const [typed, cwd] of [
    ['.', scratchFolder()],
    ['default:./Work', scratchFolder()],
    ['..', folder],
    [`default:${home}`, folder],
  ])
    expect(await rescope(['--hide-folder', typed], cwd)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('is outside'),
    });
});

test('a folder that starts with dots must exist', async () => {
  const { rescope, folder } = await start();
  expect(await rescope(['--hide-folder', './Health'], join(folder, 'Work'))).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('there is no'),
  });
});

test('a rule for every folder gets its line', async () => {
  const { rescope } = await start();
  expect((await rescope(['--ask', '--edit-folder', '/'])).stdout).toMatch(/Without asking +every folder/);
});

test('a hidden folder may be named through a link, or by its full path after its source', async () => {
  const { rescope, folder, slugs } = await start();
  const spellings = [
    'Medical',
    'default:medical/Lab',
    `default:${folder}/Health`,
    `default:~/${basename(folder)}/Health`,
  ];
  for (const typed of spellings) {
    expect((await rescope(['--hide-folder', typed])).code).toBe(0);
    expect(await slugs()).toEqual(['Work/Plans/a']);
  }
});

test('sources add hides what a link leads to, and says what is never shared', async () => {
  const { home, folder, slugs } = await start();
  const { stderr } = await runCli(home, ['sources', 'add', 'default', folder, '--hide-folder', 'Medical']);
  expect(stderr).toBe('Never shared: Health.\n');
  expect(await slugs()).toEqual(['Work/Plans/a']);
});

test('sources add never hides the whole source', async () => {
  const [home, { folder }] = [scratchFolder(), await makeDisk(NOTES)];
  const add = async (typed: string, cwd = folder) =>
    (await runCli(home, ['sources', 'add', 'work', folder, '--hide-folder', typed, '--json'], { cwd })).json;
  expect(await add('')).toMatchObject({ hiddenFolders: [] });
  for (const typed of ['.', '/', folder]) expect(await add(typed)).toMatchObject({ error: 'usage' });
  expect(await add('.', join(folder, 'Health'))).toMatchObject({ hiddenFolders: ['Health'] });
});

test('rescope warns only of folders that it stops hiding', async () => {
  const { rescope } = await start();
  await rescope(['--hide-folder', 'default:Medical/Lab', '--hide-folder', 'Work']);
  expect((await rescope(['--hide-folder', 'health'])).stderr).toMatch(/leaves out: Work\.\n$/);
});

test('a release and its withdrawal count dots from the working directory too', async () => {
  const page = 'password: Xk42!pqrsT\n';
  const { home, disk, owner } = await startBrain({
    'Servers.md': page,
    'Work/Servers.md': `# Work\n${page}`,
  });
  const run = (command: string, cwd: string) =>
    runCli(home, ['sources', command, 'default', './Servers.md'], { cwd });
  const released = () => owner.call('sources.released', { id: 'default' });
  expect(await runCli(home, ['sources', 'release', 'default', '.'], { cwd: home })).toMatchObject({
    code: 1,
  });
  await run('release', disk.path('Work'));
  expect(await released()).toEqual(['Work/Servers']);
  await run('withhold', disk.path('Work'));
  expect(await released()).toEqual([]);
});
