import { type Mcp, slugsOf } from './mcp.ts';
import { timeEach, type Timing } from './timing.ts';

export type Timings = Map<string, Timing>;

export const CLIENTS = 16;
const WRITES = 100;

const cycle = <Item>(items: Item[], count: number) =>
  Array.from({ length: count }, (_, at) => items[at % items.length]);

/** The same for every server in a run. */
export interface Work {
  calls: number;
  warmUp: string[];
  alone: string[];
  together: string[];
}

export function workOf(queries: (count: number) => string[], calls: number): Work {
  return { calls, warmUp: queries(calls), alone: queries(calls), together: queries(calls * 2) };
}

/** Searches, then reads of the pages that they found. GBrain takes the same calls. */
export async function timeReads(mcp: Mcp, { calls, warmUp, alone, together }: Work) {
  const timings: Timings = new Map();
  const found = new Set<string>();
  async function search(query: string) {
    for (const slug of slugsOf(await mcp.call('search', { query, limit: 10 }))) found.add(slug);
  }
  const fetchPage = (id: string) => mcp.call('fetch', { id });

  await timeEach(warmUp, search);
  timings.set('search', await timeEach(alone, search));
  timings.set(`search, ${CLIENTS} clients`, await timeEach(together, search, CLIENTS));
  if (found.size === 0) throw new Error('No search found a page. Does the server hold these pages?');

  const slugs = cycle([...found], calls * 7);
  await timeEach(slugs.splice(0, calls), fetchPage);
  timings.set('fetch', await timeEach(slugs.splice(0, calls), fetchPage));
  timings.set('get_page', await timeEach(slugs.splice(0, calls), (slug) => mcp.call('get_page', { slug })));
  timings.set(`fetch, ${CLIENTS} clients`, await timeEach(slugs, fetchPage, CLIENTS));
  const offsets = [...Array(calls).keys()];
  timings.set(
    'list_pages',
    await timeEach(offsets, (offset) => mcp.call('list_pages', { limit: 50, offset })),
  );
  return { timings, slugs: cycle([...found], calls) };
}

/** New pages, under a name that no earlier run has used. */
export async function timePuts(mcp: Mcp, queries: string[]) {
  const run = Date.now();
  const slugs = Array.from({ length: WRITES }, (_, at) => `bench/${run}-${at}`);
  const timing = await timeEach([...slugs.entries()], ([at, slug]) =>
    mcp.call('put_page', {
      slug,
      content: `# Note ${run} ${at}\n\n${queries.slice(at, at + 30).join('. ')}.\n\n- [ ] Call ${run}\n`,
    }),
  );
  return { timing, slugs };
}

/** Every tool that the two above leave out. `read` are pages of the vault, and `written` are ours to change. */
export async function timeOtherTools(
  mcp: Mcp,
  queries: string[],
  read: string[],
  written: string[],
  attachment: { path: string; bytes: Buffer },
) {
  const timings: Timings = new Map();
  async function time<Input>(
    tool: string,
    inputs: Input[],
    argumentsFor: (input: Input) => object,
    name = tool,
  ) {
    const answers = [];
    timings.set(
      name,
      await timeEach(inputs, async (input) => answers.push(await mcp.call(tool, argumentsFor(input)))),
    );
    return answers;
  }
  const some = read.slice(0, WRITES);

  await time('query', queries.slice(0, WRITES), (query) => ({ query, since: '2022-01-01' }));
  await time(
    'query',
    some,
    () => ({ where: 'date > "2024-01-01"', sort: ['-date'], fields: ['tags'] }),
    'query, where',
  );
  await time('grep', queries.slice(0, WRITES), (pattern) => ({ pattern }));
  await time('grep', some, () => ({ pattern: 'the' }), 'grep, common text');
  await time('grep', some, () => ({ pattern: 'qxz' }), 'grep, three rare letters');
  await time('list_tasks', some, () => ({}));
  await time('list_tasks', some, () => ({ query: 'ask' }), 'list_tasks, query');
  for (const tool of ['whoami', 'get_overview', 'get_stats']) await time(tool, some, () => ({}));
  for (const tool of ['get_links', 'get_backlinks', 'get_timeline'])
    await time(tool, some, (slug) => ({ slug }));
  await time('get_attachment', some, () => ({ path: attachment.path }));
  if ((await mcp.tools()).some(({ name }) => name === 'file_list')) {
    await time('file_list', some, () => ({}));
    await time('file_url', some, () => ({ storage_path: attachment.path }));
    await time('file_upload', written, (slug) => ({
      storage_path: `${slug}.png`,
      content_base64: attachment.bytes.toString('base64'),
    }));
    await time('sync_brain', some.slice(0, 3), () => ({}));
  }

  await time('capture', written, (slug) => ({ content: `A thought on ${slug}` }));
  await time('add_timeline_entry', written, (slug) => ({ slug, date: '2026-01-02', summary: 'Met Ann' }));
  const edited = await time('edit_page', written, (slug) => ({ slug, append: { text: 'One more line.' } }));
  const versions = await time('get_versions', written, (slug) => ({ slug }));
  await time('revert_version', [...edited.entries()], ([at, { slug, revision }]) => ({
    slug,
    version_id: versions[at].results[0].version_id,
    expected_revision: revision,
  }));

  const [first] = written;
  const tasks = await mcp.call('list_tasks', {
    folder: first.slice(0, first.lastIndexOf('/')),
    limit: written.length,
  });
  await time('update_task', tasks.results, ({ task_id }) => ({ task_id, status: 'done' }));
  await time('edit_many', written, (slug) => ({
    where: `file.path == "${slug}.md"`,
    properties: { seen: true },
  }));

  const facts = await time('remember', written, (slug) => ({
    fact: `${slug} is due`,
    provenance: 'bench',
    entity: slug,
  }));
  await time('recall', queries.slice(-WRITES), (query) => ({ query }));
  await time('entity', some, (name) => ({ name }));
  await time('context_pack', some, (entities) => ({ entities }));
  await time('delta', some, () => ({ since: new Date(Date.now() - 1000).toISOString() }));
  await time('forget', facts, ({ id }) => ({ id }));

  const moved = await time('move_page', written, (slug) => ({ slug, to: `${slug}-moved` }));
  await time('delete_page', moved, ({ slug, revision }) => ({ slug, expected_revision: revision }));
  await time('restore_page', moved, ({ slug }) => ({ slug }));
  return timings;
}
