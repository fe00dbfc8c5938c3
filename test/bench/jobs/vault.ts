import { daysLater } from '../../../server/brain/local-day.ts';
import { seeded } from '../generate.ts';

export const BLOCK_ID = '6500aa11-2222-4333-8444-555566667777';

const CHORES = [
  'Back up the laptop',
  'Call the plumber',
  'Submit expenses',
  'Water the plants',
  'Book a train',
];
const WORK = ['Profiled the queue for [[Atlas]]', 'Reviewed the copy for [[Beacon]]', 'Ran along the river'];
const AUTHORS = ['Ada Reed', 'Bo Lind', 'Cy Marsh', 'Di Okafor'];
const FILLER = 'The committee went through the remaining points in order and left them as they were. ';

/** A person's notes as of `now`, with what a right answer about them must hold. */
export function personalVault(now: number) {
  const random = seeded(11);
  const below = (limit: number) => Math.floor(random() * limit);
  const day = (fromToday: number) => daysLater(now, fromToday);
  const times = <Item>(count: number, make: (at: number) => Item) =>
    Array.from({ length: count }, (_, at) => make(at));

  const days = times(120, (ago) => ({
    slug: `Daily/${day(-ago)}`,
    ago,
    tasks: times(3, (at) => ({
      text: CHORES[below(5)],
      due: day(below(28) - ago),
      isDone: at > 0 && random() < 0.7,
    })),
    log: `${WORK[below(3)]} on day ${ago}.`,
  }));
  const books = times(40, (at) => ({
    slug: `Books/Book ${at}`,
    author: AUTHORS[below(4)],
    rating: 1 + below(10),
  }));
  const meetings = times(12, (at) => ({
    slug: `Meetings/${day(-7 * at - 20)} ${at % 3 ? 'Atlas' : 'Beacon'} sync`,
    project: at % 3 ? 'Atlas' : 'Beacon',
    decision: `We settled point ${at}.`,
  }));
  const invoices = times(6, (at) => `Invoice INV-${2040 + at} is paid.`);

  const files: Record<string, string | Uint8Array> = {
    '.obsidian/daily-notes.json': '{"folder": "Daily", "template": "Templates/Daily"}',
    '.obsidian/templates.json': '{"folder": "Templates"}',
    'Templates/Daily.md': '## Tasks\n- [ ] Plan the day\n\n## Log\n',
    'Templates/Meeting.md': '---\ntype: meeting\n---\n# {{title}}\n\n## Decisions\n',
    'Home.md': `[[Atlas]], [[Beacon]], [[Kitchen]], [[Minutes]], [[Old plan]]\n\n${books.map(({ slug }) => `- [[${slug}]]`).join('\n')}\n`,
    'Projects/Atlas.md':
      '# Atlas\nbudget:: 42000\n\n## Risks\nThe tiles may be late. ^late\n\n## Team\n[[Priya Nair]]\n',
    'Projects/Beacon.md': '# Beacon\nbudget:: 9000\n\nPriya Nair will review it. See [[Launch list]].\n',
    'Projects/Kitchen.md': '# Kitchen\nWe have [budget:: 18500] for it.\n',
    'People/Priya Nair.md': 'Works on [[Atlas]].\n',
    'Notes/Invoices.md': `${invoices.join('\n')}\nINV-soon is not one.\n`,
    'Notes/Retry.md': '```ruby\nretry_count => 3\n```\n',
    'Notes/Retry policy.md': 'The retry count is 3, and retry_count = 3 in the old code.\n',
    'Notes/Bicycle.md': 'The bicycle is insured with Northwind until March.\n',
    'Notes/Minutes.md': times(
      140,
      (at) =>
        `## Item ${at}\n${FILLER.repeat(12)}${at === 131 ? 'The spare key is with the caretaker.' : ''}\n`,
    ).join('\n'),
  };
  for (const { slug, tasks, log } of days) {
    const lines = tasks.map(({ text, due, isDone }) => `- [${isDone ? 'x' : ' '}] ${text} 📅 ${due}`);
    files[`${slug}.md`] = `## Tasks\n${lines.join('\n')}\n\n## Log\n- ${log}\n`;
  }
  for (const { slug, author, rating } of books)
    files[`${slug}.md`] = `---\ntags: [book]\nauthor: ${author}\nrating: ${rating}\n---\n${FILLER}\n`;
  for (const { slug, project, decision } of meetings)
    files[`${slug}.md`] = `---\ntype: meeting\nproject: "[[${project}]]"\n---\n${decision}\n`;

  const graph: Record<string, string> = {
    'logseq/config.edn': '{}',
    'pages/Beds.md': `- Carrots\n  id:: ${BLOCK_ID}\n\t- Sown in May\n- Leeks\n`,
  };
  const journals = times(28, (at) => `journals/2026_02_${String(at + 1).padStart(2, '0')}`);
  for (const slug of journals) graph[`${slug}.md`] = '- Weeded the beds #garden\n';

  return { files, graph, day, days, books, meetings, invoices, journals };
}

export type Vault = ReturnType<typeof personalVault>;
