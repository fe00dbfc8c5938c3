import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { createOwnerClient } from '../../server/contract/owner-client.ts';
import { quickPost } from '../../server/platform/quick-post.ts';
import { mcpAt, post, toolResult } from './mcp.ts';

const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));
const PROBE = new URL('probe.js', import.meta.url).href;
const env = { ...process.env, BRAINSTEM_OFFLINE: '1' };

export async function runCli(home: string, ...words: string[]) {
  const args = [CLI, ...words, '--home', home, '--json'];
  const { stdout } = await promisify(execFile)(process.execPath, args, { env, maxBuffer: Infinity });
  return JSON.parse(stdout);
}

/** The built `brainstem serve --http` on a folder, in a process of its own. */
export async function serve(home: string, folder: string, moreEnv = {}) {
  const args = ['--import', PROBE, CLI, 'serve', '--http', '--source', folder, '--home', home, '--json'];
  const child = spawn(process.execPath, args, {
    env: { ...env, ...moreEnv },
    stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
  });
  const exited = once(child, 'exit');
  const said = text(child.stderr);
  child.once('exit', async (code) => code && console.error(await said));
  const kill = () => child.kill();
  process.once('exit', kill);
  child.once('exit', () => process.off('exit', kill));
  const [line] = await Promise.race([once(createInterface(child.stdout), 'line'), exited]);
  const { localUrl, adminUrl } = JSON.parse(line);
  if (!localUrl) throw new Error(`Brainstem did not start: ${line}`);
  const adminToken = (await readFile(join(home, 'admin-token'), 'utf8')).trim();
  const owner = createOwnerClient(new URL(adminUrl).origin, adminToken, quickPost);

  async function indexed() {
    const status = await runCli(home, 'status', '--wait-indexed');
    if (status.semantic.status === 'failed') throw new Error(status.semantic.message);
    return status;
  }

  return {
    owner,
    indexed,
    async useModel(modelFolder: string) {
      await owner.call('settings.update', { semantic: true, modelFolder });
      await indexed();
    },
    async connect(grant: object) {
      const { client_id, client_secret } = await owner.call('clients.register', {
        name: 'Benchmark',
        authMethod: 'client_secret_post',
        grantTypes: ['client_credentials'],
        grant,
      });
      const form = new URLSearchParams({ grant_type: 'client_credentials', client_id, client_secret });
      const newToken = async () => {
        const headers = { 'content-type': 'application/x-www-form-urlencoded' };
        return JSON.parse(await post(`${localUrl}/token`, headers, form.toString())).access_token;
      };
      return { ...mcpAt(`${localUrl}/mcp`, await newToken()), newToken };
    },
    /** Resident memory now, and the main thread's longest stall since this was last asked. */
    async usage(): Promise<{ megabytes: number; heapMegabytes: number; handles: number; stallMs: number }> {
      child.send('usage');
      return (await once(child, 'message'))[0];
    },
    async stop() {
      child.kill();
      await exited;
    },
  };
}

/** The built `brainstem serve`, as a local agent would use it. */
export async function serveStdio(home: string) {
  const child = spawn(process.execPath, [CLI, 'serve', '--home', home], {
    env,
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const waiting = new Map<number, (answer: object) => void>();
  createInterface(child.stdout).on('line', (line) => {
    const answer = JSON.parse(line);
    waiting.get(answer.id)?.(answer);
    waiting.delete(answer.id);
  });
  const write = (message: object) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  let id = 0;

  function send(method: string, params: object) {
    write({ id: ++id, method, params });
    return new Promise((resolve) => waiting.set(id, resolve));
  }

  const clientInfo = { name: 'Benchmark', version: '1' };
  await send('initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo });
  write({ method: 'notifications/initialized' });
  return {
    call: async (name: string, input: object) =>
      toolResult(name, await send('tools/call', { name, arguments: input })),
    tools: async (): Promise<{ name: string }[]> => (await send('tools/list', {})).result.tools,
    async stop() {
      child.stdin.end();
      await once(child, 'exit');
    },
  };
}
