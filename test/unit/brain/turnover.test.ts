import { expect, onTestFinished, test, vi } from 'vitest';
import { turnoverLog } from '../../../server/brain/sync/turnover.ts';

const arrival = (path: string, digest = path) => ({ path, loaded: { outcome: 'parsed', file: { digest } } });
const departure = (path: string, digest = path) => ({ path, known: { digest }, loaded: { outcome: 'gone' } });

/** `scan` gives the paths that are reported after these updates. */
function start(isScanning = () => false) {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const log = turnoverLog(isScanning);
  return async function scan(updates) {
    let reported: string[] = [];
    log.onReport(async (_source, files) => void (reported = files.map(({ path }) => path)));
    log.note('notes', updates, []);
    await log.report('notes');
    return reported;
  };
}

test('the files of a large import are neither reported nor kept', async () => {
  const scan = start();
  expect(await scan(Array.from({ length: 30_000 }, (_, at) => arrival(`${at}.md`)))).toHaveLength(0);
  expect(await scan([departure('old.md', '1.md')])).toEqual([]);
});

test('a file is reported again only with another that has its bytes', async () => {
  const scan = start();
  await scan([arrival('a.md'), arrival('b.md')]);
  expect(await scan([])).toEqual([]);
  expect(await scan([arrival('c.md')])).toEqual(['c.md']);
  expect(await scan([departure('old.md', 'a.md')])).toEqual(['a.md', 'old.md']);
});

test.each([false, true])('after five seconds a file is kept only during a scan: %s', async (isScanning) => {
  const scan = start(() => isScanning);
  await scan([arrival('a.md')]);
  vi.advanceTimersByTime(5000);
  expect(await scan([departure('old.md', 'a.md')])).toHaveLength(isScanning ? 2 : 0);
});
