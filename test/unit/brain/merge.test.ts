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

const [BEFORE, AFTER] = ['## Mon\n- pills\n', '## Mon\n- pills\n- [ ] walk\n'];

test.each([
  ['ticked, and written again below', '## Mon\n- pills\n- [x] walk\n\n## Tue\n- [ ] walk\n', null],
  ['ticked, and written again above', '## Tue\n- pills\n- [ ] walk\n\n## Mon\n- pills!\n- [x] walk\n', null],
  ['left, and written again below', `${AFTER}\n## Tue\n- [ ] walk\n`, `${BEFORE}\n## Tue\n- [ ] walk\n`],
  ['left, and written again above', `## Tue\n- [x] walk\n\n${AFTER}`, `## Tue\n- [x] walk\n\n${BEFORE}`],
])("taking out a task that was %s never takes the other day's", (_how, current, merged) => {
  expect(merge(AFTER, BEFORE, current)).toBe(merged);
});

test('a deleted line counts as put back only under its own heading', () => {
  const restore = (current) => merge(BEFORE, AFTER, current, { already: 'in section' });
  expect(restore('## Mon\n- [ ] walk\n- pills\n')).toBe('## Mon\n- [ ] walk\n- pills\n');
  expect(restore(`## Sun\n- [ ] walk\n# Next\n${BEFORE}`)).toBe(`## Sun\n- [ ] walk\n# Next\n${AFTER}`);
});

test.each(['\n', '\r\n', '\r'])('lines that end in %j merge though the last has no ending', (end) => {
  const text = (...lines) => lines.join(end);
  expect(merge(text('a', 'b', 'client'), text('a', 'b'), text('a', 'b', 'client', 'owner'))).toBe(
    text('a', 'b', 'owner'),
  );
});

test.each([
  [
    'a sentence has its words',
    '- a\n- call Ann\n',
    '- a\n',
    '- do call Ann soon\n- a\n- call Ann\n',
    '- do call Ann soon\n- a\n',
  ],
  [
    'another has its first word',
    '- a\n- Buy 🥛\n',
    '- a\n',
    '- Buy 🍞 bread\n- a\n- Buy 🥛\n',
    '- Buy 🍞 bread\n- a\n',
  ],
  ['the page had a blank line', 'a\n\nb\n', '', 'a\n\nb\nmine\n', 'mine\n'],
  ['lines were nested under it', '- a\n- b\n', '- a\n', '- a\n- b\n\t- mine\n', null],
  ['its key got another item', 'n: 1\ntags:\n  - a\n', 'n: 1\n', 'n: 1\ntags:\n  - a\n  - mine\n', null],
  [
    'it was put back under a renamed heading',
    '## A\n- 1\n',
    '## A\n- 1\n- 2\n',
    '## B\n- 2\n- 1\n',
    '## B\n- 2\n- 1\n',
  ],
])('a change is taken out rightly, or not at all, where %s', (_what, from, to, current, merged) => {
  expect(merge(from, to, current, { already: 'in section' })).toBe(merged);
});

test('two lists that are begun under one heading share it, and two blocks of code stay whole', () => {
  const withLog = (...lines) => `# Ann\n\n## Log\n\n${lines.join('\n')}\n`;
  expect(merge('# Ann\n', withLog('- b'), withLog('- a'))).toBe(withLog('- a', '- b'));
  expect(merge('# Ann\n', withLog('```', 'b', '```', 'Run it.'), withLog('```', 'a', '```'))).toContain(
    '```\nb\n```',
  );
});

test.each([
  ['is taken out below a new paragraph', 'a\n\nb\n', 'a\n', 'a\n\nmine\n\nb\n', 'a\n\nmine\n'],
  ['is taken out where the one above is gone', 'a\n\nb\n\nc\n', 'a\n\nb\n', 'a\n\nc\n', 'a\n'],
  ['is gone, and the one above is taken out', 'a\n\nb\n\nc\n', 'a\n\nc\n', 'a\n\nb\n', 'a\n'],
  ['is gone, and the one above is put back', 'a\n\nc\n', 'a\n\nb\n\nc\n', 'a\n', 'a\n\nb\n'],
  ['stays if the owner wrote inside it', 'a\n\nb\n\nc\n', 'a\n', 'a\n\nb\n\nmine\n\nc\n', null],
])("a page's last paragraph %s", (_what, from, to, current, merged) => {
  expect(merge(from, to, current, { already: 'in section' })).toBe(merged);
});

test.each(['\n', '\r\n', '\r'])(
  "the owner's last line, with no %j after it, stays above a new section",
  (end) => {
    const text = (...lines) => lines.join(end);
    expect(merge(text('a', ''), text('a', '', '## New', 'client', ''), text('a', 'mine'))).toBe(
      text('a', 'mine', '', '## New', 'client'),
    );
  },
);
