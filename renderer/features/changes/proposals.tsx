import { type ReactNode, useState } from 'react';
import type { Proposal } from '../../../server/contract/calls/proposals.ts';
import { count } from '../../format.ts';
import { act, useCall } from '../../owner/calls.ts';
import { Button } from '../../ui/button.tsx';
import { DialogButton } from '../../ui/dialog.tsx';
import { Form } from '../../ui/form.tsx';
import { Card, Section } from '../../ui/layout.tsx';
import { toast } from '../../ui/toast-store.ts';
import { ProposalRow, VERBS } from './proposal-row.tsx';
import { MOST_NAMED, Subject } from './subject.tsx';

type Verb = 'Accept' | 'Reject';

/** One that is refused keeps waiting. */
async function decideAll(proposals: Proposal[], verb: Verb): Promise<void> {
  const decision = verb === 'Accept' ? 'proposals.accept' : 'proposals.reject';
  const refusals: string[] = [];
  for (const { id } of proposals)
    await act(decision, { id }).catch((error: Error) => refusals.push(error.message));
  const title = `${verb}ed ${count(proposals.length - refusals.length, 'proposal')}`;
  if (refusals.length === 0) return toast({ tone: 'good', title });
  toast({
    tone: 'warn',
    title: `${title}, and left ${refusals.length}`,
    body: refusals.slice(0, MOST_NAMED).join('\n'),
  });
}

function DecidingAll({
  verb,
  close,
  ...props
}: {
  proposals: Proposal[];
  verb: Verb;
  close: () => void;
}): ReactNode {
  // One that arrives while the dialog is open has not been seen, and is left out.
  const [proposals] = useState(props.proposals);
  return (
    <Form
      submit={`${verb} ${count(proposals.length, 'proposal')}`}
      others={<Button onClick={close}>Cancel</Button>}
      onSubmit={() => decideAll(proposals, verb).then(close)}
    >
      <div>
        {proposals.map((proposal) => (
          <p key={proposal.id}>
            <Subject verb={VERBS[proposal.kind]} about={proposal} />
            <span className="muted small"> · {proposal.clientName}</span>
          </p>
        ))}
      </div>
    </Form>
  );
}

export function Proposals({ connectionId }: { connectionId: string | undefined }): ReactNode {
  // Oldest first, so that a new one never moves another's buttons under the pointer.
  const proposals = useCall('proposals.list', { connectionId }).data?.toReversed() ?? [];
  if (proposals.length === 0) return null;
  return (
    <Section
      title="Waiting for you"
      hint="Nothing changes until you accept."
      actions={
        proposals.length > 1 &&
        (['Accept', 'Reject'] as const).map((verb) => (
          <DialogButton key={verb} narrow label={`${verb} all…`} title={`${verb} all of these?`}>
            {(close) => <DecidingAll proposals={proposals} verb={verb} close={close} />}
          </DialogButton>
        ))
      }
    >
      <Card>
        {proposals.map((proposal, at) => (
          <ProposalRow key={proposal.id} proposal={proposal} startsOpen={at === proposals.length - 1} />
        ))}
      </Card>
    </Section>
  );
}
