import { expect, test } from 'vitest';
import { DAY_MS, MINUTE_MS } from '../../../server/contract/limits.ts';
import { startApp } from '../../support/brain.ts';
import {
  beginAuthorization,
  expectRefusalPage,
  fakeBrowser,
  formOf,
  registerClient,
  registerItself,
  signIn,
} from '../../support/oauth.ts';

async function start(grant = { profile: 'memory-writer' }) {
  const app = await startApp();
  const waiting = await beginAuthorization(app, await registerClient(app, { grant }));
  const { url } = await app.owner.call('consent.loginLink', { id: waiting.id });
  return { app, waiting, url, phone: fakeBrowser(app) };
}
const APPROVE = { decision: 'approve' };

test('a link finishes its one request in another browser, once, and a preview does not spend it', async () => {
  const { app, waiting, url, phone } = await start();
  const previewer = fakeBrowser(app);
  const preview = await previewer.go(url);
  expect(preview.text).not.toContain(waiting.code);

  const page = await phone.go(url);
  const clicks = await Promise.all(
    [1, 2].map(() => phone.submit(page, { ...APPROVE, profile: 'memory-reader', days: '7' })),
  );
  for (const { redirected } of clicks)
    expect((await waiting.exchange(redirected.code)).json.scope).toBe('read');
  const [connection, ...others] = await app.owner.call('connections.list');
  expect([
    connection.approvedBy,
    Math.round((connection.endsAt - connection.createdAt) / DAY_MS),
    others,
  ]).toEqual(['login_link', 7, []]);

  await expectRefusalPage(app, await previewer.go(url), 410, 'link_expired');
  await expectRefusalPage(app, await previewer.submit(preview, APPROVE), 410, 'link_expired');
  // Whoever opened the request first may be a stranger.
  await expectRefusalPage(app, await waiting.reload(), 410, 'request_finished');
});

test('it lasts five minutes, and is no good for another request or once replaced', async () => {
  const { app, waiting, url, phone } = await start();
  const other = await beginAuthorization(app, await registerClient(app));
  await app.owner.call('consent.loginLink', { id: other.id });
  await expectRefusalPage(app, await phone.go(url.replace(waiting.id, other.id)), 410, 'link_expired');

  const replacement = await app.owner.call('consent.loginLink', { id: waiting.id });
  await expectRefusalPage(app, await phone.go(url), 410, 'link_expired');
  const page = await phone.go(replacement.url);
  app.clock.advance(5 * MINUTE_MS);
  await expectRefusalPage(app, await phone.submit(page, APPROVE), 410, 'link_expired');
});

test('the browser that opened the request cannot approve it without the link', async () => {
  const { app, waiting } = await start();
  const form = { ...formOf(waiting.page), ...APPROVE, profile: 'memory-writer', days: '90' };
  await expectRefusalPage(app, await waiting.browser.go('/approve', { form }), 410, 'link_expired');
});

test('it grants at most read and write, and nothing else', async () => {
  const { app, url, phone } = await start({ profile: 'operator', activeContent: true });
  const page = await phone.go(url);
  for (const form of [{ profile: 'operator' }, { days: '3650' }])
    await expectRefusalPage(app, await phone.submit(page, { ...APPROVE, ...form }), 400, 'request_malformed');
  await phone.submit(page, APPROVE);
  expect(await app.owner.call('connections.list')).toMatchObject([
    { grant: { scopes: ['read', 'write'], accounts: [], activeContent: false } },
  ]);
});

test('it cannot lift a limit that the owner registered the client with', async () => {
  const { app, url, phone } = await start({ profile: 'inbox-writer' });
  await expectRefusalPage(
    app,
    await phone.submit(await phone.go(url), { ...APPROVE, profile: 'memory-writer' }),
    400,
    'request_malformed',
  );
});

test('its form needs this browser, this page and our own origin, and odd bytes are refused', async () => {
  const { app, url, phone } = await start();
  const page = await phone.go(url);
  const other = fakeBrowser(app);
  await expectRefusalPage(app, await other.submit(page, APPROVE), 403, 'form_forged');
  await other.go(url);
  await expectRefusalPage(app, await other.submit(page, APPROVE), 403, 'form_forged');
  for (const origin of ['https://chatgpt.com', 'null', undefined])
    await expectRefusalPage(app, await phone.submit(page, APPROVE, { origin }), 403, 'origin_not_allowed');
  await expectRefusalPage(app, await phone.go('/approve', { form: 'csrf=%FF%00' }), 400, 'request_malformed');
  await expectRefusalPage(
    app,
    await phone.submit(page, APPROVE, { 'content-type': 'multipart/form-data; boundary=x' }),
    400,
    'request_malformed',
  );
  expect((await phone.submit(page, { decision: 'deny' })).redirected.error).toBe('access_denied');
});

test('it warns and needs a confirmation when the owner did not just start the request', async () => {
  const app = await startApp();
  const { client } = await signIn(app);
  const { id } = await beginAuthorization(app, client);
  const phone = fakeBrowser(app);
  const page = await phone.go((await app.owner.call('consent.loginLink', { id })).url);
  expect(page.text).toContain('ChatGPT is already connected');
  await expectRefusalPage(app, await phone.submit(page, APPROVE), 400, 'confirmation_needed');
  expect((await phone.submit(page, { ...APPROVE, confirmed: 'yes' })).redirected.code).toBeTruthy();
});

test('its form works behind a proxy that passes on a loopback Host', async () => {
  const app = await startApp({}, { publicUrl: 'https://brain.example.com' });
  const { id } = await beginAuthorization(app, await registerClient(app));
  const phone = fakeBrowser(app, { host: new URL(app.server.localUrl).host });
  const page = await phone.go((await app.owner.call('consent.loginLink', { id })).url);
  expect((await phone.submit(page, APPROVE)).redirected.code).toBeTruthy();
});

test('a request for which no link was made has none', async () => {
  const app = await startApp();
  const { browser, id } = await beginAuthorization(app, await registerClient(app));
  await expectRefusalPage(app, await browser.go(`/approve?oauth_request=${id}&key=`), 410, 'link_expired');
});

test.for([
  ['a reader', (app) => registerClient(app, { grant: { profile: 'memory-reader' } }), 1],
  ['an inbox writer', (app) => registerClient(app, { grant: { profile: 'inbox-writer' } }), 2],
  ['an app that registered itself', async (app) => (await registerItself(app)).json, 3],
] as const)('it offers %s only what that may have', async ([, register, count]) => {
  const app = await startApp({}, { enableDcr: true });
  const { id } = await beginAuthorization(app, await register(app));
  const page = await fakeBrowser(app).go((await app.owner.call('consent.loginLink', { id })).url);
  expect(page.text.match(/\w+-(reader|writer)(?=")/g)).toEqual(
    ['memory-reader', 'inbox-writer', 'memory-writer'].slice(0, count),
  );
});
