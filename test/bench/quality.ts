import { basename, join } from 'node:path';
import { Command } from 'commander';
import { fetchModel } from '../support/model.ts';
import { serve } from './brainstem.ts';
import { inScratch } from './files.ts';
import { ndcgAt10, readSet } from './labelled-set.ts';
import { type Mcp, slugsOf } from './mcp.ts';
import { printTable } from './table.ts';

const command = new Command('npm run bench:quality --')
  .description("Scores the built server's search tool, over HTTP, on labelled sets.")
  .argument(
    '<sets...>',
    'folders that each hold corpus.jsonl, queries.jsonl, qrels.tsv and perhaps answers.jsonl',
  )
  .option('--meaning', 'also embed every page, and score search with meaning')
  .parse();
const model = command.opts().meaning ? await fetchModel() : undefined;

const spaced = (text: string) => text.replace(/\s+/g, ' ').trim();
const percent = (part: number, whole: number) => `${((100 * part) / whole).toFixed(1)}%`;

/** Each measure is the mean over the queries, as BrainBench's and BEIR's published figures are. */
async function score(mcp: Mcp, { queries }: ReturnType<typeof readSet>) {
  let gain = 0;
  let recalled = 0;
  let bytes = 0;
  const answered: boolean[] = [];
  for (const { text, grades, answer } of queries) {
    const result = await mcp.call('search', { query: text, limit: 10 });
    const found = slugsOf(result);
    bytes += Buffer.byteLength(JSON.stringify(result));
    // A short answer such as "four" is in other pages by chance, so only a right page's snippet counts.
    const snippets = result.results.filter(({ slug }) => grades.has(slug)).map(({ snippet }) => snippet);
    if (answer) answered.push(snippets.some((snippet) => spaced(snippet).includes(spaced(answer))));
    gain += ndcgAt10(found, grades);
    recalled += found.slice(0, 5).filter((slug) => grades.has(slug)).length / grades.size;
  }
  return {
    ndcg: (gain / queries.length).toFixed(3),
    recall: percent(recalled, queries.length),
    answered: answered.length > 0 ? percent(answered.filter(Boolean).length, answered.length) : undefined,
    bytes: bytes / queries.length,
  };
}

function measure(folder: string) {
  return inScratch(async (scratch) => {
    const set = readSet(folder);
    set.writePages(join(scratch, 'notes'));
    const server = await serve(join(scratch, 'home'), join(scratch, 'notes'));
    const { pages } = await server.indexed();
    const client = await server.connect({ profile: 'memory-reader' });
    const keywords = await score(client, set);
    if (model) await server.useModel(model);
    const meaning = model ? await score(client, set) : undefined;
    await server.stop();
    return {
      Set: basename(folder),
      Pages: pages,
      Queries: set.queries.length,
      'nDCG@10': keywords.ndcg,
      'Recall@5': keywords.recall,
      'Answer in a snippet': keywords.answered,
      Bytes: keywords.bytes,
      'nDCG@10, meaning': meaning?.ndcg,
      'Recall@5, meaning': meaning?.recall,
      'Answer in a snippet, meaning': meaning?.answered,
      'Bytes, meaning': meaning?.bytes,
    };
  });
}

const rows = [];
for (const folder of command.args) rows.push(await measure(folder));
printTable(rows);
