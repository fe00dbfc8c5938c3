import { fork } from 'node:child_process';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { runCli, serve, serveStdio } from './brainstem.ts';
import { timeHeavyCalls } from './fairness.ts';
import { writePage } from './files.ts';
import { type Mcp, mcpAt, slugsOf } from './mcp.ts';
import { timeScreens } from './screens.ts';
import { elapsedMs, timeEach } from './timing.ts';
import {
  CLIENTS,
  timeOtherTools,
  timePuts,
  timeReads,
  type Timings,
  type Work,
  workOf,
} from './workloads.ts';

export interface Vault {
  folder: string;
  paths: string[];
  queries: (count: number) => string[];
}

const SETTLE_MS = 5000;
const TOKENS = 20;
const ATTACHMENT = { path: 'bench/dot.png', bytes: Buffer.from('89504e470d0a1a0a', 'hex') };

export async function measureFloor({ calls, alone, together }: Work) {
  const child = fork(new URL('floor.js', import.meta.url));
  const mcp = mcpAt((await once(child, 'message'))[0]);
  const send = (query: string) => mcp.call('search', { query });
  await timeEach(Array(calls * 5).fill(''), send);
  const timings: Timings = new Map([
    ['bare koa', await timeEach(alone, send)],
    [`bare koa, ${CLIENTS} clients`, await timeEach(together, send, CLIENTS)],
  ]);
  child.disconnect();
  return timings;
}

export async function measurePeer(peer: Mcp, work: Work) {
  const { timings } = await timeReads(peer, work);
  return timings.set('put_page', (await timePuts(peer, work.warmUp)).timing);
}

export async function measureBrainstem(home: string, vault: Vault, work: Work, model: string | undefined) {
  const figures = new Map<string, number>();
  writePage(vault.folder, ATTACHMENT.path, ATTACHMENT.bytes);
  const client = await indexAndConnect(home, vault, figures);

  const start = performance.now();
  const server = await serve(home, vault.folder);
  await client.call('search', { query: vault.queries(1)[0] });
  figures.set('Start to first answer, index warm, ms', performance.now() - start);
  await server.indexed();
  await delay(SETTLE_MS);
  figures.set('Memory, idle, MB', (await server.usage()).megabytes);

  const { timings, slugs } = await timeReads(client, work);
  const loaded = await server.usage();
  figures.set('Memory, loaded, MB', loaded.megabytes);

  const fenced = await server.connect({ profile: 'memory-reader', hiddenFolders: someFolders(vault.paths) });
  const behindFence = await timeReads(fenced, workOf(vault.queries, work.calls));
  for (const [name, timing] of behindFence.timings) timings.set(`${name}, fenced`, timing);

  const operator = await server.connect({ profile: 'operator' });
  await timeTheRest(operator, { timings, slugs }, vault, work);
  const tools = await client.tools();
  timings.set('POST /token', await timeEach([...Array(TOKENS).keys()], fenced.newToken));

  const stdio = await serveStdio(home);
  const agent = (await server.owner.call('connections.list')).find(
    ({ approvedBy }) => approvedBy === 'local',
  );
  await server.owner.call('connections.rescope', { id: agent.id, grant: { profile: 'operator' } });
  const overStdio = await timeReads(stdio, workOf(vault.queries, work.calls));
  await timeTheRest(stdio, overStdio, vault, work);
  await stdio.stop();
  const screens = await timeScreens(server.owner, vault.queries(work.calls));

  figures.set('Saved file to searchable, ms', await elapsedMs(() => saveAndFind(vault.folder, client)));
  figures.set(
    'Longest main-thread stall, serving, ms',
    Math.max(loaded.stallMs, (await server.usage()).stallMs),
  );
  figures.set('`brainstem status`, ms', (await timeEach([1, 2, 3, 4, 5], () => runCli(home, 'status'))).p50);
  figures.set('Tool list, KB', JSON.stringify(tools).length / 1024);

  if (model) {
    figures.set(
      'Embedding, pages/s',
      (1000 * vault.paths.length) / (await elapsedMs(() => server.useModel(model))),
    );
    const search = (query: string) => client.call('search', { query });
    timings.set('search, with meaning', await timeEach(vault.queries(work.calls), search));
    figures.set('Memory, with the model, MB', (await server.usage()).megabytes);
  }
  const heavy = await timeHeavyCalls({ ...server, busy: operator, other: client }, vault);
  await server.stop();
  return { timings, stdio: overStdio.timings, screens, heavy, figures };
}

/** Adds the timing of every tool that `timeReads` left out. */
async function timeTheRest(
  mcp: Mcp,
  { timings, slugs }: { timings: Timings; slugs: string[] },
  vault: Vault,
  work: Work,
) {
  const puts = await timePuts(mcp, work.warmUp);
  timings.set('put_page', puts.timing);
  const others = await timeOtherTools(mcp, vault.queries(work.calls), slugs, puts.slugs, ATTACHMENT);
  for (const [name, timing] of others) timings.set(name, timing);
  for (const { name } of await mcp.tools())
    if (!timings.has(name)) console.warn(`No workload times ${name}.`);
}

/** The first run. The client's token and the port outlast it. */
async function indexAndConnect(home: string, { folder }: Vault, figures: Map<string, number>) {
  const start = performance.now();
  const server = await serve(home, folder);
  const { pages } = await server.indexed();
  figures.set('First index, from launch, pages/s', (1000 * pages) / (performance.now() - start));
  const { megabytes, stallMs } = await server.usage();
  figures.set('Memory, after the first index, MB', megabytes);
  figures.set('Longest main-thread stall, indexing, ms', stallMs);

  await server.owner.call('settings.update', { writeLimitPages: 100_000 });
  const client = await server.connect({ profile: 'memory-writer' });
  await delay(SETTLE_MS);
  await server.stop();
  figures.set('index.db, MB', statSync(join(home, 'index.db')).size / 2 ** 20);
  return client;
}

/** Up to twenty folders, never all, to hide from the fenced client. */
function someFolders(paths: string[]) {
  const folders = new Set(
    paths.filter((path) => path.includes('/')).map((path) => path.replace(/\/[^/]*$/, '')),
  );
  const hidden = [...folders].filter((_, at) => at % 5 === 4).slice(0, 20);
  return ['bench', ...hidden].map((path) => ({ source: null, path }));
}

async function saveAndFind(folder: string, client: Mcp) {
  writePage(folder, 'bench/saved.md', 'A quokkazebra.\n');
  while (!slugsOf(await client.call('search', { query: '"quokkazebra"' })).includes('bench/saved'))
    await delay(5);
}
