import { homedir } from 'node:os';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { localDay } from '../../../server/brain/local-day.ts';
import { startApp, startBrain } from '../../support/brain.ts';
import { makeDisk, scratchFolder } from '../../support/disk.ts';

test('a typed setting is understood or refused, and the preview says the same', async () => {
  const { owner, disk, clock } = await startApp({ 'Health/a.md': 'a', 'Note.md': 'b' });
  const update = (settings: object) => owner.call('sources.update', { id: 'default', ...settings });
  const preview = (places: object) => owner.call('sources.preview', { id: 'default', ...places });
  expect(await update({ hiddenFolders: [`"${join(disk.folder, 'Health')}"`] })).toMatchObject({
    hiddenFolders: ['Health'],
  });

  const inbox = join(disk.folder, 'In', 'Box');
  for (const inboxFolder of [
    inbox,
    `"${inbox}"`,
    `~/${relative(homedir(), inbox)}`,
    "'In/Box'",
    '/In/Box/',
    'In\\Box',
  ])
    expect(await update({ inboxFolder })).toMatchObject({ inboxFolder: 'In/Box' });
  for (const [typed, dailyFormat] of [
    ['yyyy-MM-dd', 'YYYY-MM-DD'],
    ['YYYY/MM/[day] DD dd', 'YYYY/MM/[day] DD dd'],
    ['YYYY-MM-DD.md', 'YYYY-MM-DD'],
  ])
    expect(await update({ dailyFormat: typed })).toMatchObject({ dailyFormat });
  expect(await preview({ dailyFolder: 'Days', dailyFormat: 'yyyy-MM-dd' })).toEqual({
    inboxFolder: 'In/Box',
    dailyNote: `Days/${localDay(clock.now())}.md`,
    faults: [],
  });

  const saved = await owner.call('sources.list');
  for (const [places, why] of [
    [{ inboxFolder: '.inbox' }, 'starts with a dot'],
    [{ inboxFolder: 'health/New' }, '"Health" is never shared'],
    [{ inboxFolder: 'Note.md' }, 'is a file'],
    [{ inboxFolder: 'What?' }, 'may not hold'],
    [{ dailyFolder: 'Health' }, 'never shared'],
    [{ templateFolder: '.templates' }, 'starts with a dot'],
    [{ dailyFormat: 'YYYY-mm-DD' }, 'each day one name'],
    [{ dailyFormat: '%Y-%m-%d' }, 'each day one name'],
    [{ dailyFormat: 'YYYY-MM-DD HH' }, 'each day one name'],
    [{ dailyFormat: 'YYYY:MM:DD' }, 'may not hold'],
  ] as const) {
    await expect(update(places)).rejects.toThrow(why);
    expect((await preview(places)).faults).toEqual([expect.stringContaining(why)]);
  }
  await expect(update({ inboxFolder: scratchFolder() })).rejects.toThrow('outside this source');
  await expect(update({ inboxFolder: '../Other' })).rejects.toThrow('without ".."');
  expect(await owner.call('sources.list')).toEqual(saved);

  await update({ hiddenFolders: ['In'] });
  expect((await preview({})).faults).toEqual([expect.stringContaining('"In" is never shared')]);
});

test('a model folder is understood or refused, and so is an origin with a wildcard', async () => {
  const { owner } = await startApp();
  const disk = await makeDisk();
  const modelFolder = disk.folder;
  await expect(owner.call('settings.update', { modelFolder })).rejects.toThrow('There is no ONNX model');
  await disk.write('model.onnx', '');
  await expect(owner.call('settings.update', { modelFolder })).rejects.toThrow('There is no tokenizer.json');
  await disk.write('tokenizer.json', '');
  expect(
    await owner.call('settings.update', { modelFolder: `"~/${relative(homedir(), modelFolder)}"` }),
  ).toMatchObject({ modelFolder });
  await expect(owner.call('settings.update', { modelFolder: join(modelFolder, 'no') })).rejects.toThrow(
    'There is no folder',
  );
  await expect(owner.call('settings.update', { allowedOrigins: ['https://*.example.com'] })).rejects.toThrow(
    'would match no page',
  );
});

test('daily notes are dated by the daily format, also after it changes', async () => {
  const { owner, client } = await startBrain({
    '.obsidian/daily-notes.json': '{"folder": "Days", "format": "DD.MM.YYYY"}',
    'Days/02.11.2020.md': '---\ndate: 2019-05-05\n---\nSwam',
    'Days/2020/12/30-12-2020.md': 'Skied',
    'Other/03.11.2020.md': 'No daily note',
  });
  const dated = () => client.call('query', { until: '2020-12-31', fields: ['file.date'], sort: 'file.date' });
  expect(await dated()).toMatchObject({
    results: [{ slug: 'Days/02.11.2020', fields: { 'file.date': '2020-11-02' } }],
  });

  await owner.call('sources.update', { id: 'default', dailyFormat: 'YYYY/MM/DD-MM-YYYY' });
  expect(await dated()).toMatchObject({
    results: [{ fields: { 'file.date': '2019-05-05' } }, { fields: { 'file.date': '2020-12-30' } }],
  });
});
