import { deepEqual, doesNotMatch, match } from 'node:assert/strict';
import { canvasOf, docxOf, paragraph } from '../../support/format-samples.ts';
import type { Job } from './job.ts';

const SCENE = 'N4KAkARALgngDgUwgLgAQQQDwMYEMA2AlgCYBOuA7hADTgQBuCpAzoQPYB2KqATL\n\n'.repeat(900);

export const FORMAT_FILES = {
  'Books.base': `filters: file.hasTag("book")
views:
  - type: table
    name: Best
    filters: rating >= 7
    order: [file.name, rating]
`,
  'Projects/Map.canvas': canvasOf(
    [{ text: 'Risk: the shard has no replica' }, { file: 'Projects/Atlas.md' }],
    [{ fromNode: 'n0', toNode: 'n1', label: 'blocks' }],
  ),
  'Files/Quote.docx': docxOf(paragraph('Quote', 'Heading1') + paragraph('The joinery comes to 8,400 euros.')),
  'Files/expenses.csv': 'date,item,eur\n2026-11-02,Quartz worktop,2150\n',
  'Files/cabin.txt': 'The cabin stopcock is under the flamingo.\n',
  'Sketch.excalidraw.md': `---\nexcalidraw-plugin: parsed\n---\n# Excalidraw Data\n## Text Elements\nLoad balancer ^a1\n\n%%\n## Drawing\n\`\`\`compressed-json\n${SCENE}\`\`\`\n%%`,
};

function question(format: string, query: string, answer: RegExp): Job {
  return {
    request: `A question whose answer is in a .${format}`,
    goal: 1,
    async run({ call }) {
      const { results } = await call('search', { query });
      match(JSON.stringify(results[0]), answer);
    },
  };
}

export const FORMATS: Job[] = [
  {
    request: 'The rows of a base',
    goal: 1,
    async run({ call, vault }) {
      const { views } = await call('get_page', { slug: 'Books.base' });
      const slugsOf = (rows: { slug: string }[]) => rows.map(({ slug }) => slug).sort();
      deepEqual(slugsOf(views[0].results), slugsOf(vault.books.filter(({ rating }) => rating >= 7)));
    },
  },
  {
    request: 'What is on the canvas?',
    goal: 1,
    async run({ call }) {
      const { content } = await call('get_page', { slug: 'Map.canvas' });
      match(content, /no replica" → Card 2 \[\[Projects\/Atlas\]\]: blocks/);
    },
  },
  question('docx', 'what does the joinery cost', /8,400/),
  question('csv', 'price of the worktop', /2150/),
  question('txt', 'where is the stopcock', /flamingo/),
  {
    request: 'What does the drawing say?',
    goal: 1,
    async run({ call }) {
      const answer = await call('get_page', { slug: 'Sketch.excalidraw' });
      match(answer.content, /Load balancer/);
      doesNotMatch(JSON.stringify(answer), /N4KA|next_offset/);
    },
  },
];
