import { describe, expect, onTestFinished, test } from 'vitest';
import { CHROMIUM_ARGS, chromiumPath, lacks } from '../../support/needs.ts';
import { startTunnelApp } from '../../support/tunnels/app.ts';
import { CALLBACK, connectThrough } from '../../support/tunnels/hosted-client.ts';

test.each(['funnel', 'ngrok', 'quick', 'named'] as const)(
  'the whole sign-in and a call pass through %s',
  async (how) => {
    const app = await startTunnelApp();
    const { url } = await app.expose(how);
    const client = await connectThrough(app, url);

    const { results } = await client.call('search', { query: 'zebra' });
    expect(results).toMatchObject([
      { slug: 'zebra-plan', url: expect.stringContaining(new URL(url).origin) },
    ]);
    expect(app.tunnels.internet.requests.map(({ path }) => path.split('?')[0])).toEqual(
      expect.arrayContaining(['/register', '/authorize', '/token', '/mcp']),
    );
    const [attempt, ...others] = await app.owner.call('doctor.attempts');
    expect([attempt.clientName, attempt.steps.map(({ status }) => status), others]).toEqual([
      'Hosted app',
      Array(5).fill('ok'),
      [],
    ]);
  },
);

describe.skipIf(lacks(chromiumPath, 'Chromium'))('in a real browser', () => {
  test('the sign-in survives the warning page of ngrok’s free plan', async () => {
    const app = await startTunnelApp();
    const { url } = await app.expose('ngrok');
    app.tunnels.internet.publish('app.example.com', (_request, response) => response.end('Back in the app'));
    const { chromium } = await import('@playwright/test');
    const browser = await chromium.launch({
      executablePath: chromiumPath,
      args: [...CHROMIUM_ARGS, ...app.tunnels.chromiumArgs],
    });
    onTestFinished(() => browser.close());

    const client = await connectThrough(app, url, async ({ owner }, authorizationUrl: URL) => {
      const page = await browser.newPage();
      await page.goto(authorizationUrl.href);
      await page.getByRole('button', { name: 'Visit Site' }).click();
      const code = (await page.locator('#consent-code').innerText()).replaceAll(/\D/g, '');
      await owner.call('consent.approve', { code, confirmed: true });
      await page.waitForURL(`${CALLBACK}?*`);
      return page.url();
    });
    expect(JSON.stringify(await client.call('whoami'))).toContain('Hosted app');
  });
});
