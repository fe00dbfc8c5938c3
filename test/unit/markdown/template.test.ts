import { expect, test } from 'vitest';
import { readFrontmatter } from '../../../server/markdown/frontmatter.ts';
import { mergeInto } from '../../../server/markdown/merge-into.ts';
import { fillTemplate } from '../../../server/markdown/template.ts';

const filled = (template: string, title: string) =>
  fillTemplate(template, {
    title,
    time: Date.parse('2027-01-02T09:30'),
    dateFormat: 'YYYY-MM-DD',
    dailyFormat: 'YYYY-MM-DD',
    timeFormat: 'HH:mm',
    logseq: false,
  });

const TEMPLATE = `---
plain: {{title}} # a comment
single: '{{title}}'
double: "[[{{title}}]]"
dated: {{date}} {{title}}
aliases: [{{title}}, other]
items:
  - {{title}}
block: |-
  {{title}}
made: <% tp.date.now("a: b") %>
---
# {{title}}
`;

test.each([
  "Ann's review",
  'Sprint #12 review',
  '[Draft] plan',
  'Re: "a\\b"',
  'Salt, pepper',
  '007',
  'null',
  '@home',
])('each property holds the title %j', (title) => {
  const page = filled(TEMPLATE, title).replace(/<%.*%>/, 'x');
  expect(readFrontmatter(page)?.properties).toEqual({
    plain: title,
    single: title,
    double: `[[${title}]]`,
    dated: `2027-01-02 ${title}`,
    aliases: [title, 'other'],
    items: [title],
    block: title,
    made: 'x',
  });
  expect(page).toContain(`---\n# ${title}\n`);
});

test.each(["Ann's review, part 2", '1984'])('%j gets no quotes that it does not need', (title) => {
  expect(filled('---\r\ntitle: {{title}}\r\n---\r\n', title)).toBe(`---\r\ntitle: ${title}\r\n---\r\n`);
});

test('among very many titles, those in the frontmatter get quotes and those in the text none', () => {
  const template = `---\nlist:\n${'- {{title}}\n'.repeat(2000)}---\n${'{{title}} '.repeat(100_000)}`;
  expect(filled(template, 'a: b')).toBe(
    template.replaceAll('- {{title}}', '- "a: b"').replaceAll('{{title}}', 'a: b'),
  );
});

test('a link to the title is quoted as a whole', () => {
  expect(filled('---\nup: [[{{title}}]]\n---\n', 'Lee, Ann')).toBe('---\nup: "[[Lee, Ann]]"\n---\n');
});

test("the content's numbers go into a template as they are written", () => {
  const page = mergeInto('---\nversion: # of the app\n---\n', '---\nversion: 1.10\nagent: 007\n---\n', {});
  expect(page).toBe('---\nversion: 1.10 # of the app\nagent: 007\n---\n');
});
