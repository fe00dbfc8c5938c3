import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { makeDisk } from '../../support/disk.ts';

const lines = (...rows: object[]) => rows.map((row) => JSON.stringify(row)).join('\n');

test('the quality benchmark scores a set through the built server', async () => {
  const { folder } = await makeDisk({
    'corpus.jsonl': lines(
      { id: 'a', title: 'Zebra', text: 'zebra' },
      { id: 'b', title: 'Zoo', text: 'One zebra.' },
    ),
    'queries.jsonl': lines({ id: 'second', text: 'zebra' }, { id: 'missed', text: 'okapi' }),
    'answers.jsonl': lines({ id: 'second', answer: 'One zebra' }, { id: 'missed', answer: 'zebra' }),
    'qrels.tsv': 'second\tb\t1\nmissed\ta\t1\n',
  });
  const { stdout } = await promisify(execFile)(process.execPath, ['test/bench/run.js', 'quality', folder]);
  // One answer in second place and one not found: (1 / log2(3) + 0) / 2.
  expect(stdout).toMatch(/\| 2 +\| 2 +\| 0\.315 +\| 50\.0% +\| 50\.0% +\| \d{3} +\|/);
});
