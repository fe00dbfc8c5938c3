import { once } from 'node:events';
import { readdir, readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { freePort } from '../../../server/platform/listen.ts';
import { startApp, startBrain } from '../../support/brain.ts';
import { scratchFolder } from '../../support/disk.ts';
import { forward } from '../../support/tunnels/internet.ts';
import { approveSignIn, lacksTools, startTool } from './outside-tools.ts';

// The other scenarios are for what Brainstem does not offer (prompts, resources, sessions, sampling,
// elicitation, logging, tasks), or call tools that only the suite's own example server has.
const SCENARIOS = {
  '2025-06-18': ['server-initialize', 'ping', 'tools-list'],
  '2025-11-25': ['server-initialize', 'ping', 'tools-list', 'dns-rebinding-protection'],
  '2026-07-28': [
    'server-stateless',
    'tools-list',
    'caching',
    'dns-rebinding-protection',
    'http-header-validation',
    'server-sse-multiple-streams',
    'input-required-result-unsupported-methods',
  ],
};

/** Checks inside those scenarios that do not apply, for the same two reasons. */
const NOT_APPLICABLE = [
  'sep-2549-prompts-list-caching-hints',
  'sep-2549-resources-list-caching-hints',
  'sep-2549-resources-templates-list-caching-hints',
  'sep-2575-server-rejects-undeclared-capability',
  'sep-2575-missing-capability-http-400',
];

/** The suite cannot send a token, so it calls through a proxy that adds one. */
async function withToken(localUrl: string, token: string) {
  const proxy = createServer((request, response) => {
    const asServer = (value?: string) =>
      value?.replace(`:${proxy.address().port}`, `:${new URL(localUrl).port}`);
    const { host, origin } = request.headers;
    const addressed = { host: asServer(host), ...(origin && { origin: asServer(origin) }) };
    forward(request, response, localUrl, {
      ...request.headers,
      ...addressed,
      authorization: `Bearer ${token}`,
    });
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => proxy.close().closeAllConnections());
  return `http://127.0.0.1:${proxy.address().port}/mcp`;
}

async function checksIn(folder: string) {
  const files = (await readdir(folder, { recursive: true })).filter((path) => path.endsWith('checks.json'));
  const lists = await Promise.all(
    files.map(async (path) => JSON.parse(await readFile(join(folder, path), 'utf8'))),
  );
  return lists.flat();
}

describe.skipIf(lacksTools())('the official conformance suite', () => {
  const cases = Object.entries(SCENARIOS).flatMap(([revision, names]) =>
    names.map((name) => [name, revision]),
  );

  test.each(cases)('%s passes in revision %s', async (scenario, revision) => {
    const { server, client } = await startBrain({ 'plan.md': '# Plan\n' });
    const [url, results] = [await withToken(server.localUrl, client.token), scratchFolder()];
    const words = ['server', '--url', url, '--scenario', scenario, '--spec-version', revision, '-o', results];
    await startTool('conformance', words, results).ended;

    const checks = (await checksIn(results)).filter(({ id }) => !NOT_APPLICABLE.includes(id));
    expect(checks.filter(({ status }) => ['FAILURE', 'WARNING'].includes(status))).toEqual([]);
    expect(checks.map(({ status }) => status)).toContain('SUCCESS');
  });

  test("the authorization server's metadata and code grant pass", async () => {
    const app = await startApp();
    const { server, owner } = app;
    const [port, results] = [String(await freePort()), scratchFolder()];
    const { client_id } = await owner.call('clients.register', {
      name: 'Conformance',
      redirectUris: [`http://127.0.0.1:${port}/callback`],
    });
    const words = [
      '--url',
      server.localUrl,
      '--client-id',
      client_id,
      '--resource',
      server.mcpUrl,
      '--port',
      port,
    ];
    const suite = startTool('conformance', ['authorization', ...words, '-o', results], results);
    // It prints the address to open before it listens for the answer.
    await suite.prints(/Callback server started/);
    await approveSignIn(app, await suite.prints(/^http:\S+\/authorize\?\S+$/m));
    await suite.output();

    const checks = await checksIn(results);
    expect(checks.filter(({ status }) => status !== 'SUCCESS')).toEqual([]);
    expect(checks.map(({ id }) => id)).toContain('authorization-code-grant');
  });
});
