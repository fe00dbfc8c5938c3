import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { button, checkbox, heading, region } from './support/by-role.ts';
import { connect } from './support/connect.ts';
import { expect, inBothShells, test } from './support/fixtures.ts';
import { expectPresentable } from './support/look.ts';
import { NOTES } from './support/notes.ts';

inBothShells((test) => {
  test('a change shows its diff as text, and is undone alone or with all that followed', async ({ open }) => {
    const app = await open('changes');
    const { ui, folder } = app;
    const onDisk = (path: string) => readFile(join(folder, path), 'utf8');
    await expect(heading(ui, 'No changes')).toBeVisible();
    const chatgpt = await connect(app);
    await chatgpt.call('edit_page', {
      slug: 'Work/Roadmap',
      edits: [{ old_text: 'spring', new_text: '<b>autumn</b>' }],
    });
    await chatgpt.call('put_page', { slug: `Inbox/${'A long name '.repeat(12)}ends`, content: 'Hi\n' });
    await chatgpt.call('edit_page', { slug: 'Inbox/Idea', append: { text: 'And a shed.' } });
    await chatgpt.call('delete_page', { slug: 'Health/Checkup' });

    await button(ui, /^Edited Work\/Roadmap/).click();
    await expect(ui.getByRole('deletion')).toContainText('spring');
    await expect(ui.getByRole('insertion')).toContainText('<b>autumn</b>');
    await expect(ui.getByRole('deletion').getByRole('mark')).toHaveText('spring');
    await expectPresentable(ui, 'changes');
    await button(ui, 'Undo').click();
    await expect(button(ui, /^Edited Work\/Roadmap Undone/)).toBeVisible();
    expect(await onDisk('Work/Roadmap.md')).toBe(NOTES['Work/Roadmap.md']);

    await button(ui, /^Edited Inbox\/Idea/).click();
    await button(ui, 'Undo everything since…').click();
    await button(ui, 'Undo them all').click();
    await expect(region(ui, 'Notices')).toContainText('Undid 2 changes');
    for (const path of ['Inbox/Idea.md', 'Health/Checkup.md']) expect(await onDisk(path)).toBe(NOTES[path]);
  });
});

test('an undo that would lose the owner’s edit says why, and links that a move left are fixed', async ({
  open,
}) => {
  const app = await open('changes');
  const { ui, folder } = app;
  const agent = await connect(app, 'Codex', { writeFolders: [{ source: null, path: 'Work' }] });
  await agent.call('move_page', { slug: 'Work/Roadmap', to: 'Work/Plan' });
  await agent.call('put_page', { slug: 'Work/Draft', content: 'First\n' });
  await writeFile(join(folder, 'Work/Draft.md'), 'Mine now\n');

  await button(ui, /^Created Work\/Draft/).click();
  await button(ui, 'Undo').click();
  await expect(ui.getByRole('alert')).toContainText('Draft');
  await button(ui, /^Moved Work\/Roadmap → Work\/Plan/).click();
  await expect(button(ui, 'Fix links')).toBeVisible();
  await expectPresentable(ui, 'changes-trouble');
  await button(ui, 'Fix links').click();
  await expect(button(ui, 'Fix links')).toBeHidden();
  expect(await readFile(join(folder, 'Inbox/Idea.md'), 'utf8')).toContain('[[Work/Plan]]');
});

test('proposals are accepted alone, with a right from now on, or together; one in conflict says why', async ({
  open,
}) => {
  const linkers = Array.from({ length: 1000 }, (_, n) => [`Log/${n}.md`, `# Day ${n}\n\nSee [[Hub]].\n`]);
  const app = await open('changes', {
    pages: { ...NOTES, 'Hub.md': 'Hub\n', ...Object.fromEntries(linkers) },
  });
  const { ui, folder } = app;
  const onDisk = (path: string) => readFile(join(folder, path), 'utf8');
  const chatgpt = await connect(app, 'ChatGPT', { profile: 'inbox-writer' });
  await chatgpt.call('edit_page', {
    slug: 'Work/Roadmap',
    edits: [{ old_text: 'spring', new_text: 'autumn' }],
  });
  await checkbox(ui, 'From now on, let ChatGPT create and edit pages in Work without asking').check();
  await expectPresentable(ui, 'proposal');
  await button(ui, 'Accept').click();
  await expect(button(ui, /^Edited Work\/Roadmap/)).toBeVisible();
  expect(await onDisk('Work/Roadmap.md')).toContain('autumn');

  await chatgpt.call('delete_page', { slug: 'Health/Checkup' });
  await writeFile(join(folder, 'Health/Checkup.md'), 'Edited since\n');
  await button(ui, 'Accept').click();
  await expect(ui.getByRole('alert')).toContainText('has been edited since');
  await button(ui, /^Delete Health\/Checkup/).click();
  await chatgpt.call('move_page', { slug: 'Hub', to: 'Centre' });
  await expect(ui.getByText('Accepting changes 1,001 files.')).toBeVisible();
  await expect(button(ui, 'Show more (996 left)')).toBeVisible();
  await expectPresentable(ui, 'proposal-large');

  await button(ui, 'Accept all…').click();
  await expectPresentable(ui, 'proposals-all');
  await button(ui, 'Accept 2 proposals').click();
  await expect(region(ui, 'Notices')).toContainText('Accepted 1 proposal, and left 1');
  expect(await onDisk('Log/999.md')).toContain('[[Centre]]');
  await button(ui, /^Delete Health\/Checkup/).click();
  await button(ui, 'Reject').click();
  await expect(heading(ui, 'Waiting for you')).toBeHidden();

  await app.goTo(`connections/${chatgpt.id}`);
  await button(ui, /^Other changes Asks you, except for Work/).click();
  await expectPresentable(ui, 'asking');
});
