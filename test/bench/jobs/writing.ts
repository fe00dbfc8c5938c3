import { deepEqual, equal, ok } from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Bench, Job } from './job.ts';

const TAGGED = Array.from({ length: 99 }, (_, at) => `Clippings/Clip ${at}.md`);
const TRIP = Array.from({ length: 10 }, (_, at) => `Stop ${at}.md`);

export const WRITING_FILES = {
  ...Object.fromEntries(
    TAGGED.map((path, at) => [
      path,
      at % 2 ? `---\ntags: [toread]\n---\nClip ${at}\n` : `Clip ${at} #toread/soon\n`,
    ]),
  ),
  ...Object.fromEntries(TRIP.map((name, at) => [`Trip/${name}`, `Then [[Trip/Stop ${(at + 1) % 10}]].\n`])),
  'Lists/Errands.md': '- [ ] Renew the passport\n- [x] Buy stamps\n\n[[Trip/Stop 0]] ![map](../map.png)\n',
  'map.png': 'a map',
};

const textAt = (folder: string, path: string) => readFileSync(join(folder, path), 'utf8');

async function ownersClick(owner: Bench['owner'], answer: { status: string; proposal_id: string }) {
  equal(answer.status, 'proposed');
  await owner.call('proposals.accept', { id: answer.proposal_id });
}

export const WRITING: Job[] = [
  {
    request: 'Tick a task, with the default grant',
    goal: 2,
    grant: { profile: 'inbox-writer', ask: true },
    async run({ call, folder, owner }) {
      const [{ task_id }] = (await call('list_tasks', { query: 'passport' })).results;
      await ownersClick(owner, await call('update_task', { task_id, status: 'done' }));
      ok(textAt(folder, 'Lists/Errands.md').startsWith('- [x] Renew the passport\n'));
    },
  },
  {
    request: "Add a line under today's `Log`, when there is no note yet",
    goal: 1,
    grant: { profile: 'inbox-writer' },
    async run({ call, folder, vault }) {
      rmSync(join(folder, `Daily/${vault.day(0)}.md`));
      await call('capture', { content: '- Dentist at ten', to: 'daily', heading: 'Log' });
      equal(
        textAt(folder, `Daily/${vault.day(0)}.md`),
        '## Tasks\n- [ ] Plan the day\n\n## Log\n- Dentist at ten\n',
      );
    },
  },
  {
    request: 'A meeting note from my template',
    goal: 1,
    async run({ call, folder }) {
      await call('put_page', {
        slug: 'Meetings/Kickoff',
        template: 'Meeting',
        content: '## Decisions\nWe start.',
      });
      equal(
        textAt(folder, 'Meetings/Kickoff.md'),
        '---\ntype: meeting\n---\n# Kickoff\n\n## Decisions\nWe start.\n',
      );
    },
  },
  {
    request: 'Rename a tag on 99 pages',
    goal: 1,
    grant: { profile: 'memory-writer', ask: true },
    async run({ call, folder, owner }) {
      await ownersClick(owner, await call('edit_many', { rename_tag: { from: 'toread', to: 'later' } }));
      for (const path of TAGGED) equal(textAt(folder, path), WRITING_FILES[path].replace('toread', 'later'));
    },
  },
  {
    request: 'Move a folder of ten pages',
    goal: 1,
    async run({ call, folder }) {
      await call('move_page', { slug: 'Trip/', to: 'Archive/Trip/' });
      deepEqual(readdirSync(join(folder, 'Archive/Trip')).sort(), TRIP);
      ok(textAt(folder, 'Lists/Errands.md').includes('[[Archive/Trip/Stop 0]]'));
      ok(!existsSync(join(folder, 'Trip')));
    },
  },
  {
    request: 'Move a PDF or an image',
    goal: 1,
    async run({ call, folder }) {
      await call('move_page', { slug: 'map.png', to: 'Images/' });
      equal(textAt(folder, 'Images/map.png'), 'a map');
      ok(textAt(folder, 'Lists/Errands.md').includes('![map](../Images/map.png)'));
    },
  },
];
