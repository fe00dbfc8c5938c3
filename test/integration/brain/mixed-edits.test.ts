import { closeSync, openSync, renameSync, utimesSync, writeFileSync, writeSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { startBrain } from '../../support/brain.ts';
import { snapshot } from '../../support/pages.ts';

const RUNS = Number(process.env.BRAINSTEM_TEST_RUNS ?? 15);
const PAGES = [0, 1, 2];

const page = fc.constantFrom(...PAGES);
const write = fc.constantFrom(
  'append',
  'reword',
  'reword all',
  'create',
  'capture',
  'move',
  'delete',
  'restore',
);
const action = fc.oneof(
  { weight: 14, arbitrary: fc.record({ do: fc.constant('write'), page, write }) },
  { weight: 6, arbitrary: fc.record({ do: fc.constantFrom('save in place', 'save by rename'), page }) },
  { weight: 1, arbitrary: fc.record({ do: fc.constant('save slowly'), page, write, cut: fc.nat(20) }) },
  { weight: 3, arbitrary: fc.record({ do: fc.constant('rename'), page }) },
  { weight: 4, arbitrary: fc.record({ do: fc.constant('propose'), page, write }) },
  { weight: 4, arbitrary: fc.record({ do: fc.constant('accept'), pick: fc.nat() }) },
  { weight: 6, arbitrary: fc.record({ do: fc.constant('undo'), pick: fc.nat() }) },
);

/** One run, in a folder of its own. `alone` is what the owner's actions would have made of it by themselves. */
async function play({ client, asker, disk, owner }, folder: string, actions, order: number[]) {
  const alone = PAGES.map((n) => ({
    path: `${folder} page ${n}.md`,
    text: `# ${folder} title ${n}\n\nfirst words\n\n[[${folder} page ${(n + 1) % PAGES.length}]]\n`,
  }));
  for (const { path, text } of alone) await disk.wrote(`${folder}/${path}`, text);
  const inFolder = ([path]) => path.includes(folder) && !path.endsWith('/');
  const files = () => Object.entries(snapshot(disk.folder)).filter(inFolder);
  const find = (n: number) => files().find(([, text]) => text.includes(`# ${folder} title ${n}\n`));
  const backdate = (file: string) => utimesSync(file, Date.now() / 1000 - 5, Date.now() / 1000 - 5);
  const ofBoth = async (call: string) =>
    (await Promise.all([client, asker].map(({ connectionId }) => owner.call(call, { connectionId })))).flat();
  const standing = async () => (await ofBoth('changes.list')).filter(({ undoneAt }) => undoneAt === null);
  const undo = (change) =>
    owner.call('changes.undo', change).then(
      () => true,
      (error) => (expect(error.code).toBe('undo_conflict'), false),
    );

  async function clientWrites(kind: string, path: string, step: number, writer = client) {
    const slug = path.replace(/^\.trash\//, '').replace(/\.md$/, '');
    const [tool, input] = {
      append: ['edit_page', { slug, append: { text: `client ${step}` } }],
      reword: ['edit_page', { slug, edits: [{ old_text: ' words', new_text: ` ${step} words` }] }],
      'reword all': ['edit_many', { folder, replace: { pattern: ' words', with: ` ${step} words` } }],
      create: ['put_page', { slug: `${folder}/made/${step}`, content: `client ${step}\n` }],
      capture: ['capture', { slug: `${folder}/note`, content: `client ${step}` }],
      move: ['move_page', { slug, to: `${folder}/moved/${folder} ${step}` }],
      delete: ['delete_page', { slug }],
      restore: ['restore_page', { slug }],
    }[kind];
    expect([undefined, 'page_not_found']).toContain((await writer.attempt(tool, input)).json.error);
  }

  for (const [step, act] of actions.entries()) {
    if (act.do === 'undo') {
      const changes = await standing();
      if (changes.length > 0) await undo(changes[act.pick % changes.length]);
      continue;
    }
    if (act.do === 'accept') {
      const waiting = await ofBoth('proposals.list');
      if (waiting.length === 0) continue;
      const accepting = owner.call('proposals.accept', waiting[act.pick % waiting.length]);
      await accepting.catch((error) => error.code === 'proposal_conflict' || Promise.reject(error));
      continue;
    }
    const [path, text] = find(act.page);
    const file = disk.path(path);
    const edited = (old: string) => old.replace('\n', `\nowner ${step}\n`);
    if (act.do === 'write') await clientWrites(act.write, path, step);
    else if (act.do === 'propose') await clientWrites(act.write, path, step, asker);
    else if (path.startsWith('.trash/')) continue;
    else if (act.do === 'rename') {
      // An editor shows a page before it renames it, which gives the index time to see it.
      await client.call('get_page', { slug: path });
      alone[act.page].path = `${folder} renamed ${step}.md`;
      renameSync(file, disk.path(`${folder}/${alone[act.page].path}`));
    } else {
      alone[act.page].text = edited(alone[act.page].text);
      const target = act.do === 'save by rename' ? disk.path('.saving') : file;
      const handle = openSync(target, 'w');
      writeSync(handle, edited(text).slice(0, act.cut ?? 0));
      const meanwhile = act.do === 'save slowly' && clientWrites(act.write, path, step);
      if (meanwhile) await sleep(100);
      writeFileSync(handle, edited(text).slice(act.cut ?? 0));
      closeSync(handle);
      backdate(target);
      renameSync(target, file);
      await meanwhile;
    }
    for (const n of PAGES) expect(find(n)[1].match(/owner \d+/g)).toEqual(alone[n].text.match(/owner \d+/g));
  }

  // In the order that was drawn, and round again for those that had to wait for another.
  for (let isMoving = true; isMoving;) {
    const changes = (await standing()).map((change, at) => ({ change, rank: order[at % order.length] }));
    isMoving = false;
    for (const { change } of changes.toSorted((a, b) => a.rank - b.rank))
      if (await undo(change)) isMoving = true;
  }
  expect(Object.fromEntries(files())).toEqual(
    Object.fromEntries(alone.map(({ path, text }) => [`${folder}/${path}`, text])),
  );
}

test(
  'whatever a client and the owner do in any order, undoing everything leaves what the owner alone would have',
  { timeout: 60_000 + RUNS * 2000 },
  async () => {
    const app = await startBrain();
    let runs = 0;
    const actions = fc.array(action, { minLength: 8, size: 'max', maxLength: 20 });
    await fc.assert(
      fc.asyncProperty(actions, fc.array(fc.nat(), { minLength: 5 }), async (drawn, order) =>
        play(
          { ...app, client: await app.connect(), asker: await app.connect({ ask: true }) },
          `run${runs++}x`,
          drawn,
          order,
        ),
      ),
      { seed: 13, numRuns: RUNS, endOnFailure: true },
    );
    const changes = await app.owner.call('changes.list', { limit: 1000 });
    expect(changes.filter(({ undoneAt }) => undoneAt !== null).length).toBeGreaterThan(RUNS * 2);
    const proposals = await app.owner.call('proposals.list', { all: true });
    expect(proposals.filter(({ changeId }) => changeId !== null).length).toBeGreaterThan(RUNS / 5);
  },
);
