import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { watch } from 'node:fs';
import { chmod } from 'node:fs/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { startBrain } from '../../support/brain.ts';
import { admin, adminWords, runCli, serveCli } from '../../support/cli.ts';
import { lacks, onPath } from '../../support/needs.ts';
import { snapshot } from '../../support/pages.ts';
import { postMcp } from '../../support/raw-mcp.ts';

const ROUNDS = Number(process.env.BRAINSTEM_TEST_KILLS ?? 5);

/** Null when the server died before it answered. */
async function callRaw(server, token: string, name: string, input: object) {
  const response = postMcp(server, token, 'tools/call', { name, arguments: input });
  const answer = await response.then((each) => each.json()).catch(() => null);
  return answer && JSON.parse(answer.result.content[0].text);
}

test(
  'kill -9 loses no acknowledged write, repeats none that is retried, and leaves no page or move half done',
  { timeout: 60_000 + ROUNDS * 15_000 },
  async () => {
    const filler = 'a line that makes the page take a while to write\n'.repeat(4000);
    const linkers = Array.from({ length: 12 }, (_, n) => `from/${n}.md`);
    const hub = (move: number) => `${move % 2 ? 'left' : 'right/deep'}/hub ${move}`;
    const expected = (appends: number, moves: number) => ({
      // The folder `left` is made by one move and removed by the next. This one is the owner's.
      ...(moves % 2 === 1 && { 'right/deep/': '' }),
      'log.md': filler + Array.from({ length: appends }, (_, n) => `entry ${n}\n`).join(''),
      [`${hub(moves)}.md`]: `[log](${moves % 2 ? '..' : '../..'}/log.md)\n`,
      ...Object.fromEntries(linkers.map((path) => [path, `[[${hub(moves)}]]\n`])),
    });
    const { client, disk, home, owner, ...app } = await startBrain(expected(0, 0));
    await owner.call('settings.update', { writeLimitMegabytes: 100_000 });
    const done = { appends: 0, moves: 0 };
    const requests = {
      appends: (n: number) =>
        ['edit_page', { slug: 'log', append: { text: `entry ${n}` }, request_id: `append ${n}` }] as const,
      moves: (n: number) => ['move_page', { slug: hub(n), to: hub(n + 1), request_id: `move ${n}` }] as const,
    };

    async function sendNext(server, kind: keyof typeof done) {
      const answer = await callRaw(server, client.token, ...requests[kind](done[kind]));
      expect(answer?.error).toBeUndefined();
      if (answer) done[kind]++;
      return answer !== null;
    }

    async function startAndCheck() {
      const server = await serveCli(home);
      const whole = [0, 1].flatMap((a) => [0, 1].map((m) => expected(done.appends + a, done.moves + m)));
      expect(whole).toContainEqual(snapshot(disk.folder));
      await Promise.all([sendNext(server, 'appends'), sendNext(server, 'moves')]);
      expect(snapshot(disk.folder)).toEqual(expected(done.appends, done.moves));
      return server;
    }

    await app.restart(async () => {
      for (const fatal of fc.sample(fc.integer({ min: 1, max: 120 }), { seed: 9, numRuns: ROUNDS })) {
        const server = await startAndCheck();
        // Counting changes on the disk puts the kill inside a write, however fast the machine is.
        let seen = 0;
        const watchers = ['', 'from', 'right/deep'].map((folder) =>
          watch(disk.path(folder), () => ++seen === fatal && server.child.kill('SIGKILL')),
        );
        await Promise.all(
          (['appends', 'moves'] as const).map(async (kind) => {
            while (await sendNext(server, kind));
          }),
        );
        await server.exited;
        for (const watcher of watchers) watcher.close();
      }
      const { child, exited } = await startAndCheck();
      child.kill();
      await exited;
    });

    const changes = await owner.call('changes.list', { limit: 1000 });
    expect(changes).toHaveLength(Math.min(1000, done.appends + done.moves));
    expect(changes.flatMap(({ staleLinks }) => staleLinks)).toEqual([]);
  },
);

test(
  'kill -9 leaves an edit of many pages, and a move of their folder, whole or not begun',
  { timeout: 60_000 + ROUNDS * 15_000 },
  async () => {
    const pages = Array.from({ length: 30 }, (_, n) => n);
    // Renames and moves take turns.
    const namesAfter = (writes: number) => ({
      tag: `t${Math.ceil(writes / 2)}`,
      folder: `f${Math.floor(writes / 2)}`,
    });
    function expected(writes: number) {
      const { tag, folder } = namesAfter(writes);
      const texts = pages.map((n) => [
        `${folder}/${n}.md`,
        `#${tag} [[${folder}/${(n + 1) % pages.length}]]\n`,
      ]);
      return {
        ...Object.fromEntries(texts),
        [`${folder}/a.png`]: 'image',
        'home.md': `![[${folder}/a.png]]\n`,
      };
    }
    const { client, disk, home, owner, ...app } = await startBrain(expected(0));
    await owner.call('settings.update', { writeLimitPages: 1000 });
    let done = 0;

    async function sendNext(server) {
      const [old, fresh, request_id] = [namesAfter(done), namesAfter(done + 1), `write ${done}`];
      const [tool, input] =
        done % 2
          ? ['move_page', { slug: `${old.folder}/`, to: fresh.folder }]
          : ['edit_many', { rename_tag: { from: old.tag, to: fresh.tag } }];
      const answer = await callRaw(server, client.token, tool, { ...input, request_id });
      expect(answer?.error).toBeUndefined();
      if (answer) done++;
      return answer !== null;
    }

    await app.restart(async () => {
      const fatals = fc.sample(fc.integer({ min: 1, max: 130 }), { seed: 5, numRuns: ROUNDS });
      for (const [round, fatal] of [...fatals, 0].entries()) {
        const server = await serveCli(home);
        expect([expected(done), expected(done + 1)]).toContainEqual(snapshot(disk.folder));
        do await sendNext(server);
        while (done % 2 !== round % 2);
        expect(snapshot(disk.folder)).toEqual(expected(done));
        let seen = 0;
        const due = done % 2 ? Math.ceil(fatal / 5) : fatal;
        const kill = () => server.child.kill('SIGKILL');
        const watcher = watch(disk.path(namesAfter(done).folder), () => ++seen === due && kill());
        await sendNext(server);
        watcher.close();
        kill();
        await server.exited;
      }
    });
    await owner.call('changes.undoSince', (await owner.call('changes.list', { limit: 1000 })).at(-1));
    expect(snapshot(disk.folder)).toEqual(expected(0));
  },
);

