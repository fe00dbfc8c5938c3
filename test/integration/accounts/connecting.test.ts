import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { expect, onTestFinished, test, vi } from 'vitest';
import { GoogleLogin } from '../../../server/accounts/google-login.ts';
import { Profile } from '../../../server/contract/grant.ts';
import { MINUTE_MS } from '../../../server/contract/limits.ts';
import { startWithAccounts, startWithProviders } from '../../support/accounts/connected.ts';
import { GITHUB_TOKEN } from '../../support/accounts/github.ts';
import { GOOGLE_CLIENT } from '../../support/accounts/google.ts';

const isAccountTool = (name: string) => /^(gmail|calendar|github)_/.test(name);
const secretFiles = (home: string) => readdirSync(home).filter((name) => name.endsWith('.secret'));

test('Google is asked for read-only scopes, with PKCE and a loopback redirect', async () => {
  const app = await startWithProviders();
  const { searchParams: asked } = await app.connectGoogle();
  expect(asked.get('scope')).toBe(
    'openid email https://www.googleapis.com/auth/gmail.readonly https://www.googleapis.com/auth/calendar.events.readonly',
  );
  expect(asked.get('code_challenge_method')).toBe('S256');
  expect(asked.get('redirect_uri')).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/);
  expect(await app.statusOf('google')).toMatchObject({
    status: 'connected',
    login: 'ann@example.com',
    accounts: ['gmail', 'calendar'],
  });
});

test('a visit with the wrong state does not end the wait for the browser', async () => {
  const app = await startWithProviders();
  const { url } = await app.owner.call('accounts.connectGoogle', GOOGLE_CLIENT);
  const stray = await fetch(`${new URL(url).searchParams.get('redirect_uri')}?code=x&state=wrong`);
  expect(stray.status).toBe(404);
  await fetch(url);
  await expect.poll(() => app.statusOf('google')).toMatchObject({ status: 'connected' });
});

test('a scope that the owner unticks at Google leaves that account unconnected', async () => {
  const app = await startWithProviders();
  app.google.unticked = ['gmail'];
  await app.connectGoogle();
  const client = await app.connect({ profile: 'memory-reader', accounts: ['gmail'] });
  expect(await client.refusal('gmail_search', { query: 'x' })).toMatchObject({
    error: 'account_not_connected',
  });
});

test('when Google blocks the owner, and the browser never comes back, the remedy is to add a test user', async () => {
  const app = await startWithProviders();
  const real = setTimeout;
  const hurried = vi
    .spyOn(globalThis, 'setTimeout')
    .mockImplementation((run, ms, ...rest) => real(run, ms === 10 * MINUTE_MS ? 50 : ms, ...rest));
  onTestFinished(() => hurried.mockRestore());

  await app.owner.call('accounts.connectGoogle', GOOGLE_CLIENT);
  await expect
    .poll(() => app.statusOf('google'))
    .toMatchObject({ status: 'failed', remedy: expect.stringContaining('add yourself as a test user') });
});

test('a wrong client secret is named as the cause', async () => {
  const app = await startWithProviders();
  await app.connectGoogle({ ...GOOGLE_CLIENT, clientSecret: 'wrong' });
  expect(await app.statusOf('google')).toMatchObject({
    status: 'failed',
    message: 'Google does not accept this OAuth client.',
  });
});

test('secrets are kept only in the secret store, and survive a restart', async () => {
  const app = await startWithAccounts();
  expect(secretFiles(app.home).map((name) => statSync(join(app.home, name)).mode & 0o777)).toEqual([
    0o600, 0o600,
  ]);
  const state = readFileSync(join(app.home, 'state.json'), 'utf8');
  for (const secret of [GITHUB_TOKEN, GOOGLE_CLIENT.clientSecret, ...app.google.refreshTokens.keys()])
    expect(state).not.toContain(secret);
  await app.restart();
  expect(await app.read('gmail_search', { query: 'x' })).toMatchObject({ results: [] });
});

test('disconnecting deletes the secrets, revokes at Google and unticks every connection', async () => {
  const app = await startWithAccounts();
  await app.owner.call('accounts.disconnect', { provider: 'google' });
  await app.owner.call('accounts.disconnect', { provider: 'github' });
  expect(secretFiles(app.home)).toEqual([]);
  expect(app.google.refreshTokens.size).toBe(0);
  await app.connectGoogle();
  expect((await app.client.toolNames()).filter(isAccountTool)).toEqual([]);
});

test('connecting again keeps the ticks for the same mailbox, and drops them for another', async () => {
  const app = await startWithAccounts();
  await app.connectGoogle();
  expect(await app.client.toolNames()).toContain('gmail_search');
  app.google.email = 'other@example.com';
  await app.connectGoogle();
  expect((await app.client.toolNames()).filter(isAccountTool)).toEqual([
    'github_search',
    'github_issue',
    'github_pull_request',
  ]);
});

