import { type Command, Option } from 'commander';
import { AppError } from '../contract/errors.ts';
import { cacheCodeIn } from '../platform/code-cache.ts';
import { dataFolder } from '../platform/data-folder.ts';
import { typedPath } from '../platform/typed-path.ts';
import { onRun, repeated, subcommand, wholeNumber } from './command.ts';
import { type HeadlessOptions, serveHttp } from './serve-http.ts';

interface Options extends Omit<HeadlessOptions, 'sources'> {
  http?: boolean;
  source?: string[];
  agent: string;
}

const HTTP_ONLY = [
  'port',
  'adminPort',
  'bind',
  'publicUrl',
  'enableDcr',
  'restoreState',
  'semantic',
  'modelFolder',
] as const;

function parseSource(typed: string): { id: string | undefined; folder: string } {
  const [, id, folder = typed] = /^([\w-]+)=(.+)$/s.exec(typed) ?? [];
  return { id, folder: typedPath(folder) };
}

export function addServe(program: Command): void {
  const command = subcommand(
    program,
    'serve',
    'Serve MCP over stdio, or with --http run with no desktop',
    'serve --http --source ~/Notes',
  )
    .option('--http', 'run the OAuth and MCP server, with no desktop')
    .option('--source <[id=]folder>', 'add a folder of notes; the first is "default" unless named', repeated)
    .option('--port <n>', 'the public port, which is saved; 0 picks a free one', wholeNumber(0, 65_535))
    .option('--admin-port <n>', "the dashboard's port, always on loopback", wholeNumber(0, 65_535))
    .option('--bind <address>', 'an address for the public listener, besides 127.0.0.1')
    .option('--public-url <url>', 'the URL of your own reverse proxy')
    .option('--enable-dcr', 'keep self-registration open')
    .option('--semantic', 'also search by meaning')
    .option('--model-folder <folder>', 'search by meaning with the model in this folder', typedPath)
    .option('--restore-state', 'use the last good copy of a damaged state.json')
    .addOption(
      new Option('--agent <name>', "over stdio, the name of this agent's connection")
        .default('Local agent')
        .conflicts('http'),
    );

  onRun(command, async (options: Options) => {
    const sources = (options.source ?? []).map(parseSource);
    cacheCodeIn(dataFolder(options.home));
    if (options.http) return serveHttp({ ...options, sources });
    if (HTTP_ONLY.some((name) => options[name] !== undefined)) {
      throw new AppError(
        'usage',
        'That option is for the HTTP server.',
        'Add --http, or leave the option out.',
      );
    }
    const { serveStdio } = await import('./serve-stdio.ts');
    await serveStdio({ ...options, sources });
  });
}