test(
  'kill -9 while a proposal of many pages is accepted leaves it either waiting, or accepted and whole',
  { timeout: 60_000 + ROUNDS * 15_000 },
  async () => {
    const linkers = Array.from({ length: 300 }, (_, n) => `from/${n}.md`);
    // Even rounds move a page that all link to, and odd ones rename a tag that all have.
    const expected = (round: number) => {
      const [moves, renames] = [Math.ceil(round / 2), Math.floor(round / 2)];
      const pages = linkers.map((path) => [path, `[[hub ${moves}]] #tag${renames}\n`]);
      return { [`hub ${moves}.md`]: 'hub\n', ...Object.fromEntries(pages) };
    };
    const requestOf = (round: number, n = Math.floor(round / 2)): [string, object] =>
      round % 2 === 0
        ? ['move_page', { slug: `hub ${n}`, to: `hub ${n + 1}` }]
        : ['edit_many', { rename_tag: { from: `tag${n}`, to: `tag${n + 1}` } }];
    const { client, disk, home, ...app } = await startBrain(expected(0), { grant: { ask: true } });

    await app.restart(async () => {
      const fatals = fc.sample(fc.integer({ min: 1, max: 1500 }), {
        seed: 3,
        numRuns: Math.ceil(ROUNDS / 2),
      });
      for (const [round, fatal] of fatals.entries()) {
        const doomed = await serveCli(home);
        const { proposal_id: id } = await callRaw(doomed, client.token, ...requestOf(round));
        let seen = 0;
        const watcher = watch(disk.path('from'), () => ++seen === fatal && doomed.child.kill('SIGKILL'));
        await runCli(home, adminWords(`accept ${id}`));
        watcher.close();
        doomed.child.kill('SIGKILL');
        await doomed.exited;

        const server = await serveCli(home);
        const [{ status }] = (await callRaw(server, client.token, 'whoami', {})).proposals;
        expect(snapshot(disk.folder)).toEqual(expected(status === 'accepted' ? round + 1 : round));
        if (status !== 'accepted') await admin({ home }, `accept ${id}`);
        expect(snapshot(disk.folder)).toEqual(expected(round + 1));
        expect(await admin({ home }, 'changes')).toHaveLength(round + 1);
        server.child.kill();
        await server.exited;
      }
    });
  },
);

test.skipIf(process.platform !== 'linux' || lacks(onPath('prlimit'), 'prlimit'))(
  'a disk with no room gives a clear error, changes nothing, and still serves smaller writes',
  async () => {
    const files = { 'a.md': 'kept\n' };
    const { client, disk, home, owner, ...app } = await startBrain(files);
    await app.restart(async () => {
      // A limit on file size stands in for the full disk, which unlike the limit sends no signal.
      const env = { NODE_OPTIONS: `--import="data:text/javascript,process.on('SIGXFSZ',()=>{})"` };
      const server = await serveCli(home, [], { env });
      execFileSync('prlimit', [`--pid=${server.child.pid}`, '--fsize=1500000']);
      const call = (name: string, input: object) => callRaw(server, client.token, name, input);
      // The first fits in the history once it is compressed, and the second does not.
      const [plain, noisy] = ['word\n'.repeat(400_000), randomBytes(2_400_000).toString('base64')];
      expect(await call('edit_page', { slug: 'a', append: { text: plain } })).toMatchObject({
        error: 'disk_full',
      });
      expect(await call('put_page', { slug: 'new/b', content: plain })).toMatchObject({ error: 'disk_full' });
      expect((await call('put_page', { slug: 'c', content: noisy })).message).toMatch(/undo history.*full/);
      expect(snapshot(disk.folder)).toEqual(files);
      expect(await call('edit_page', { slug: 'a', append: { text: 'small' } })).toMatchObject({
        status: 'updated',
      });
      server.child.kill();
      await server.exited;
    });
    expect(await owner.call('changes.list', {})).toHaveLength(1);
  },
);

test.skipIf(process.platform === 'win32')(
  'a read-only folder gives a clear error, and its links are left for the owner',
  async () => {
    const files = { 'locked/a.md': '[[b]]', 'b.md': '' };
    const { client, disk } = await startBrain(files);
    await chmod(disk.path('locked'), 0o555);
    try {
      for (const [tool, input] of [
        ['put_page', { slug: 'locked/new', content: 'x' }],
        ['edit_page', { slug: 'locked/a', append: { text: 'x' } }],
        ['delete_page', { slug: 'locked/a' }],
        ['move_page', { slug: 'b', to: 'locked/b' }],
      ] as const) {
        expect(await client.refusal(tool, input)).toMatchObject({ error: 'read_only' });
      }
      expect(snapshot(disk.folder)).toEqual(files);
      expect(await client.call('move_page', { slug: 'b', to: 'c' })).toMatchObject({
        links_not_updated: ['locked/a'],
      });
    } finally {
      await chmod(disk.path('locked'), 0o755);
    }
  },
);
