import { deepEqual, equal, match, ok } from 'node:assert/strict';
import type { Job } from './job.ts';
import { BLOCK_ID } from './vault.ts';

const slugsOf = (rows: { slug: string }[]) => rows.map(({ slug }) => slug).sort();

export const READING: Job[] = [
  {
    request: 'Open tasks due this week',
    goal: 1,
    async run({ call, vault }) {
      const { results } = await call('list_tasks', { due_after: 'today', due_before: '6d' });
      const due = vault.days
        .flatMap(({ tasks }) => tasks)
        .filter((task) => !task.isDone && task.due >= vault.day(0) && task.due <= vault.day(6));
      const linesOf = (tasks) => tasks.map((task) => `${task.due} ${task.text}`).sort();
      ok(due.length > 5);
      deepEqual(linesOf(results), linesOf(due));
    },
  },
  {
    request: 'A table of the 40 books with their properties',
    goal: 1,
    async run({ call, vault }) {
      const { results } = await call('query', { tag: 'book', fields: ['author', 'rating'] });
      deepEqual(
        new Map(results.map(({ slug, fields }) => [slug, fields])),
        new Map(vault.books.map(({ slug, ...fields }) => [slug, fields])),
      );
    },
  },
  {
    request: 'Books rated 7 or more, best first',
    goal: 1,
    async run({ call, vault }) {
      const { results } = await call('query', {
        where: 'rating >= 7',
        fields: ['rating'],
        sort: ['-rating'],
      });
      const ratings = vault.books.map(({ rating }) => rating).filter((rating) => rating >= 7);
      deepEqual(
        results.map(({ fields }) => fields.rating),
        ratings.sort((a, b) => b - a),
      );
    },
  },
  {
    request: 'Pages with `budget::` over 10,000',
    goal: 1,
    async run({ call }) {
      const { results } = await call('query', { where: 'budget > 10000' });
      deepEqual(slugsOf(results), ['Projects/Atlas', 'Projects/Kitchen']);
    },
  },
  {
    request: 'What did I work on last week?',
    goal: 1,
    async run({ call, vault }) {
      const { results } = await call('query', {
        folder: 'Daily',
        since: '7d',
        until: 'yesterday',
        include_content: true,
      });
      equal(results.length, 7);
      for (const { slug, log } of vault.days.slice(1, 8))
        ok(results.find((row) => row.slug === slug).content.includes(log));
    },
  },
  {
    request: 'Summarise a project with its meetings',
    goal: 2,
    async run({ call, vault }) {
      match((await call('get_page', { slug: '[[Atlas]]' })).content, /tiles/);
      const { results } = await call('query', {
        type: 'meeting',
        where: 'file.hasLink("Atlas")',
        include_content: true,
      });
      deepEqual(slugsOf(results), slugsOf(vault.meetings.filter(({ project }) => project === 'Atlas')));
      for (const { content } of results) match(content, /We settled/);
    },
  },
  {
    request: 'Read these eight pages',
    goal: 1,
    async run({ call, vault }) {
      const slugs = slugsOf(vault.books).slice(0, 8);
      const { results } = await call('get_page', { slugs });
      deepEqual(
        results.map(({ content }) => content),
        slugs.map((slug) => vault.files[`${slug}.md`]),
      );
    },
  },
  {
    request: 'Every line that matches `INV-\\d+`',
    goal: 1,
    async run({ call, vault }) {
      const { results } = await call('grep', { pattern: 'INV-\\d+', regex: true });
      deepEqual(
        results.map(({ text }) => text),
        vault.invoices,
      );
    },
  },
  {
    request: 'Every line that holds `retry_count => 3`',
    goal: 1,
    async run({ call }) {
      deepEqual(slugsOf((await call('grep', { pattern: 'retry_count => 3' })).results), ['Notes/Retry']);
    },
  },
  {
    request: 'Orphans',
    goal: 1,
    async run({ call }) {
      const { results } = await call('query', { folder: 'Notes', where: 'file.backlinks.isEmpty()' });
      deepEqual(slugsOf(results), ['Notes/Bicycle', 'Notes/Invoices', 'Notes/Retry', 'Notes/Retry policy']);
    },
  },
  {
    request: 'Broken links',
    goal: 1,
    async run({ call }) {
      const input = {
        source_id: 'default',
        where: '!file.unresolved.isEmpty()',
        fields: ['file.unresolved'],
      };
      const { results } = await call('query', input);
      deepEqual(slugsOf(results), ['Home', 'Projects/Beacon']);
      match(JSON.stringify(results), /Old plan/);
    },
  },
  {
    request: 'Unlinked mentions of a page',
    goal: 1,
    async run({ call }) {
      const { results } = await call('grep', { pattern: '(^|[^\\[])Priya Nair', regex: true });
      deepEqual(slugsOf(results), ['Projects/Beacon']);
    },
  },
  {
    request: 'A passage late in a 145 KB page',
    goal: 2,
    async run({ call }) {
      const { results } = await call('search', { query: 'who has the spare key' });
      match(results[0].snippet, /with the caretaker/);
      match((await call('fetch', { id: results[0].id })).text, /with the caretaker/);
    },
  },
  ...[
    ['[[Atlas#Risks]]', '## Risks\nThe tiles may be late. ^late\n\n'],
    ['Atlas#^late', 'The tiles may be late. ^late'],
    [`((${BLOCK_ID}))`, `- Carrots\n  id:: ${BLOCK_ID}\n\t- Sown in May`],
  ].map(([slug, content]): Job => ({
    request: `Follow \`${slug.replace(BLOCK_ID, 'uuid')}\``,
    goal: 1,
    run: async ({ call }) => equal((await call('get_page', { slug })).content, content),
  })),
  {
    request: 'What links to a Logseq page that has no file?',
    goal: 1,
    async run({ call, vault }) {
      const { results } = await call('get_backlinks', { slug: '[[garden]]' });
      deepEqual(
        results.map(({ from_slug }) => from_slug),
        vault.journals,
      );
    },
  },
  {
    request: 'A German question about English notes',
    goal: 2,
    async run({ call }) {
      match(JSON.stringify((await call('get_overview', {})).languages), /english/i);
      const { results } = await call('query', {
        query: 'Fahrrad Versicherung',
        queries: ['bicycle insurance'],
      });
      equal(results[0].slug, 'Notes/Bicycle');
    },
  },
];
