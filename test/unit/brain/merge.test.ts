import fc from 'fast-check';
import { expect, test } from 'vitest';
import { merge } from '../../../server/brain/changes/plan/merge.ts';

test('a merge holds every line that either side wrote and none that either removed, or is refused', () => {
  const fates = fc.array(fc.constantFrom('keep', 'keep', 'keep', 'drop', 'replace', 'add'), {
    minLength: 6,
    maxLength: 6,
  });
  const base = ['a', 'b', 'c', 'd', 'e', 'f', 'end'];
  const edited = (side: string, each: string[]) =>
    base.flatMap(
      (line, at) => ({ drop: [], replace: [side + line], add: [side + line, line] })[each[at]] ?? line,
    );
  let merged = 0;
  fc.assert(
    fc.property(fates, fates, (mine, theirs) => {
      const [one, other] = [edited('1', mine), edited('2', theirs)];
      const text = merge(base.join('\n'), one.join('\n'), other.join('\n'));
      if (text === null) return;
      merged++;
      const wanted = [...one, ...other].filter(
        (line) => !base.includes(line) || (one.includes(line) && other.includes(line)),
      );
      expect(text.split('\n').sort()).toEqual([...new Set(wanted)].sort());
    }),
    { seed: 3, numRuns: 1000 },
  );
  expect(merged).toBeGreaterThan(200);
});
