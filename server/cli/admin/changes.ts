import type { Command } from 'commander';
import type { Change, FileDiff } from '../../contract/calls/changes.ts';
import { AppError } from '../../contract/errors.ts';
import type { OwnerClient } from '../../contract/owner-client.ts';
import { onRun, subcommand, wholeNumber } from '../command.ts';
import { type Target, withOwner } from '../connect.ts';
import { print, table, when } from '../output.ts';

async function assertIsConnection(owner: OwnerClient, id: string): Promise<void> {
  const { client, connections } = await owner.call('clients.get', { id });
  if (id !== client.client_id) return;
  throw new AppError(
    'usage',
    `--connection takes the id of one connection, and this is the id of the client ${client.client_name}.`,
    `Its connections: ${connections.map((each) => each.id).join(', ') || 'none'}.`,
  );
}

export function subjectOf({
  source,
  slug,
  to,
  summary,
}: Pick<Change, 'source' | 'slug' | 'to' | 'summary'>): string {
  return summary ?? `${source}:${slug}${to === null ? '' : ` -> ${to}`}`;
}

async function list(options: Target & { connection?: string; limit: number }): Promise<void> {
  const { connection: connectionId, limit } = options;
  const changes = await withOwner(options, async (owner) => {
    const found = await owner.call('changes.list', { connectionId, limit });
    // Only when there are none, since a revoked connection is no longer known and still has changes.
    if (found.length === 0 && connectionId !== undefined) await assertIsConnection(owner, connectionId);
    return found;
  });
  const rows = changes.map(({ id, at, clientName, kind, undoneAt, ...about }) => ({
    id,
    when: when(at),
    client: clientName,
    change: undoneAt === null ? kind : `${kind} (undone)`,
    page: subjectOf(about),
  }));
  print(options, changes, () => table(rows, 'No client has changed anything.'));
}

function diffInWords({ path, movedFrom, hunks, cutShort }: FileDiff): string {
  const lines = hunks.flatMap(({ oldStart, newStart, lines: changed }) => [
    `@@ -${oldStart} +${newStart} @@`,
    ...changed,
  ]);
  return [
    `=== ${movedFrom ? `${movedFrom} -> ` : ''}${path}`,
    ...lines.map((text) => text.replace(/\r$/, '')),
    ...(cutShort ? ['(cut short)'] : []),
  ].join('\n');
}

async function diff(options: Target, id: string): Promise<void> {
  const files = await withOwner(options, (owner) => owner.call('changes.diff', { id }));
  print(options, files, () => files.map(diffInWords).join('\n'));
}

async function undo(options: Target & { since?: boolean }, id: string): Promise<void> {
  if (!options.since) {
    const change = await withOwner(options, (owner) => owner.call('changes.undo', { id }));
    return print(options, change, () =>
      change.summary
        ? `Undid: ${change.summary}`
        : `Undid the ${change.kind} of ${change.source}:${change.slug}.`,
    );
  }
  const report = await withOwner(options, (owner) => owner.call('changes.undoSince', { id }));
  if (report.refused.length > 0) {
    const refusals = report.refused.map(
      (refused) => `${refused.id} (${refused.summary ?? refused.slug}): ${refused.message}`,
    );
    throw new AppError(
      'undo_incomplete',
      [`Changes undone: ${report.undone.length}. These were left:`, ...refusals].join('\n'),
      'See each with `brainstem mcp admin diff ID`, and mend the page by hand.',
    );
  }
  print(options, report, () => `Changes undone: ${report.undone.length}.`);
}

async function allowWrites(options: Target, connectionId: string): Promise<void> {
  await withOwner(options, (owner) => owner.call('changes.allowMore', { connectionId }));
  print(options, { allowed: connectionId }, () => 'The connection may write again.');
}

export function addChanges(admin: Command): void {
  onRun(
    subcommand(admin, 'changes', 'List what clients changed, newest first', 'mcp admin changes --json')
      .option('--connection <id>', 'only by this connection')
      .option('--limit <n>', 'how many', wholeNumber(1, 1000), 1000),
    list,
  );
  onRun(
    subcommand(
      admin,
      'diff <change-id>',
      'Show what a change did, or a proposal would',
      'mcp admin diff CHANGE_ID',
    ),
    diff,
  );
  onRun(
    subcommand(
      admin,
      'undo <change-id>',
      'Undo a change, keeping later edits',
      'mcp admin undo CHANGE_ID --since',
    ).option('--since', 'also undo all that its connection did after it'),
    undo,
  );
  onRun(
    subcommand(
      admin,
      'allow-writes <connection-id>',
      'Let a connection that met the write limit go on',
      'mcp admin allow-writes CONNECTION_ID',
    ),
    allowWrites,
  );
}
