import { renameSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { answerIn } from '../../../server/brain/gate/shown.ts';
import { indexCalls } from '../../../server/brain/index/calls.ts';
import { openIndex } from '../../../server/brain/index/open-index.ts';
import { openSources } from '../../../server/brain/sources/sources.ts';
import { openStore } from '../../../server/state/store.ts';
import { makeDisk, scratchFolder } from '../../support/disk.ts';
import { factRow, factsTable } from '../../support/pages.ts';
import { pdfSaying } from '../../support/pdf.ts';

// Through a server the watcher usually wins the race, and a missing guard goes unnoticed. Here the index
// runs in the test's own thread, so a call that follows a change is always ahead of the watcher.

const FENCE = [{ source: 'default', allow: [''], deny: ['MEDICAL'] }];
const ALL = { offset: 0, limit: 10 };
const FILES = { 'Medical/scan.md': 'zebra', 'Work/plan.md': 'Plan' };
const FACTS = factsTable(factRow(1, 'Prefers aisle seats'));
const nothing = () => {};

/** Each query by its name, with the fence first. */
const callsOf = (calls) =>
  new Proxy(calls, {
    get: (_, name) => calls[name] ?? ((fence, ...args) => calls.runQuery(fence, name, args).then(answerIn)),
  });

async function startIndex(files) {
  const disk = await makeDisk(files);
  const hidden = [];
  const index = openIndex(
    { home: scratchFolder(), afterDamage: false },
    {
      hide: async ({ to }) => void hidden.push(to.path),
      filesMoved: nothing,
      problemsFound: nothing,
      withheldFound: nothing,
      statusChanged: nothing,
      damaged: nothing,
    },
  );
  onTestFinished(index.close);
  await index.configure({
    sources: [
      {
        id: 'default',
        folder: disk.folder,
        templateFolder: null,
        daily: { dailyFolder: '', dailyFormat: 'YYYY-MM-DD' },
        released: [],
        hidden: ['Medical'],
        neverShared: [],
      },
    ],
    semantic: { enabled: false },
  });
  const scanner = index.parts.scanners.get('default');
  await scanner.catchUp();
  return { disk, hidden, scanner, parts: index.parts, calls: callsOf(indexCalls(index)) };
}

test.each([
  ['a write', (calls) => calls.reaches(FENCE, 'default', 'Health/new.md')],
  ['a read', (calls) => calls.read(FENCE, 'Health/scan')],
  ['an update', (_calls, { updater, sources }) => updater.update(sources.get('default'), ['Health/scan.md'])],
])('%s that is first to meet a renamed hidden folder has it hidden before it answers', async (_, call) => {
  const { disk, hidden, calls, parts } = await startIndex(FILES);
  renameSync(disk.path('Medical'), disk.path('Health'));
  await call(calls, parts);
  expect(hidden).toEqual(['Health']);
});

test('a page is not listed through a link that has taken the place of its folder', async () => {
  const { disk, scanner, calls } = await startIndex(FILES);
  // A file that was written a moment ago is read again whatever its folder is.
  const plan = async () => (await calls.list(FENCE, {}, 'slug', ALL)).map(({ slug }) => slug);
  await expect.poll(() => Date.now() - statSync(disk.path('Work/plan.md')).ctimeMs).toBeGreaterThan(50);
  expect(await plan()).toEqual(['Work/plan']);
  await scanner.catchUp();
  renameSync(disk.path('Work'), disk.path('Medical/Work'));
  symlinkSync('Medical/Work', disk.path('Work'));
  expect(await plan()).toEqual([]);
});

test('a PDF is withheld from the moment its drive is back until every page has been read', async () => {
  const { disk, scanner, calls } = await startIndex({ 'scan.pdf': pdfSaying('zebra') });
  renameSync(disk.folder, `${disk.folder}.away`);
  scanner.rescan();
  await scanner.catchUp();
  renameSync(`${disk.folder}.away`, disk.folder);
  writeFileSync(disk.path('mine.md'), '![[scan.pdf]] #private');
  expect(await calls.search(FENCE, 'zebra', {}, ALL)).toEqual([]);
});

test('a call that set out with the fence from before a rename is answered behind the new one', async () => {
  const [disk, home] = [await makeDisk(FILES), scratchFolder()];
  const sources = await openSources({ home, store: await openStore(home), emit: nothing });
  onTestFinished(() => sources.close());
  await sources.add({ folder: disk.folder, hiddenFolders: ['Medical'] });
  await expect.poll(async () => (await sources.status()).indexing).toBe(false);
  renameSync(disk.path('Medical'), disk.path('Health'));
  expect(await sources.index.queries((ask) => ask(FENCE)).reaches('default', 'Health/new.md')).toBe(false);
  expect(await sources.index.queries((ask) => ask(FENCE)).read('Health/scan')).toEqual([]);
});

test.each([
  ['its facts', (calls) => calls.facts(FENCE, {}, ALL)],
  ['its name', (calls) => calls.named(FENCE, 'Ann')],
])('a page that has just been made private is not found by %s', async (_, find) => {
  const { disk, calls } = await startIndex({ 'Ann.md': FACTS });
  expect(await find(calls)).toHaveLength(1);
  writeFileSync(disk.path('Ann.md'), `#private\n\n${FACTS}`);
  expect(await find(calls)).toEqual([]);
});

test('a path is not reached through a link that leads behind the fence', async () => {
  const { disk, calls } = await startIndex(FILES);
  symlinkSync('../Medical', disk.path('Work/door'));
  expect(await calls.reaches(FENCE, 'default', 'Work/new.md')).toBe(true);
  expect(await calls.reaches(FENCE, 'default', 'Work/door/new.md')).toBe(false);
});
