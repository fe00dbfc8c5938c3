import { writeFileSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openIndex } from '../../../server/brain/index/open-index.ts';
import { makeDisk, scratchFolder } from '../../support/disk.ts';

const PATHS = Array.from({ length: 2200 }, (_, at) => `${at}.bin`);

async function startScanning() {
  const disk = await makeDisk();
  const index = openIndex(
    { home: scratchFolder(), afterDamage: false },
    new Proxy({}, { get: () => () => {} }),
  );
  onTestFinished(index.close);
  const source = {
    id: 'notes',
    folder: disk.folder,
    logseq: false,
    formats: [],
    hidden: [],
    released: [],
    neverShared: [],
    daily: { dailyFolder: '', dailyFormat: 'YYYY-MM-DD' },
  };
  await index.configure({ sources: [source], semantic: { enabled: false } });
  const scanner = index.parts.scanners.get('notes');
  await scanner.catchUp();
  return { disk, index, scanner };
}

// Other systems report a save a little later.
test.runIf(process.platform === 'linux')(
  'catching up hears a save made since the last look for events',
  async () => {
    const { disk, index, scanner } = await startScanning();
    // What follows runs just after such a look, as a call from another thread does.
    await stat(disk.folder);
    writeFileSync(disk.path('a.md'), 'A');
    await scanner.catchUp();
    expect(index.parts.catalog.at('notes', 'a.md')).toMatchObject({ state: 'page' });
  },
);

// Other systems report saves in batches of their own.
test.runIf(process.platform === 'linux').each([
  { saves: 'saves by others', expected: [], atOnce: 100, rescans: true },
  { saves: 'its own saves', expected: PATHS, atOnce: 100, rescans: false },
  { saves: 'its own saves that pile up unheard', expected: PATHS, atOnce: PATHS.length, rescans: true },
])(
  'thousands of $saves start a scan of the whole source: $rescans',
  async ({ expected, atOnce, rescans }) => {
    const { disk, index, scanner } = await startScanning();
    const wholeScanEnded = vi.spyOn(index.parts.folders, 'metAllOf');

    // With a real clock, a stall of this process would pass for a pause between the saves.
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    scanner.expectSaves(expected);
    for (let at = 0; at < PATHS.length; at += atOnce) {
      for (const path of PATHS.slice(at, at + atOnce)) writeFileSync(disk.path(path), '');
      await nextTurn();
      vi.advanceTimersByTime(5);
    }
    vi.useRealTimers();
    await scanner.catchUp();
    expect(wholeScanEnded.mock.calls.length > 0).toBe(rescans);
  },
);
