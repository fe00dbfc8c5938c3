import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { button, heading, link, toggle } from './support/by-role.ts';
import { connect } from './support/connect.ts';
import { expect, inBothShells, test } from './support/fixtures.ts';
import { expectPresentable } from './support/look.ts';

const svg = (inside = '') =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="120" height="40"><rect width="120" height="40" fill="teal"/>${inside}</svg>`;

const ROADMAP = `---
owner: Ann
funds: ['[[Our budget]]', 2]
---
## Goals

See [[Our budget#All totals|the budget]], [[Nowhere]] and [the site](https://example.com/a). It is ==urgent==.

> [!warning] Mind the gap
> It is wide.

- #+BEGIN_TIP
  Go early.
  #+END_TIP
- [x] Plan
- [ ] Ship

| Quarter | Sales |
|---|--:|
| Q1 | 12 |

![[chart.svg]]
`;
const PAGES = {
  '.obsidian/app.json': '{}',
  'Work/Roadmap.md': ROADMAP,
  'Our budget.md': `${'Filler\n\n'.repeat(80)}## All totals\n`,
  'img/chart.svg': svg(),
};

const urlOf = async (app, slug) => (await (await connect(app)).call('get_page', { slug })).result.url;
const placeOf = (url) => `page/${url.split('/p/')[1]}`;

inBothShells((test) => {
  test('a citation shows its note rendered, and leads to its links and its file', async ({ open }) => {
    const app = await open('page/unknown', { pages: PAGES });
    const { ui, tray, folder } = app;
    await expect(ui.getByRole('alert')).toBeVisible();
    await app.goTo(placeOf(await urlOf(app, 'Work/Roadmap')));

    const note = ui.getByRole('article');
    await expect(heading(note, 'Goals')).toBeVisible();
    await expect(note.getByRole('cell')).toHaveText(['Ann', 'Our budget, 2', 'Q1', '12']);
    await expect(note.getByRole('checkbox', { checked: true })).toHaveCount(1);
    await expect(note.getByRole('checkbox', { checked: false })).toHaveCount(1);
    await expect(note.locator('[data-callout=warning] b')).toHaveText('Mind the gap');
    await expect(note.locator('[data-callout=tip]')).toHaveText('TipGo early.');
    await expect(note.locator('img')).toHaveJSProperty('naturalWidth', 120);
    await expect(note.getByRole('link')).toHaveText(['Our budget', 'the budget', 'the site']);
    await expectPresentable(ui, 'page');

    await button(ui, tray ? 'Open in your editor' : 'Copy path').click();
    await expect.poll(tray ? tray.opened : app.clipboard).toContain(join(folder, 'Work/Roadmap.md'));
    if (tray) {
      await link(ui, 'the site').click();
      const asked = () => tray.electron.evaluate(() => desktopSpy.dialogs.at(-1)?.detail);
      await expect.poll(asked).toContain('https://example.com/a');
      expect(await tray.opened()).not.toContain('https://example.com/a');
      await tray.electron.evaluate(() => desktopSpy.dialogs.at(-1).answer(0));
      await expect.poll(tray.opened).toContain('https://example.com/a');
    }

    await link(ui, 'the budget').click();
    await expect(heading(note, 'All totals')).toBeInViewport();
    await button(ui, 'Back').click();
    await expect(heading(note, 'Goals')).toBeVisible();
  });
});

test('maths, footnotes, comments and Logseq’s blocks keep their text', async ({ open }) => {
  const text = [
    'It costs $5 or $6, and $a*b*c <d$ is small.[^1]',
    '[^1]: Roughly',
    '$$\nx_1 \\\\\n- y_1\n$$',
    '%%\nFor me\n\nalone\n%%',
    '## Beds\nid:: 1\n\t- WAIT rain\n\t- #+BEGIN_QUERY\n\t  {:find [*a*]}\n\t  #+END_QUERY',
  ].join('\n\n');
  const app = await open('home', { pages: { 'a.md': text } });
  await app.goTo(placeOf(await urlOf(app, 'a')));
  const note = app.ui.getByRole('article');
  await expect(note.locator('p')).toHaveText(['It costs $5 or $6, and $a*b*c <d$ is small.1', '1 Roughly']);
  await expect(note.locator('pre')).toHaveText([
    '$$ x_1 \\\\ - y_1 $$',
    '%% For me alone %%',
    '{:find [*a*]}',
  ]);
  await expect(note.getByText('For me')).toBeHidden();
  await expect(note.locator('li li:has(input)')).toHaveText('WAIT rain');
});

test('hostile text runs no script, loads nothing and cannot act as the dashboard', async ({ open }) => {
  let connections = 0;
  const listener = createServer((_, response) => response.end()).on('connection', () => connections++);
  await once(listener.listen(0, '127.0.0.1').unref(), 'listening');
  const host = `127.0.0.1:${listener.address().port}`;
  const far = `http://${host}/x`;
  const run = 'window.ran=1';
  const hostile = [
    `<script>${run}</script><script src="${far}"></script>`,
    `<img src=x onerror="${run}"><img src="${far}" srcset="${far} 2x"> ![](${far}) ![](//${host}/x) ![[${far}.png]]`,
    `<svg onload="${run}"><image href="${far}"/><a xlink:href="javascript:${run}">svg</a></svg>`,
    `<iframe src="${far}"></iframe><object data="${far}"></object><embed src="${far}"><video poster="${far}" src="${far}"></video>`,
    `<link rel=preconnect href="${far}"><meta http-equiv=refresh content="0;url=${far}"><base href="${far}">`,
    `<style>@import "${far}";</style><p style="position:fixed;background:url(${far})" class="dialog" id="desktop">styled</p>`,
    `<form action="${far}"><input type=password autofocus onfocus="${run}"><input type=image src="${far}"><button>Approve</button></form>`,
    `[a](javascript:${run}) <a href=" jav&#x09;ascript:${run}">b</a> <a href="data:text/html,x">c</a> <a href="file:///x">d</a>`,
    `<a href="#/consent" ping="${far}">e</a> [[x" onmouseover="${run}|<img src=${far}>]] <a href="constructor">f</a>`,
    `> [!x"onclick=${run}] <img src=x onerror=${run}>`,
    `<details open ontoggle="${run}"><summary>g</summary></details><table background="${far}"><tr><td>h</td></tr></table>`,
    '![[bad.svg]]',
    `${'<div>'.repeat(3000)}deep${'</div>'.repeat(3000)}`,
    '## The end',
  ];
  const pages = {
    'bad.md': `---\n'<img src=${far}>': <img src=x onerror=${run}><script>\n---\n${hostile.join('\n\n')}`,
    'bad.svg': svg(`<script>top.ran=1</script><image href="${far}"/>`),
  };
  const app = await open('home', { pages });
  const { ui } = app;
  const asked: string[] = [];
  ui.on('request', (request) => asked.push(request.url()));
  await app.goTo(placeOf(await urlOf(app, 'bad')));

  const note = ui.getByRole('article');
  await expect(heading(note, 'The end')).toBeVisible();
  await expect(note.locator('img')).toHaveJSProperty('naturalWidth', 120);
  await expect(note).toContainText(`An image from ${host} was not loaded`);
  await expect(
    note.locator(
      'script, style, iframe, object, embed, video, link, meta, base, form, input, button, [style], [id], [ping], [background]',
    ),
  ).toHaveCount(0);
  const attributes = await note
    .locator('*')
    .evaluateAll((all) => all.flatMap((each) => each.getAttributeNames()));
  expect(attributes.filter((name) => name.startsWith('on'))).toEqual([]);
  for (const each of await note.getByRole('link').all())
    await expect(each).toHaveAttribute('href', /^(#\/page\/|http:)/);
  expect(await ui.evaluate(() => window.ran)).toBeUndefined();
  expect(
    asked.filter((url) => !url.startsWith(new URL(ui.url()).origin) && !url.startsWith('data:')),
  ).toEqual([]);
  expect(connections).toBe(0);
});

test('with no tray app a citation leads to the dashboard, and keeps its place through signing in', async ({
  open,
  context,
}) => {
  const app = await open('sources', { pages: PAGES });
  const url = await urlOf(app, 'Work/Roadmap');
  await toggle(app.ui, 'Open citations in Obsidian').check();
  await expect.poll(() => app.owner.call('sources.list')).toMatchObject([{ opensInEditor: true }]);
  await expectPresentable(app.ui, 'editor-switch');
  async function follow() {
    const tab = await context.newPage();
    await tab.goto(url);
    await expect(link(tab, 'Open in Obsidian')).toBeVisible();
    await expectPresentable(tab, 'citation');
    await link(tab, 'Open in Brainstem').click();
    return tab;
  }

  const besideDashboard = await follow();
  await expect(heading(besideDashboard, 'Goals')).toBeVisible();
  await Promise.all([besideDashboard.close(), app.ui.close()]);

  await expect(heading(await follow(), 'This page needs a login link.')).toBeVisible();
  const signingIn = await context.newPage();
  await signingIn.goto((await app.owner.call('app.loginLink')).url);
  await expect(heading(signingIn, 'Goals')).toBeVisible();
});
