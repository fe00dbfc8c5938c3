import type { Command } from 'commander';
import { subcommand } from '../command.ts';
import { addApprovals } from './approvals.ts';
import { addChanges } from './changes.ts';
import { addClients } from './clients.ts';
import { addConnections } from './connections.ts';
import { addLog } from './log.ts';
import { addRegister } from './register.ts';
import { addSeen } from './seen.ts';
import { addSetup } from './setup.ts';
import { addSignIn } from './sign-in.ts';
import { addProposals } from './proposals.ts';

export function addAdmin(mcp: Command): void {
  const admin = subcommand(mcp, 'admin', 'Manage clients, connections and changes', 'mcp admin connections')
    .option(
      '--url <url>',
      "this installation's MCP URL, to be sure of it; or an owner listener forwarded over ssh",
    )
    .option('--admin-token-file <path>', 'the owner credential (default: admin-token in the data folder)');

  for (const add of [
    addRegister,
    addSetup,
    addClients,
    addConnections,
    addApprovals,
    addSignIn,
    addLog,
    addSeen,
    addChanges,
    addProposals,
  ])
    add(admin);
}
