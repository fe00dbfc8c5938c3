import { type Command, InvalidArgumentError } from 'commander';
import { day, timeOf } from '../../mcp/tools/read/times.ts';
import { onRun, subcommand } from '../command.ts';
import { type Target, withOwner } from '../connect.ts';
import { print, table, when } from '../output.ts';

function startOf(span: string): number | undefined {
  const given = day.safeParse(span).data;
  if (!given) throw new InvalidArgumentError('Use a span such as 30min, 12h, 7d or 3mo, or YYYY-MM-DD.');
  return timeOf(given, Date.now());
}

async function listUsed(options: Target): Promise<void> {
  const used = await withOwner(options, (owner) => owner.call('seen.connections'));
  const rows = used.map(({ connectionId, clientName, lastAt }) => ({
    id: connectionId,
    client: clientName,
    last: when(lastAt),
  }));
  print(options, used, () => table(rows, 'No app has asked for anything.'));
}

async function seen(options: Target & { since?: number }, id: string | undefined): Promise<void> {
  if (id === undefined) return listUsed(options);
  const pages = await withOwner(options, (owner) => owner.call('seen.pages', { id, since: options.since }));
  const rows = pages.map(({ source, slug, depth, times, lastAt }) => ({
    page: `${source}:${slug}`,
    got: depth,
    times,
    last: when(lastAt),
  }));
  print(options, pages, () => table(rows, 'It got no page.'));
}

export function addSeen(admin: Command): void {
  const command = subcommand(
    admin,
    'seen [id]',
    'List the pages that a client or one connection got, even a revoked one. With no id, list the connections',
    'mcp admin seen ID --since 7d',
  ).option('--since <span>', 'only in this span, such as 12h or 7d, or from this date on', startOf);
  onRun(command, seen);
}
