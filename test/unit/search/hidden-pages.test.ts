import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openEngine } from '../../support/search-engine.ts';

test('hidden pages change no result, score or snippet', async () => {
  const word = fc.constantFrom(
    ...'plan plans planning planet plant plnat pla haus hauser die der und the who ann 東京 planPlant 1.2 1.2.3 bought buy [[a]] [[b]] [[hidden/a]]'.split(
      ' ',
    ),
  );
  const words = (maxLength: number) =>
    fc.array(word, { minLength: 1, maxLength }).map((some) => some.join(' '));
  const page = fc.tuple(words(1), words(10)).map(([title, body]) => `# ${title}\n\n${body}`);
  const pages = (folder: string) =>
    fc.dictionary(
      fc.constantFrom('a', 'b', 'people/c').map((slug) => folder + slug),
      page,
    );
  const query = words(3).chain((text) =>
    fc.constantFrom(text, `"${text}"`, `${text}*`, `"${text}" plan`, [text, 'plan']),
  );

  await fc.assert(
    fc.asyncProperty(
      pages(''),
      pages('hidden/'),
      fc.array(query, { minLength: 5 }),
      async (visible, hidden, queries) => {
        const [without, beside] = [openEngine(visible), openEngine({ ...visible, ...hidden })];
        for (const each of queries) expect(await beside.search(each)).toEqual(await without.search(each));
      },
    ),
    { seed: 2, numRuns: 150 },
  );
});

test('a hidden word does not stop a typo from being corrected', async () => {
  const { find } = openEngine({ page: 'diagnosis', 'hidden/x': 'diagnosys diagnosyst' });
  expect(await find('diagnosys')).toEqual(['page']);
});

test('hidden words do not crowd out a visible completion', async () => {
  const crowd = Array.from({ length: 100 }, (_, at) => `secre${at}`).join(' ');
  const { find } = openEngine({ page: 'secretariat', 'hidden/x': crowd });
  expect(await find('secre*')).toEqual(['page']);
});
