import type { Command } from 'commander';
import { editGrant } from '../../access/edit-grant.ts';
import { widens } from '../../access/narrow-grant.ts';
import type { Connection } from '../../contract/calls/clients.ts';
import { AppError } from '../../contract/errors.ts';
import { type Grant, profileOf, readsMailAndWrites } from '../../contract/grant.ts';
import { onRun, subcommand, wholeNumber } from '../command.ts';
import { type Target, withOwner } from '../connect.ts';
import { fields, print, table, tell, when } from '../output.ts';
import { grantEditOf, knownTo, tellOfUnhidden } from './grant-edit.ts';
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

const shellWord = (word: string): string =>
  /^[\w:/.-]+$/.test(word) ? word : /["$`!]/.test(word) ? `'${word.replaceAll("'", `'\\''`)}'` : `"${word}"`;

/** Options as they are typed: `{ readFolder: ['A'], ask: false }` is `--read-folder A --no-ask`. */
function typedFlags(options: object): string[] {
  return Object.entries(options).flatMap(([key, value]) => {
    const name = key.replaceAll(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    if (typeof value === 'boolean') return value ? `--${name}` : `--no-${name}`;
    const values: string[] = [value].flat();
    return (values.length > 0 ? values : ['']).map((each) => `--${name} ${shellWord(each)}`);
  });
}

/** The command also gives back the sources or the right to write, if no folder was left for them. */
function tellOfHeldBack({ id, grant }: Connection, wanted: Grant, options: Target & GrantFlags): void {
  if (!widens(grant, wanted)) return;
  const flags = { ...options };
  if (grant.sources.length < wanted.sources.length) flags.source = wanted.sources;
  if (grant.scopes.length < wanted.scopes.length && !flags.profile) flags.scopes = wanted.scopes;
  tell(
    `${id} got less than these flags say: by its client's id it keeps only what it also had before. To give it the rest, run:\n  brainstem mcp admin rescope ${id} ${typedFlags(flags).join(' ')}`,
  );
}

async function rescope(options: Target & GrantFlags, id: string): Promise<void> {
  const result = await withOwner(options, async (owner) => {
    const { client, connections } = await owner.call('clients.get', { id });
    const isClient = id === client.client_id;
    const holders = [...(isClient ? [client] : []), ...connections];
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
    const { sources, known } = await knownTo(owner);
    const rescoped = await owner.call('connections.rescope', { id, grant });
    if (isClient)
      tellOfUnhidden(client.grant, editGrant(client.grant, grant, known), sources, ' for new connections');
    for (const after of rescoped.connections) {
      const before = connections.find((each) => each.id === after.id);
      if (!before) continue;
      tellOfUnhidden(before.grant, after.grant, sources, isClient ? ` for ${after.id}` : '');
      if (isClient) tellOfHeldBack(after, editGrant(before.grant, grant, known), options);
    }
    return rescoped;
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
