import { expect, test, vi } from 'vitest';
import { openPipeline } from '../../../server/brain/changes/pipeline.ts';
import { MANY_FILES } from '../../../server/brain/changes/step.ts';

const writer = vi.hoisted(() => ({ use: vi.fn() }));
vi.mock('../../../server/brain/changes/worker-on-demand.ts', () => ({ workerOnDemand: () => writer }));

test.each([
  ['is outdated', async () => null],
  ['fails', () => Promise.reject(new Error('The disk is full.'))],
])('no saves are expected any more of a large change that %s', async (_, outcome) => {
  writer.use.mockImplementation(outcome);
  const expected: number[] = [];
  const worker = { expectSaves: async (files) => void expected.push(files.length) };
  const pipeline = openPipeline({}, {}, {}, { ask: (call) => call(worker) });
  const steps = Array.from({ length: MANY_FILES + 1 }, (_step, at) => ({
    source: 'a',
    from: null,
    to: `${at}.md`,
  }));
  await Promise.allSettled([pipeline.commit({ steps })]);
  expect(expected).toEqual([steps.length, 0]);
});
