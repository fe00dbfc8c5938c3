// `npm run soak -- [MINUTES]`: 16 mixed clients while files change, proposals are decided, tokens refresh and the tunnel dies.
import { renameSync, rmSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { KEPT_EVENTS, openEventLog } from '../../server/audit/event-log.ts';
import { openDatabase } from '../../server/platform/sqlite.ts';
import { refreshWith, signIn } from '../support/oauth.ts';
import { startTunnels } from '../support/tunnels/index.ts';
import { serve } from './brainstem.ts';
import { inScratch, pagesIn, writePage } from './files.ts';
import { generateVault, seeded } from './generate.ts';
import { printTable } from './table.ts';

const MINUTES = Number(process.argv[2] ?? 20);
const CLIENTS = 16;
const PROFILES = ['memory-reader', 'inbox-writer', 'memory-writer', 'operator'] as const;
const SAMPLES = 10;

const random = seeded(11);
const pick = <Item>(items: readonly Item[]) => items[Math.floor(random() * items.length)];
const tally = new Map<string, number>();
const count = (what: string) => tally.set(what, (tally.get(what) ?? 0) + 1);

/** Starts the record of use nearly full, so that the run crosses its cap. */
function fillLog(home: string) {
  mkdirSync(home);
  const log = openEventLog(home);
  const row = { at: Date.now(), event: 'tool_called', outcome: 'ok', connectionId: 'earlier' } as const;
  log.append(
    Array.from({ length: KEPT_EVENTS - 5000 }, (_, at) => ({ row: { ...row, id: at + 1 }, pages: [] })),
  );
  log.close();
}

function eventsKept(home: string) {
  const db = openDatabase(join(home, 'activity.db'), { readOnly: true });
  const { events } = db.prepare('SELECT count(connection_id) AS events FROM events').get();
  db.close();
  return events;
}

function nextCall(profile: string, slugs: string[], own: string): [string, object] {
  const slug = pick(slugs);
  const word = pick(slugs).split('/').at(-1);
  const reads = [
    ['search', { query: word }],
    ['fetch', { id: slug }],
    ['get_page', { slug }],
    ['get_backlinks', { slug }],
    ['list_pages', {}],
    ['recall', { query: word }],
    ['query', { where: 'file.size > 3000', sort: ['-file.mtime'], limit: 10 }],
    ['grep', { pattern: word }],
    ['list_tasks', {}],
  ];
  const adds = [
    ['capture', { content: `Note on ${word}` }],
    ['remember', { fact: `Likes ${word}`, provenance: 'soak' }],
  ];
  const edits = [
    ['edit_page', { slug, properties: { seen: Date.now() } }],
    ['put_page', { slug: own, content: `See [[${slug}]]` }],
    ['move_page', { slug: own, to: `${own}-moved` }],
    ['delete_page', { slug: `${own}-moved` }],
    ['edit_many', { folder: 'soak', properties: { round: Date.now() } }],
  ];
  if (profile === 'memory-reader' || random() < 0.9) return pick(reads);
  // An inbox writer's edit becomes a proposal.
  return pick([...adds, ...(profile === 'inbox-writer' ? edits.slice(0, 1) : edits)]);
}

await inScratch(async (scratch) => {
  const [home, notes] = [join(scratch, 'home'), join(scratch, 'notes')];
  generateVault(notes, 2000);
  const slugs = pagesIn(notes).map((path) => path.slice(0, -'.md'.length));
  fillLog(home);
  const tunnels = await startTunnels();
  const brainstem = await serve(home, notes, tunnels.env);
  const { owner } = brainstem;
  await brainstem.indexed();
  await owner.call('settings.update', { writeLimitPages: 1e6 });
  await tunnels.pointProbe(owner);
  await owner.call('exposure.start', { mode: 'funnel' });
  for (let tries = 0; tries < 600 && (await owner.call('exposure.status')).state !== 'online'; tries++)
    await delay(100);
  const app = { owner, server: await owner.call('app.status') };

  const end = Date.now() + MINUTES * 60_000;
  async function every(ms: number, step: () => unknown) {
    while (Date.now() < end) await Promise.all([step(), delay(ms)]);
  }

  async function client(number: number) {
    const profile = PROFILES[number % PROFILES.length];
    const [reach, url] =
      number < CLIENTS / 2 ? [tunnels.fetch, app.server.mcpUrl] : [fetch, `${app.server.localUrl}/mcp`];
    const session = await signIn(app, { grant: { profile } });
    async function call() {
      const [name, input] = nextCall(profile, slugs, `soak/${number}`);
      const body = JSON.stringify({
        jsonrpc: '2.0',
        id: 1,
        method: 'tools/call',
        params: { name, arguments: input },
      });
      const headers = {
        authorization: `Bearer ${session.tokens.access_token}`,
        'content-type': 'application/json',
      };
      const answer = await reach(url, { method: 'POST', headers, body })
        .then(async (response) => (response.ok ? response.json() : response.status))
        .catch(() => (reach === fetch ? 'FAULT: no answer' : 'tunnel down'));
      if (!answer.result)
        return count(typeof answer === 'string' ? answer : `FAULT: ${JSON.stringify(answer)}`);
      const { error } = answer.result.isError ? JSON.parse(answer.result.content[0].text) : {};
      return count(error === 'internal_error' ? `FAULT: ${name} failed` : (error ?? 'answered'));
    }
    async function refresh() {
      const { status, json } = await refreshWith(app, session.client, session.tokens.refresh_token);
      count(status === 200 ? 'refreshed' : `FAULT: refresh ${status}`);
      session.tokens = json;
    }
    return () => Promise.all([every(250, call), every(30_000, refresh)]);
  }

  function changeFiles() {
    const path = `owner/${Math.floor(random() * 50)}.md`;
    const opening = pick(['#private', 'status:: private', 'password: k7#Vq2!xz', '- [ ] Call', 'Plain']);
    writePage(notes, `${path}.tmp`, `${opening}\n\nSee [[${pick(slugs)}]]`);
    renameSync(join(notes, `${path}.tmp`), join(notes, path));
    if (random() < 0.3) rmSync(join(notes, path));
    count('files changed');
  }

  async function decideProposals() {
    for (const { id } of await owner.call('proposals.list', {})) {
      const accepted = await owner.call('proposals.accept', { id }).catch(() => undefined);
      if (!accepted) await owner.call('proposals.reject', { id });
      count(accepted ? 'proposals accepted' : 'proposals rejected');
    }
  }

  function killTunnel() {
    const pid = tunnels.tailscale.serving?.pid;
    if (pid) count(process.kill(pid, 'SIGKILL') && 'tunnel killed');
  }

  const samples = [];
  async function sample() {
    const { megabytes, heapMegabytes, handles } = await brainstem.usage();
    samples.push({
      minute: MINUTES - (end - Date.now()) / 60_000,
      'memory, MB': megabytes,
      'main heap, MB': heapMegabytes,
      handles,
      'events kept': eventsKept(home),
    });
  }

  const clients = [];
  for (let number = 0; number < CLIENTS; number++) clients.push(await client(number));
  await Promise.all([
    ...clients.map((run) => run()),
    every(300, changeFiles),
    every(10_000, decideProposals),
    every(45_000, killTunnel),
    every((MINUTES * 60_000) / SAMPLES, sample),
  ]);
  await sample();
  await brainstem.stop();
  await tunnels.close();

  printTable(samples);
  printTable([...tally].map(([what, times]) => ({ what, times })));
  const overCap = samples.some((each) => each['events kept'] > KEPT_EVENTS);
  if (overCap || [...tally.keys()].some((what) => what.startsWith('FAULT'))) process.exitCode = 1;
});
