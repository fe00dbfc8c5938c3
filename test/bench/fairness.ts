import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { OwnerClient } from '../../server/contract/owner-client.ts';
import { LIMITS, MB } from '../../server/contract/limits.ts';
import { bodyStartOf } from '../../server/markdown/frontmatter-place.ts';
import { writePage } from './files.ts';
import type { Mcp } from './mcp.ts';
import type { Vault } from './measure.ts';
import { elapsedMs } from './timing.ts';

const MOST_LINKING_PAGES = 3000;
const LONG_PAGE_BYTES = 4 * MB;
const DEAD_LINKS = 100_000;
const BETWEEN_READS_MS = 5;
/** The index writes out its postings once changes have paused, and that must hold up no read either. */
const AFTERMATH_MS = 1000;

interface Parties {
  busy: Mcp;
  other: Mcp;
  owner: OwnerClient;
  indexed: () => Promise<unknown>;
}

/** A hub with up to 3,000 pages that link to it, a third of them with one tag; a page of dead links; a short page; a very long one. */
function addHeavyPages({ folder, paths }: Vault) {
  const textOf = (at: number) => readFileSync(join(folder, paths[at % paths.length]), 'utf8');
  writePage(folder, 'heavy/Hub.md', '# Hub\n');
  writePage(folder, 'heavy/Short.md', 'A short page.\n');
  writePage(
    folder,
    'heavy/Dead.md',
    Array.from({ length: DEAD_LINKS }, (_, at) => `[[nowhere ${at}]]\n`).join(''),
  );
  for (let at = 0; at < Math.min(paths.length, MOST_LINKING_PAGES); at++) {
    // At the top, since a real page may end inside a code fence or a script.
    const text = textOf(at);
    const top = bodyStartOf(text);
    const marked = `${text.slice(0, top)}[[heavy/Hub]] #heavy${at % 3}\n\n${text.slice(top)}`;
    writePage(folder, `heavy/${at % 3}/${at}.md`, marked);
  }
  let long = '# Long\n\nThe first line of a long page.\n\n';
  for (let at = 0; long.length < LONG_PAGE_BYTES; at++) long += textOf(at);
  writePage(folder, 'heavy/Long.md', long);
}

/** How long each of the heaviest calls takes, and the longest that another client's read waits meanwhile. */
export async function timeHeavyCalls({ busy, other, owner, indexed }: Parties, vault: Vault) {
  addHeavyPages(vault);
  await indexed();

  await delay(AFTERMATH_MS);

  async function undo() {
    const [{ id }] = await owner.call('changes.list', {});
    await owner.call('changes.undo', { id });
  }
  const atOnce = (queries: string[]) => Promise.all(queries.map((query) => busy.call('query', { query })));
  const edits = [{ old_text: 'The first line of a long page.', new_text: 'Its first line.' }];
  const calls = {
    'query, orphans': () => busy.call('query', { where: 'file.backlinks.length == 0' }),
    'query, of 200 words': () => busy.call('query', { query: vault.queries(40).join(' ').slice(0, 2000) }),
    [`query, ${LIMITS.callsInFlight} at once`]: () => atOnce(vault.queries(LIMITS.callsInFlight)),
    'grep, common text': () => busy.call('grep', { pattern: 'the' }),
    'get_links, 100,000 dead, four at once': () =>
      Promise.all(Array.from({ length: 4 }, () => busy.call('get_links', { slug: 'heavy/Dead' }))),
    'edit_many, a tag on up to 1,000 pages': () =>
      busy.call('edit_many', { rename_tag: { from: 'heavy1', to: 'weighty' } }),
    'move_page, up to 3,000 backlinks': () =>
      busy.call('move_page', { slug: 'heavy/Hub', to: 'heavy/Centre' }),
    'Undo of that move': undo,
    'edit_page, 4 MB': () => busy.call('edit_page', { slug: 'heavy/Long', edits }),
    'Undo of that edit': undo,
  };

  const results = new Map<string, { ms: number; longestWaitMs: number }>();
  for (const [name, call] of Object.entries(calls)) {
    let isOver = false;
    async function run() {
      const ms = await elapsedMs(call);
      await delay(AFTERMATH_MS);
      return ms;
    }
    async function keepReading() {
      let longest = 0;
      while (!isOver) {
        longest = Math.max(longest, await elapsedMs(() => other.call('get_page', { slug: 'heavy/Short' })));
        await delay(BETWEEN_READS_MS);
      }
      return longest;
    }
    const [ms, longestWaitMs] = await Promise.all([run().finally(() => (isOver = true)), keepReading()]);
    results.set(name, { ms, longestWaitMs });
  }
  return results;
}
