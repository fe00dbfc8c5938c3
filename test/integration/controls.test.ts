// Each control, for each kind of caller: what the owner's screen says against what real calls do.
import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { describeGrant } from '../../renderer/features/grant/describe-grant.ts';
import { defaultGrant } from '../../server/access/edit-grant.ts';
import { PROFILES } from '../../server/contract/grant.ts';
import { DAY_MS } from '../../server/contract/limits.ts';
import { TOOLS } from '../../server/mcp/tools/index.ts';
import { startWithAccounts } from '../support/accounts/connected.ts';
import { startApp } from '../support/brain.ts';
import { localAgent } from '../support/local-agent.ts';
import { connectMcp } from '../support/mcp-client.ts';
import { registerClient, signIn } from '../support/oauth.ts';

const FOLDERS = ['inbox', 'Work', 'Health'];
const folders = (...paths: string[]) => paths.map((path) => ({ source: 'default', path }));
const EDITOR = { ...defaultGrant(['default']), ...PROFILES['memory-writer'], ask: false };
const allBut = (...names: string[]) =>
  TOOLS.filter((tool) => ['read', 'write'].includes(tool.scope) && !tool.localOnly && !tool.account)
    .map(({ name }) => name)
    .filter((name) => !names.includes(name));

const KINDS = {
  async 'an OAuth app'(app) {
    const { token, connectionId } = await signIn(app);
    return { id: connectionId, client: await connectMcp(app.server.mcpUrl, token) };
  },
  async 'a machine client'(app) {
    const client = await app.connect();
    return { id: client.connectionId, client };
  },
  async 'a local agent'(app) {
    const client = await localAgent(app.home, '--agent', 'Codex');
    return { id: (await app.owner.call('connections.list')).at(-1).id, client };
  },
};

/** A change to an editor's rights, and words that the sentence must then have. */
const RIGHTS = [
  [{}, 'add, edit, move or delete pages there'],
  [PROFILES['memory-reader'], 'change nothing'],
  [PROFILES['inbox-writer'], 'add to inbox and today’s daily note'],
  [PROFILES.operator, 'add, edit, move or delete pages there'],
  [{ scopes: [] }, 'neither read nor change'],
  [{ sources: [] }, 'read none of your pages, and change nothing'],
  [{ readFolders: folders('Work') }, 'in Work, and add, edit, move or delete pages there'],
  [{ writeFolders: folders('Work') }, 'delete pages in Work'],
  [{ hiddenFolders: folders('Health') }, 'cannot see Health'],
  [{ ...PROFILES['inbox-writer'], readFolders: folders('Work') }, 'in Work, and change nothing'],
  [{ ...PROFILES['inbox-writer'], hiddenFolders: folders('inbox') }, 'add to today’s daily note'],
  [{ ...PROFILES['inbox-writer'], writeFolders: folders('inbox') }, 'add to inbox.'],
  [{ tools: allBut('delete_page') }, 'add, edit or move pages there'],
  [{ tools: allBut('search') }, 'It may use only'],
  [{ tools: ['list_pages', 'search'] }, 'change nothing. It may use only 2 tools'],
  [{ accounts: ['gmail'] }, 'read your Gmail'],
  [{ accounts: ['gmail'], tools: [...allBut(), 'gmail_search'] }, 'read your Gmail'],
  [{ accounts: ['gmail'], tools: allBut() }, 'It may use only'],
] as const;

async function start(kind: string) {
  const app = await startWithAccounts();
  await app.owner.call('settings.update', { writeLimitPages: 1000 });
  return { app, ...(await KINDS[kind](app)) };
}

async function screenOf({ owner }, connectionId: string) {
  const { grant } = (await owner.call('connections.list')).find(({ id }) => id === connectionId);
  const abilities = await owner.call('pages.abilities', { grant, connectionId });
  const preview = await owner.call('pages.preview', { grant, connectionId, query: 'lighthouse' });
  return {
    sentence: describeGrant('It', grant, abilities, await owner.call('sources.list')),
    stopped: abilities.stopped?.error,
    preview: preview.map(({ slug }) => slug),
  };
}

/** Reads the sentence as the owner would. */
function promises(sentence: string, verb: string, folder: string) {
  if (sentence.includes(`cannot see ${folder}`)) return false;
  const [, reads = '', writes = ''] = /pages? in (.*?), and (.*?)\./.exec(sentence) ?? [];
  if (writes.startsWith('add to')) return verb === 'add' && writes.includes(folder);
  const [, verbs = '', where = ''] = /^(.*) pages (.*)$/.exec(writes) ?? [];
  const places = where === 'there' ? reads : where;
  return verbs.includes(verb) && (places.includes(folder) || places.includes('Notes'));
}

const WRITES = {
  add: (slug: string) => ['put_page', { slug: `${slug}-new`, content: 'New.\n' }],
  edit: (slug: string) => ['edit_page', { slug, edits: [{ old_text: 'tall', new_text: 'short' }] }],
  move: (slug: string) => ['move_page', { slug, to: `${slug}-moved` }],
  delete: (slug: string) => ['delete_page', { slug }],
};

/** The result, or null when the call is refused, whether in its answer or over HTTP. */
const tried = (client, tool: string, input?: object) => client.call(tool, input).catch(() => null);

async function expectReadsAsSaid(client, { sentence, preview }) {
  const pages = (await tried(client, 'list_pages', { limit: 100 }))?.results.length ?? 0;
  const hits = (await tried(client, 'search', { query: 'lighthouse' }))?.results ?? [];
  const readsMail = (await tried(client, 'gmail_search', { query: 'x' })) !== null;
  expect({ sentence, pages, hits: hits.map(({ slug }) => slug), readsMail }).toEqual({
    sentence,
    pages: Number(/read (\d+) page/.exec(sentence)?.[1] ?? 0),
    hits: preview,
    readsMail: sentence.includes('your Gmail'),
  });
}

