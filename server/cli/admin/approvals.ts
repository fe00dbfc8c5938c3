import type { Command } from 'commander';
import { onRun, subcommand, wholeNumber } from '../command.ts';
import { type Target, withListening, withRunning } from '../connect.ts';
import { confirm, fields, print, table, tell, when } from '../output.ts';
import { grantEditOf, tellOfUnhidden } from './grant-edit.ts';
import { grantFields, type GrantFlags, withGrantFlags } from './grant-flags.ts';

async function open(options: Target): Promise<void> {
  const opened = await withListening(options, async (owner) => ({
    ...(await owner.call('registration.open')),
    mcpUrl: (await owner.call('app.status')).mcpUrl,
  }));
  print(options, opened, () => `Apps can register for ten minutes. Give yours this URL: ${opened.mcpUrl}`);
}

async function pending(options: Target): Promise<void> {
  const requests = await withRunning(options, (owner) => owner.call('consent.pending'));
  const rows = requests.map(({ id, clientName, expiresAt, waitingFor }) => ({
    id,
    client: clientName,
    expires: when(expiresAt),
    next: waitingFor === 'code' ? 'mcp admin approve CODE' : 'mcp admin open',
  }));
  print(options, requests, () => table(rows, 'No requests are waiting.'));
}

async function approve(
  options: Target & GrantFlags & { days?: number; yes?: boolean },
  code: string,
): Promise<void> {
  const approved = await withRunning(options, async (owner) => {
    const proposed = await owner.call('consent.select', { code });
    const edit = await grantEditOf(options, owner, [proposed.grant]);
    const request = await owner.call('consent.select', { code, grant: edit });
    const { clientName, redirectHost, alreadyConnected, warning, returning, grant } = request;
    tellOfUnhidden(proposed.grant, grant, await owner.call('sources.list'));
    tell(
      fields({
        Client: clientName,
        'Returns to': redirectHost,
        'Already connected': alreadyConnected ? 'yes' : 'no',
        ...grantFields(grant),
      }),
    );
    if (returning) tell(`\n${returning}`);
    if (warning) tell(`\n${warning}`);
    await confirm(options, 'Approve this connection?');
    return owner.call('consent.approve', { code, grant: edit, days: options.days, confirmed: true });
  });
  print(
    options,
    approved,
    () => `Approved as connection ${approved.connectionId}. The browser goes on by itself.`,
  );
}

async function deny(options: Target, id: string): Promise<void> {
  await withRunning(options, (owner) => owner.call('consent.deny', { id }));
  print(options, { denied: id }, () => 'Denied.');
}

async function loginLink(options: Target & { oauthRequest?: string }): Promise<void> {
  const id = options.oauthRequest;
  const link = await withRunning(options, (owner) =>
    id === undefined ? owner.call('app.loginLink') : owner.call('consent.loginLink', { id }),
  );
  if (!options.json) tell('This link works once, for five minutes. Keep it to yourself.');
  print(options, link, () => link.url);
}

export function addApprovals(admin: Command): void {
  onRun(subcommand(admin, 'open', 'Let apps register themselves for ten minutes', 'mcp admin open'), open);
  onRun(
    subcommand(admin, 'pending', 'List the requests that wait for approval', 'mcp admin pending'),
    pending,
  );
  onRun(
    withGrantFlags(
      subcommand(
        admin,
        'approve <code>',
        'Approve the request whose page shows this code',
        'mcp admin approve 123456 --profile memory-reader',
      ),
    )
      .option('--days <n>', 'how long the connection lasts (default: 90)', wholeNumber(1, 3650))
      .option('--yes', 'do not ask'),
    approve,
  );
  onRun(subcommand(admin, 'deny <id>', 'Refuse a waiting request', 'mcp admin deny REQUEST_ID'), deny);
  onRun(
    subcommand(
      admin,
      'login-link',
      'Make a one-time link to the dashboard, or to one request',
      'mcp admin login-link --oauth-request REQUEST_ID',
    ).option('--oauth-request <id>', 'show consent for this request, in any browser'),
    loginLink,
  );
}
