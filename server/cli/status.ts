import { setTimeout as delay } from 'node:timers/promises';
import type { Command } from 'commander';
import type { Status } from '../contract/calls/app.ts';
import type { OwnerClient } from '../contract/owner-client.ts';
import { type Common, onRun, subcommand } from './command.ts';
import { withRunning } from './connect.ts';
import { fields, print, table } from './output.ts';

const POLL_MS = 50;
const CLEAR_LINE = '\r\u001B[K';

/** What is still being done, or null when search is complete. */
function workOf({ indexing, progress, semantic }: Status): string | null {
  if (indexing) return progress ? `indexing, ${progress.done} of ${progress.total}` : 'indexing';
  if (!('done' in semantic)) return null;
  return `${semantic.status.replaceAll('_', ' ')}, ${Math.floor((100 * semantic.done) / (semantic.total || 1))}%`;
}

async function waitIndexed(owner: OwnerClient): Promise<Status> {
  for (;;) {
    const status = await owner.call('app.status');
    const work = workOf(status);
    if (process.stderr.isTTY) process.stderr.write(CLEAR_LINE + (work ?? ''));
    if (!work) return status;
    await delay(POLL_MS);
  }
}

function inWords(status: Status): string {
  const { exposure, semantic, problems } = status;
  const summary = fields({
    Pages: `${status.pages} in ${status.sources} ${status.sources === 1 ? 'source' : 'sources'} (${workOf(status) ?? 'up to date'})`,
    'Search by meaning':
      semantic.status === 'failed' ? `${semantic.message} ${semantic.remedy}` : semantic.status,
    'MCP URL': status.mcpUrl,
    Exposure: exposure.paused
      ? 'paused'
      : 'remedy' in exposure
        ? `${exposure.message} ${exposure.remedy}`
        : exposure.state,
    Connections: status.connections,
    'Waiting for approval': status.pending,
    'Proposed changes': status.proposals,
    'Data folder': status.home,
  });
  const rows = problems.map(({ source, path, reason }) => ({ source, path, problem: reason }));
  return rows.length === 0 ? summary : `${summary}\n\n${table(rows, '')}`;
}

export function addStatus(program: Command): void {
  const command = subcommand(
    program,
    'status',
    'Show pages, problems and exposure',
    'status --wait-indexed --json',
  ).option('--wait-indexed', 'wait until every page can be searched');

  onRun(command, async (options: Common & { waitIndexed?: boolean }) => {
    const status = await withRunning(options, (owner) =>
      options.waitIndexed ? waitIndexed(owner) : owner.call('app.status'),
    );
    print(options, status, () => inWords(status));
  });
}
