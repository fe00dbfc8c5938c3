import { once } from 'node:events';
import { expect, test } from 'vitest';
import { startApp } from '../../support/brain.ts';
import { spawnCli } from '../../support/cli.ts';

// On Windows, Electron's lib/common/init.ts leaves the app a `process.stdin` that has already ended.
const PRELOAD = `
  import { Readable } from 'node:stream';
  Object.defineProperty(process, 'stdin', { value: Readable.from([]) });
  Object.defineProperty(process, 'platform', { value: 'win32' });
  process.versions.electron = '45.0.0';`;
const env = {
  NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(PRELOAD)}`,
  // SQLite's loader must still choose this system's build.
  npm_config_platform: process.platform,
};

test('as the installed app on Windows, the command hears a local agent, and ends with its input', async () => {
  const app = await startApp();
  const { child, exited } = spawnCli(app.home, ['serve'], { env });
  const params = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'a', version: '1' } };
  child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'initialize', params })}\n`);

  const answer = await Promise.race([once(child.stdout, 'data'), exited]);
  expect(String(answer)).toContain('serverInfo');
  child.stdin.end();
  expect(await exited).toBe(0);
});
