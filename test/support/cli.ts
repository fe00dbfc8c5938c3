import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

export const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));

interface Options {
  env?: NodeJS.ProcessEnv;
  input?: string;
  cwd?: string;
}

export function spawnCli(home: string, words: string[], { env, cwd }: Options = {}) {
  const child = spawn(process.execPath, [CLI, ...words, '--home', home], {
    env: { ...process.env, ...env },
    cwd,
  });
  const exited = once(child, 'close').then(([code]) => code);
  onTestFinished(async () => {
    child.kill();
    await exited;
  });
  return { child, exited };
}

/** Runs the built command to its end. */
export async function runCli(home: string, words: string[], options: Options = {}) {
  const { child, exited } = spawnCli(home, words, options);
  child.stdin.end(options.input);
  const [stdout, stderr, code] = await Promise.all([text(child.stdout), text(child.stderr), exited]);
  return {
    stdout,
    stderr,
    code,
    get json() {
      return JSON.parse(stdout);
    },
  };
}

export const adminWords = (line: string) => ['mcp', 'admin', ...line.split(' ')];

/** The JSON that `brainstem mcp admin LINE` prints. */
export const admin = async ({ home }: { home: string }, line: string) =>
  (await runCli(home, [...adminWords(line), '--json'])).json;

/** `brainstem serve --http --json` in its own process. `lines` gathers what it prints after it is ready. */
export async function serveCli(home: string, words: string[] = [], options: Options = {}) {
  const { child, exited } = spawnCli(home, ['serve', '--http', '--json', ...words], options);
  child.stderr.resume();
  const lines: string[] = [];
  const reader = createInterface(child.stdout).on('line', (line) => lines.push(line));
  await Promise.race([once(reader, 'line'), exited]);
  const ready = JSON.parse(lines.shift() ?? '{}');
  if (ready.event !== 'ready') throw new Error(`The server did not start: ${JSON.stringify(ready)}`);
  return { child, exited, lines, mcpUrl: ready.mcpUrl, localUrl: ready.localUrl, adminUrl: ready.adminUrl };
}
