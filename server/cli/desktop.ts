import { stat } from 'node:fs/promises';
import type { Command } from 'commander';
import type { TrayReport } from '../contract/desktop.ts';
import { AppError } from '../contract/errors.ts';
import { dataFolder } from '../platform/data-folder.ts';
import { unlessMissing } from '../platform/files.ts';
import { findInstance } from '../platform/instance.ts';
import { typedPath } from '../platform/typed-path.ts';
import { type Common, onRun } from './command.ts';
import { print, printFailure, tell } from './output.ts';
import { serveHttp } from './serve-http.ts';

/** Failures whose remedy is a flag that only `serve --http` takes. */
const NEED_A_FLAG = ['state_damaged', 'port_in_use'];

/** Checked here, since the word may as well be a mistyped command, and the app would answer in a dialog. */
async function existingFolder(typed: string): Promise<string> {
  const folder = typedPath(typed);
  if ((await unlessMissing(stat(folder)))?.isDirectory()) return folder;
  throw new AppError(
    'folder_not_found',
    `There is no folder at ${folder}, and no command "${typed}".`,
    'Give a folder of notes, or see: brainstem --help',
  );
}

async function runHeadless(options: Common, folder: string | undefined): Promise<void> {
  const running = await findInstance(dataFolder(options.home));
  if (running) {
    if (folder) await running.owner.call('sources.add', { folder });
    const { url } = await running.owner.call('app.loginLink');
    const inWords = `It is running already. Its dashboard: ${url} (works once, for five minutes)`;
    return print(options, { event: 'already_running', loginUrl: url }, () => inWords);
  }
  try {
    await serveHttp({ ...options, sources: folder ? [{ folder }] : [], loginLink: true });
  } catch (cause) {
    if (!(cause instanceof AppError && NEED_A_FLAG.includes(cause.code))) throw cause;
    throw new AppError(
      cause.code,
      cause.message,
      `${cause.remedy} That flag goes with: brainstem serve --http`,
      {
        cause,
      },
    );
  }
}

function relay(options: Common, report: TrayReport): void {
  switch (report.event) {
    case 'starting':
      return;
    case 'ready':
      return print(options, report, () => 'Brainstem is in your tray.');
    case 'already_running':
      return print(options, report, () => 'Brainstem is running already, and has opened its window.');
    case 'failed':
      return printFailure(options, new AppError(report.error, report.message, report.remedy));
  }
}

export function addDesktop(program: Command): void {
  program
    .argument('[folder]', 'a folder of Markdown notes to open in the tray app')
    .addHelpText('after', '\nExample:\n  brainstem ~/Notes');

  onRun(program, async (options: Common, typed?: string) => {
    const folder = typed === undefined ? undefined : await existingFolder(typed);
    const flags = [`--home=${dataFolder(options.home)}`, ...(folder ? [`--folder=${folder}`] : [])];
    const { runTrayProcess } = await import('./tray-process.ts');
    const run = await runTrayProcess(flags, (report) => relay(options, report));
    if ('exitCode' in run) return void (process.exitCode = run.exitCode);
    tell(`${run.impossible}, so Brainstem runs without its tray app.`);
    await runHeadless(options, folder);
  });
}