async function expectToolsAsSaid(client, { sentence }, grant) {
  const listed = (await client.toolNames()).filter((name) => name !== 'whoami');
  const limited = /only (\d+) tools/.exec(sentence);
  expect(limited && [Number(limited[1]), listed.toSorted()]).toEqual(
    grant.tools ? [listed.length, grant.tools.toSorted()] : null,
  );
  for (const { name } of TOOLS.filter((tool) => tool.scope && !listed.includes(tool.name))) {
    const refusal = await client.refusal(name).then(({ error }) => error, String);
    expect(`${name}: ${refusal}`).toMatch(/unknown_operation|permission_denied|insufficient.scope/i);
  }
}

test.for(Object.keys(KINDS))(
  'for %s, every right does what its sentence says',
  { timeout: 120_000 },
  async (kind) => {
    const { app, id, client } = await start(kind);
    const editor = await app.connect();
    for (const [round, [change, words]] of RIGHTS.entries()) {
      const slugOf = (folder: string, verb: string) => `${folder}/${verb}-${round}`;
      for (const folder of FOLDERS)
        for (const verb of ['edit', 'move', 'delete'])
          await editor.call('put_page', { slug: slugOf(folder, verb), content: 'A tall lighthouse.\n' });
      await app.owner.call('connections.rescope', { id, grant: { ...EDITOR, ...change } });

      const screen = await screenOf(app, id);
      const { sentence } = screen;
      expect(sentence).toContain(words);
      await expectReadsAsSaid(client, screen);
      await expectToolsAsSaid(client, screen, change);
      for (const folder of FOLDERS)
        for (const [verb, write] of Object.entries(WRITES)) {
          const wrote = (await tried(client, ...write(slugOf(folder, verb)))) !== null;
          expect(wrote, `${verb} in ${folder}: ${sentence}`).toBe(promises(sentence, verb, folder));
        }
      const captured = (await tried(client, 'capture', { content: 'Today.', to: 'daily' })) !== null;
      expect(captured, `the daily note: ${sentence}`).toBe(
        /daily note|in Notes, and add, .* there/.test(sentence),
      );
      for (const folder of FOLDERS) rmSync(app.disk.path(folder), { recursive: true, force: true });
      await app.owner.call('app.woke');
      await app.indexed();
    }
  },
);

test.for(Object.keys(KINDS))(
  'for %s, a pause and a revocation refuse every call, also after a restart',
  async (kind) => {
    const { app, id, client } = await start(kind);
    await client.call('put_page', { slug: 'tower', content: 'A lighthouse.\n' });
    async function expectRefused() {
      await expect(client.toolNames()).rejects.toThrow(/paused|revoked/);
      expect(await tried(client, 'whoami')).toBeNull();
      expect(await tried(client, 'put_page', { slug: 'new', content: 'New.\n' })).toBeNull();
      expect(app.disk.has('new.md')).toBe(false);
    }

    for (const [control, input, stopped] of [
      ['exposure.pause', {}, 'server_paused'],
      ['connections.pause', { id }, 'connection_paused'],
    ]) {
      await app.owner.call(control, { ...input, paused: true });
      await app.restart();
      expect(await screenOf(app, id)).toMatchObject({ stopped, preview: [] });
      await expectRefused();
      await app.owner.call(control, { ...input, paused: false });
      expect(await screenOf(app, id)).toMatchObject({ stopped: undefined, preview: ['tower'] });
      expect((await client.call('search', { query: 'lighthouse' })).results).toMatchObject([
        { slug: 'tower' },
      ]);
    }
    await app.owner.call('connections.revoke', { id });
    await expectRefused();
  },
);

test('past its end date, the screen says that an app is refused', async () => {
  const { app, id, client } = await start('an OAuth app');
  app.clock.advance(91 * DAY_MS);
  expect(await screenOf(app, id)).toMatchObject({ stopped: 'connection_ended', preview: [] });
  await expect(client.call('whoami')).rejects.toThrow('end date');
});

test('no new local agent connects during a pause', async () => {
  const app = await startWithAccounts();
  await app.owner.call('exposure.pause', { paused: true });
  await expect(app.owner.call('local.list', { agent: 'Newcomer' })).rejects.toMatchObject({
    code: 'server_paused',
  });
  expect(await app.owner.call('clients.list')).toHaveLength(1);
});

test('an account that is given later brings its tools into a tool list', async () => {
  const { app, id, client } = await start('a machine client');
  await app.owner.call('connections.rescope', { id, grant: { tools: ['search'] } });
  await app.owner.call('connections.rescope', { id, grant: { accounts: ['gmail'] } });
  expect(await client.toolNames()).toEqual(['search', 'gmail_search', 'gmail_thread', 'whoami']);
});

test.for([
  { writeFolders: folders('Work') },
  { tools: ['delete_page'], ask: false },
  { ticksTasks: true, ask: false },
  { tools: ['sync_brain'] },
  { ...PROFILES['memory-reader'], activeContent: true },
])('the owner API refuses %j for an inbox writer, as the commands do', async (grant) => {
  const app = await startApp();
  const { connectionId: id } = await app.connect({ profile: 'inbox-writer' });
  const refused = { code: 'no_effect' };
  await expect(app.owner.call('connections.rescope', { id, grant })).rejects.toMatchObject(refused);
  await expect(registerClient(app, { grant })).rejects.toMatchObject(refused);
  await expect(
    signIn(app, { client: await registerClient(app, { grant: {} }), grant }),
  ).rejects.toMatchObject(refused);
});
