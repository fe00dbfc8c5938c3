import { once } from 'node:events';
import type { Command } from 'commander';
import type { ActivityRow } from '../../contract/calls/activity.ts';
import { AppError } from '../../contract/errors.ts';
import { explain } from '../../contract/explain.ts';
import type { OwnerClient } from '../../contract/owner-client.ts';
import { onRun, subcommand, wholeNumber } from '../command.ts';
import { type Target, withOwner, withRunning } from '../connect.ts';
import { print, when } from '../output.ts';
import { untilStopped } from '../until-stopped.ts';

interface Options extends Target {
  follow?: boolean;
  limit: number;
}

function line({ at, clientName, event, tool, outcome, error, durationMs, facts }: ActivityRow): string {
  const took = durationMs === undefined ? '' : `${durationMs.toFixed(1)} ms`;
  const why = error === undefined ? '' : `${error}: ${explain(error).message}`;
  return [
    when(at),
    (clientName ?? '-').padEnd(16),
    (tool ?? event).padEnd(18),
    (facts?.proposed ? 'proposed' : outcome).padEnd(9),
    took.padStart(9),
    why,
  ]
    .join('  ')
    .trimEnd();
}

/** Prints the latest events, then each new one, until Brainstem quits. It goes by id, so none is repeated. */
async function follow(owner: OwnerClient, options: Options): Promise<void> {
  let lastId = 0;
  function show(rows: ActivityRow[]): void {
    for (const row of rows.filter(({ id }) => id > lastId)) {
      lastId = row.id;
      print(options, row, () => line(row));
    }
  }
  let shown = Promise.resolve();
  const cutOff = new AbortController();
  const stop = owner.listen({
    onLive(live) {
      // Brainstem comes back on another port, and whoever gets this one must not be sent the credential.
      if (!live) cutOff.abort();
      else
        shown = owner.call('activity.list', { limit: options.limit }).then(
          (rows) => show(rows.toReversed()),
          () => undefined,
        );
    },
    onEvent(event) {
      if (event.type === 'activity') shown = shown.then(() => show(event.rows));
    },
  });
  await Promise.race([untilStopped(), once(process.stdout, 'error'), once(cutOff.signal, 'abort')]);
  stop();
  if (cutOff.signal.aborted)
    throw new AppError(
      'not_running',
      'Brainstem has stopped sending events.',
      'Check that it is running, and follow again.',
    );
}

async function log(options: Options): Promise<void> {
  if (options.follow) {
    return withRunning(options, async (owner) => {
      // The feed would not say why a wrong credential fails.
      await owner.call('app.status');
      await follow(owner, options);
    });
  }
  const rows = (
    await withOwner(options, (owner) => owner.call('activity.list', { limit: options.limit }))
  ).toReversed();
  print(options, rows, () => rows.map(line).join('\n') || 'Nothing has been recorded yet.');
}

export function addLog(admin: Command): void {
  const command = subcommand(admin, 'log', 'Show the record of use, oldest first', 'mcp admin log --follow')
    .option('--follow', 'keep printing; with --json, one object a line')
    .option('--limit <n>', 'how many of the latest events', wholeNumber(1, 2000), 200);
  onRun(command, log);
}
