import { Check } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Allow, Proposal } from '../../../server/contract/calls/proposals.ts';
import { ago, count, date } from '../../format.ts';
import { act } from '../../owner/calls.ts';
import { Button } from '../../ui/button.tsx';
import { FailureCallout } from '../../ui/callout.tsx';
import { Checkbox } from '../../ui/choices.tsx';
import { Disclosure } from '../../ui/disclosure.tsx';
import { useInlineAction } from '../../ui/use-action.ts';
import { useNow } from '../../ui/use-now.ts';
import { Diffs } from './diffs.tsx';
import { Subject, Unseen } from './subject.tsx';

export const VERBS: Record<Proposal['kind'], string> = {
  create: 'Create',
  edit: 'Edit',
  move: 'Move',
  delete: 'Delete',
  restore: 'Restore',
};

const WHY: Record<Proposal['reason'], string> = {
  inbox: 'may only add to the inbox',
  folders: 'may not write in this folder',
  limit: 'would pass its write limit',
};

function allowLabel(allow: Allow, { clientName, folder }: Proposal): string {
  if (allow === 'more') return `Also start ${clientName}’s write limit afresh`;
  const what = allow === 'tasks' ? 'tick and reschedule tasks' : `create and edit pages in ${folder}`;
  return `From now on, let ${clientName} ${what} without asking`;
}

function Deciding({ proposal }: { proposal: Proposal }): ReactNode {
  const { id, allowable } = proposal;
  const [allow, setAllow] = useState<Allow>();
  const { busy, run, error } = useInlineAction();
  return (
    <>
      {allowable.map((each) => (
        <Checkbox
          key={each}
          label={allowLabel(each, proposal)}
          checked={allow === each}
          onChange={(on) => setAllow(on ? each : undefined)}
        />
      ))}
      <FailureCallout error={error} />
      <div className="inline">
        <Button
          look="primary"
          icon={Check}
          busy={busy}
          onClick={() => run(() => act('proposals.accept', { id, allow }))}
        >
          Accept
        </Button>
        <Button disabled={busy} onClick={() => run(() => act('proposals.reject', { id }))}>
          Reject
        </Button>
      </div>
    </>
  );
}

export function ProposalRow({
  proposal,
  startsOpen,
}: {
  proposal: Proposal;
  startsOpen: boolean;
}): ReactNode {
  const { id, kind, clientName, at, reason, files, expiresAt } = proposal;
  return (
    <Disclosure
      startsOpen={startsOpen}
      title={<Subject verb={VERBS[kind]} about={proposal} />}
      summary={`${ago(at, useNow())} · ${clientName}`}
    >
      <p className="muted small">
        {clientName} {WHY[reason]}, so it asks. {files > 1 && `Accepting changes ${count(files, 'file')}. `}
        This waits until {date(expiresAt)}.
      </p>
      <Unseen about={proposal} />
      <Diffs id={id} />
      <Deciding proposal={proposal} />
    </Disclosure>
  );
}
