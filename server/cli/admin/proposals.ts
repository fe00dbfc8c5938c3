import { type Command, Option } from 'commander';
import { Allow } from '../../contract/calls/proposals.ts';
import { onRun, subcommand } from '../command.ts';
import { type Target, withOwner } from '../connect.ts';
import { print, table, tell, when } from '../output.ts';
import { subjectOf } from './changes.ts';

async function list(options: Target & { all?: boolean }): Promise<void> {
  const proposals = await withOwner(options, (owner) => owner.call('proposals.list', { all: options.all }));
  const rows = proposals.map((proposal) => ({
    id: proposal.id,
    when: when(proposal.at),
    client: proposal.clientName,
    change: proposal.kind,
    page: subjectOf(proposal),
    status: proposal.status,
  }));
  print(options, proposals, () => table(rows, 'No proposal is waiting.'));
  if (rows.length > 0 && !options.json) tell('To see what one would do: brainstem mcp admin diff ID');
}

async function accept(options: Target & { allow?: Allow }, id: string): Promise<void> {
  const proposal = await withOwner(options, (owner) =>
    owner.call('proposals.accept', { id, allow: options.allow }),
  );
  print(options, proposal, () =>
    proposal.changeId === null
      ? 'Accepted. The pages were as proposed already.'
      : `Accepted. To take it back: brainstem mcp admin undo ${proposal.changeId}`,
  );
}

async function reject(options: Target, id: string): Promise<void> {
  const proposal = await withOwner(options, (owner) => owner.call('proposals.reject', { id }));
  print(options, proposal, () => 'Rejected. Nothing was changed.');
}

export function addProposals(admin: Command): void {
  onRun(
    subcommand(
      admin,
      'proposals',
      'List the changes that wait for you, newest first',
      'mcp admin proposals --json',
    ).option('--all', 'also those that were accepted or rejected, or have expired'),
    list,
  );
  const allow = new Option(
    '--allow <what>',
    'from now on allow updating tasks, or editing in this folder; or allow more writes now',
  ).choices(Allow.options);
  onRun(
    subcommand(
      admin,
      'accept <proposal-id>',
      'Make a proposed change',
      'mcp admin accept PROPOSAL_ID',
    ).addOption(allow),
    accept,
  );
  onRun(
    subcommand(admin, 'reject <proposal-id>', 'Drop a proposed change', 'mcp admin reject PROPOSAL_ID'),
    reject,
  );
}
