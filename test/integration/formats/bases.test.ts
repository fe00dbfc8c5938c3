import { expect, test } from 'vitest';
import { startBrain } from '../../support/brain.ts';

const BASE = `filters:
  and:
    - file.inFolder("Books")
    - not:
        - rating < 3
formulas:
  stars: '"*".repeat(rating / 2)'
properties:
  note.first read:
    displayName: Read
views:
  - type: table
    name: Best
    limit: 2
    order: [file.name, formula.stars, first read]
    sort:
      - property: note.rating
        direction: DESC
  - type: cards
    name: By author
    filters: author == this
  - type: table
    name: Broken
    filters: rating >
`;
const book = (rating, author, more = '') => `---\nrating: ${rating}\nauthor: "[[${author}]]"\n${more}---\n`;
const FILES = {
  'Books.base': BASE,
  'Books/Dune.md': book(8, 'Frank', 'first read: 2020-05-01\n'),
  'Books/Emma.md': book(6, 'Jane'),
  'Books/Persuasion.md': book(4, 'Jane'),
  'Books/Dull.md': book(1, 'Jane'),
  'Books/Diary.md': `${book(10, 'Jane')}#private`,
  'Jane.md': '# Jane\n\n## Books\n![[Books.base#By author]]\n\n## Life\nShort.\n',
};

test('where bases are not shared, only a code block runs', async () => {
  const block =
    '> [!note]\r\n> ```base\r\n> filters:\r\n>   or:\r\n>     - file.ext == "png"\r\n>     - rating > 7\r\n> ```\r\n';
  const shownAsCode = '````md\n```base\nfilters: rating\n```\n````\n';
  const { client } = await startBrain({
    ...FILES,
    'open.png': 'image',
    'closed.png': 'image',
    'Secret.md': '![[closed.png]] #private',
    'Home.md': `![[Books.base]]\n\n${block}\n${shownAsCode}\n\`\`\`base\nviews: 3\n\`\`\`\n`,
  });
  const { views } = await client.call('get_page', { slug: 'Home' });
  expect(views).toMatchObject([
    { results: [{ slug: 'Books/Dune' }, { slug: 'open.png' }], total: 2 },
    { error: 'It is not a valid base: views is not as Obsidian writes it.' },
  ]);
});
