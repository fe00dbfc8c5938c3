import { describe, expect, test } from 'vitest';
import { lacks } from '../support/needs.ts';
import { noticesOf } from '../support/oauth.ts';
import { connectThrough } from '../support/tunnels/hosted-client.ts';
import { startOnTailnet } from './tailnet.ts';

const MCP_URL = 'https://box.tail1234.ts.net/mcp';
const NEEDS = 'what .ci/tailscale builds, and to be run under test/tailscale/isolated, on Linux';

/** A brain that is online, with a client that has signed in through the Funnel. */
async function startConnected() {
  const app = await startOnTailnet();
  expect((await app.expose()).url).toBe(MCP_URL);
  return Object.assign(app, { client: await connectThrough(app, MCP_URL) });
}

async function expectToFindZebra(client) {
  expect((await client.call('search', { query: 'zebra' })).results).toMatchObject([{ slug: 'zebra-plan' }]);
}

async function expectNoFunnel({ tailscale, client }) {
  await expect.poll(async () => JSON.parse(await tailscale.run('serve', 'status', '--json'))).toEqual({});
  await expect(client.call('whoami')).rejects.toThrow('fetch failed');
}

describe.skipIf(lacks(process.env.BRAINSTEM_TEST_ISOLATED, NEEDS))('with the real Tailscale', () => {
  test('a client signs in and searches through the Funnel, which ends with Stop exposing', async () => {
    const app = await startConnected();
    await expectToFindZebra(app.client);
    const { checks } = await app.owner.call('doctor.run');
    expect(checks.filter(({ status }) => status === 'failed')).toEqual([]);

    await app.owner.call('exposure.stop');
    await expectNoFunnel(app);
  });

  test('`tailscale funnel reset` ends exposure, until the owner exposes again', async () => {
    const app = await startConnected();
    await app.tailscale.run('funnel', 'reset');
    await app.reaches({ mode: 'off', state: 'off' });
    expect(noticesOf(app, 'exposure')).toMatchObject([{ title: 'Your brain is no longer exposed' }]);
    await expectNoFunnel(app);

    await app.expose();
    await expectToFindZebra(app.client);
  });

  test.each([
    ['down', 'tailscale_stopped', 'Tailscale is switched off.'],
    ['logout', 'signed_out', 'Tailscale is signed out.'],
  ])(
    '`tailscale %s` is noticed unasked, and the client goes on after `up`',
    async (command, reason, message) => {
      const app = await startConnected();
      await app.tailscale.run(command);
      await app.reaches({ state: 'blocked', reason, message });
      expect(noticesOf(app, 'exposure')).toMatchObject([{ body: expect.stringContaining(message) }]);

      await app.tailscale.login();
      await app.reaches({ state: 'online', url: MCP_URL, urlChange: null });
      await expectToFindZebra(app.client);
    },
  );

  test('after a rename, Funnel moves to the new name, and the owner is told what that broke', async () => {
    const app = await startConnected();
    await app.tailscale.rename('attic');
    const to = 'https://attic.tail1234.ts.net/mcp';
    const { urlChange } = await app.reaches({ state: 'online', url: to });
    expect(urlChange).toEqual({ from: MCP_URL, to, brokenClients: ['Hosted app'] });
    await expectToFindZebra(await connectThrough(app, to));
  });

  test.each(['SIGTERM', 'SIGKILL'] as const)(
    'a daemon that ends by %s is named, and Funnel comes back with it',
    async (signal) => {
      const app = await startConnected();
      await app.tailscale.stopDaemon(signal);
      await app.reaches({ state: 'blocked', reason: 'tailscale_not_running' });
      expect(noticesOf(app, 'exposure')).toMatchObject([{ title: 'Clients cannot reach your brain' }]);

      app.tailscale.startDaemon();
      await app.reaches({ state: 'online', url: MCP_URL, urlChange: null });
      await expectToFindZebra(app.client);
    },
  );

  test('a daemon that restarts at once is not taken for a reset', async () => {
    const app = await startConnected();
    await app.tailscale.stopDaemon('SIGTERM');
    app.tailscale.startDaemon();
    await expect.poll(() => app.tailscale.run('serve', 'status', '--json')).toContain('AllowFunnel');
    await app.reaches({ state: 'online', url: MCP_URL });
    await expectToFindZebra(app.client);
  });

  test('the owner’s own Serve on port 443 is named and left alone', async () => {
    const app = await startOnTailnet();
    await app.tailscale.run('serve', '--bg', 'http://127.0.0.1:3000');
    await app.owner.call('exposure.start', { mode: 'funnel' });
    await app.reaches({ state: 'blocked', reason: 'port_taken', message: expect.stringContaining(':3000') });

    await app.tailscale.run('serve', '--https=443', 'off');
    await app.reaches({ state: 'online' });
  });
});