test('connecting another mailbox revokes the old one, and connecting the same one revokes nothing', async () => {
  const app = await startWithAccounts();
  await app.connectGoogle();
  expect(await app.read('gmail_search', { query: 'x' })).toMatchObject({ results: [] });
  app.google.email = 'other@example.com';
  await app.connectGoogle();
  await expect.poll(() => [...app.google.refreshTokens.values()]).toEqual(['other@example.com']);
  expect(app.google.service.requests.filter(({ url }) => url.pathname === '/revoke')).toHaveLength(1);
});

test('an old mailbox that cannot be revoked is named to the owner, and the new one is connected', async () => {
  const app = await startWithAccounts();
  Object.assign(app.google, { email: 'other@example.com', revocationDown: true });
  await app.connectGoogle();
  await expect
    .poll(() => app.events.findLast(({ type }) => type === 'notice'))
    .toMatchObject({ notice: { body: expect.stringMatching(/ann@example\.com.*myaccount\.google\.com/) } });
  expect(await app.statusOf('google')).toMatchObject({ status: 'connected', login: 'other@example.com' });
});

test('a read that outlives its login does not show the account as failed', async () => {
  const app = await startWithAccounts();
  let answer;
  app.github.service.instead = new Promise((resolve) => (answer = resolve));
  const refusal = app.client.refusal('github_search', { query: 'x' });
  await expect.poll(() => app.github.service.requests.at(-1).url.pathname).toBe('/search/issues');
  await app.owner.call('accounts.disconnect', { provider: 'github' });
  answer({ status: 401, body: {} });
  await refusal;
  expect(await app.statusOf('github')).toMatchObject({ status: 'disconnected' });
});

test('an expired login tells the client and the owner how to fix it', async () => {
  const app = await startWithAccounts();
  app.google.refreshTokens.clear();
  const fix = expect.stringContaining('Settings > Advanced > Accounts');
  expect(await app.client.refusal('calendar_events')).toMatchObject({
    error: 'account_expired',
    suggestion: fix,
  });
  expect(await app.statusOf('google')).toMatchObject({ status: 'failed', remedy: fix });
});

test('an access token that Google ends early is replaced', async () => {
  const app = await startWithAccounts();
  await app.read('gmail_search', { query: 'x' });
  app.google.accessTokens.clear();
  expect(await app.read('gmail_search', { query: 'x' })).toMatchObject({ results: [] });
});

test('a GitHub token that is wrong, or that can write, is not saved', async () => {
  const app = await startWithProviders();
  await expect(app.owner.call('accounts.connectGitHub', { token: 'wrong' })).rejects.toMatchObject({
    code: 'bad_token',
  });
  app.github.classicScopes = 'read:org, repo';
  await expect(app.owner.call('accounts.connectGitHub', { token: GITHUB_TOKEN })).rejects.toMatchObject({
    code: 'token_can_write',
  });
  expect(secretFiles(app.home)).toEqual([]);
});

test('no profile lists an account tool, or can call one', async () => {
  const app = await startWithAccounts();
  for (const profile of Profile.options) {
    const writeFolders = profile === 'coding-agent' ? [{ source: null, path: 'code' }] : [];
    const client = await app.connect({ profile, writeFolders });
    expect((await client.toolNames()).filter(isAccountTool)).toEqual([]);
    expect(await client.refusal('gmail_search', { query: 'x' })).toMatchObject({
      error: 'unknown_operation',
    });
  }
});

test('one tick gives that account alone', async () => {
  const app = await startWithAccounts();
  const client = await app.connect({ profile: 'memory-reader', accounts: ['calendar'] });
  expect((await client.toolNames()).filter(isAccountTool)).toEqual(['calendar_events']);
});

test('a login that works again is no longer shown as failed', async () => {
  const app = await startWithAccounts();
  app.github.service.instead = { status: 401, body: {} };
  await app.client.refusal('github_search', { query: 'x' });
  app.github.service.instead = null;
  await app.read('github_search', { query: 'x' });
  expect(await app.statusOf('github')).toMatchObject({ status: 'connected' });
});

test('disconnecting a login that cannot be opened says that Google still honours it', async () => {
  const app = await startWithAccounts();
  writeFileSync(join(app.home, 'google.secret'), 'sealed:AAAA');
  await expect(app.owner.call('accounts.disconnect', { provider: 'google' })).rejects.toMatchObject({
    code: 'not_revoked',
  });
  expect(secretFiles(app.home)).toEqual(['github.secret']);
});

test('a login that is printed or serialised shows no secret', () => {
  const login = GoogleLogin.parse({
    clientId: 'id',
    clientSecret: 'hush',
    refreshToken: 'hush',
    login: 'ann',
    accounts: [],
  });
  expect(inspect(login) + JSON.stringify(login)).not.toContain('hush');
});

test('a login with neither mail nor calendar is not saved', async () => {
  const app = await startWithProviders();
  app.google.unticked = ['gmail', 'calendar'];
  await app.connectGoogle();
  expect([(await app.statusOf('google')).status, secretFiles(app.home)]).toEqual(['failed', []]);
});
