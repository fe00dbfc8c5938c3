import type { Command } from 'commander';
import type { Connection } from '../../contract/calls/clients.ts';
import { AppError } from '../../contract/errors.ts';
import { profileOf, readsMailAndWrites } from '../../contract/grant.ts';
import { onRun, subcommand, wholeNumber } from '../command.ts';
import { type Target, withOwner } from '../connect.ts';
import { fields, print, table, tell, when } from '../output.ts';
import { grantEditOf } from './grant-edit.ts';
import { grantFields, type GrantFlags, MAIL_AND_WRITE, withGrantFlags } from './grant-flags.ts';

export function connectionTable(connections: Connection[], writesPaused: string[] = []): string {
  const rows = connections.map(({ id, clientName, grant, status, lastUsedAt, endsAt }) => ({
    id,
    client: clientName,
    profile: profileOf(grant),
    sources: grant.sources.join(','),
    status: writesPaused.includes(id) ? `${status}, writes paused` : status,
    'last used': when(lastUsedAt),
    ends: when(endsAt),
  }));
  return table(rows, 'No connections.');
}

async function list(options: Target): Promise<void> {
  const [connections, paused] = await withOwner(options, (owner) =>
    Promise.all([owner.call('connections.list'), owner.call('changes.paused')]),
  );
  print(options, connections, () => connectionTable(connections, paused));
}

async function rescope(options: Target & GrantFlags, id: string): Promise<void> {
  const result = await withOwner(options, async (owner) => {
    const { client, connections } = await owner.call('clients.get', { id });
    const holders = [...(id === client.client_id ? [client] : []), ...connections];
    const grant = await grantEditOf(
      options,
      owner,
      holders.map((each) => each.grant),
    );
    if (Object.values(grant).every((value) => value === undefined)) {
      throw new AppError(
        'usage',
        'No change was asked for.',
        'Add a flag such as --profile or --read-folder.',
      );
    }
    return owner.call('connections.rescope', { id, grant });
  });
  if (result.connections.some(({ grant }) => readsMailAndWrites(grant))) tell(MAIL_AND_WRITE);
  const hint = result.widened ? ' Refresh the tools in the client to see any new ones.' : '';
  const rights = result.connections.map(({ id: Connection, grant }) =>
    fields({ Connection, ...grantFields(grant), Warning: undefined }),
  );
  const applies =
    rights.length > 0 ? `This applies from the next call.${hint}` : 'This applies to its next connection.';
  print(options, result, () => [...rights, applies].join('\n\n'));
}

async function revoke(options: Target, id: string): Promise<void> {
  const result = await withOwner(options, (owner) => owner.call('connections.revoke', { id }));
  print(options, result, () => `Connections revoked: ${result.revoked}.`);
}

async function extend(options: Target & { days: number }, id: string): Promise<void> {
  const connections = await withOwner(options, (owner) =>
    owner.call('connections.extend', { id, days: options.days }),
  );
  print(options, connections, () => connectionTable(connections));
}

export function addConnections(admin: Command): void {
  onRun(subcommand(admin, 'connections', 'List the connections', 'mcp admin connections'), list);
  onRun(
    withGrantFlags(
      subcommand(
        admin,
        'rescope <id>',
        'Change the rights of a client or one connection',
        'mcp admin rescope ID --profile memory-reader',
      ),
    ),
    rescope,
  );
  onRun(
    subcommand(admin, 'revoke <id>', "End a client's connections, or one", 'mcp admin revoke ID'),
    revoke,
  );
  onRun(
    subcommand(
      admin,
      'extend <id>',
      'Put off the end of a connection',
      'mcp admin extend ID --days 30',
    ).option('--days <n>', 'for how long', wholeNumber(1, 3650), 90),
    extend,
  );
}
