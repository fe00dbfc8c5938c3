import { Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Change } from '../../../server/contract/calls/changes.ts';
import { ago, count, dateTime } from '../../format.ts';
import { act } from '../../owner/calls.ts';
import { Badge } from '../../ui/badge.tsx';
import { ActionButton, Button } from '../../ui/button.tsx';
import { Callout, FailureCallout } from '../../ui/callout.tsx';
import { ConfirmButton } from '../../ui/dialog.tsx';
import { Disclosure } from '../../ui/disclosure.tsx';
import { toast } from '../../ui/toast-store.ts';
import { useInlineAction } from '../../ui/use-action.ts';
import { useNow } from '../../ui/use-now.ts';
import { Diffs } from './diffs.tsx';
import { MOST_NAMED, someOf, Subject, Unseen } from './subject.tsx';

const VERBS: Record<Change['kind'], string> = {
  create: 'Created',
  edit: 'Edited',
  move: 'Moved',
  delete: 'Deleted',
  restore: 'Restored',
};

async function undoSince(id: string): Promise<void> {
  const { undone, refused } = await act('changes.undoSince', { id });
  const title = `Undid ${count(undone.length, 'change')}`;
  if (refused.length === 0) return toast({ tone: 'good', title });
  const reasons = refused
    .slice(0, MOST_NAMED)
    .map(({ slug, summary, message }) => `${summary ?? slug}: ${message}`);
  toast({
    tone: 'warn',
    title: `${title}, and left ${refused.length.toLocaleString()} alone`,
    body: reasons.join('\n'),
  });
}

function StaleLinks({ change: { id, clientName, undoneAt, staleLinks } }: { change: Change }): ReactNode {
  if (staleLinks.length === 0) return null;
  const isUndone = undoneAt !== null;
  return (
    <Callout
      tone="warn"
      title={`Links to the ${isUndone ? 'new' : 'old'} name remain in ${count(staleLinks.length, 'page')}`}
      actions={<ActionButton action={() => act('changes.fixLinks', { id })}>Fix links</ActionButton>}
    >
      {isUndone ? 'They were written after the move, in' : `${clientName} may not change`}{' '}
      {someOf(staleLinks)}.
    </Callout>
  );
}

function Undoing({ change: { id, clientName, at } }: { change: Change }): ReactNode {
  const { busy, run, error } = useInlineAction();
  return (
    <>
      <FailureCallout error={error} />
      <div className="inline">
        <Button icon={Undo2} busy={busy} onClick={() => run(() => act('changes.undo', { id }))}>
          Undo
        </Button>
        <ConfirmButton
          label="Undo everything since…"
          title="Undo everything since this change?"
          confirm="Undo them all"
          action={() => undoSince(id)}
        >
          This undoes every change that {clientName} has made through this connection since {dateTime(at)},
          this one included. Your own later edits are kept.
        </ConfirmButton>
      </div>
    </>
  );
}

export function ChangeRow({ change }: { change: Change }): ReactNode {
  const { id, kind, clientName, at, undoneAt, staleLinks } = change;
  const undone = undoneAt !== null;
  return (
    <Disclosure
      title={
        <>
          <Subject verb={VERBS[kind]} about={change} /> {undone && <Badge>Undone</Badge>}{' '}
          {staleLinks.length > 0 && <Badge tone="warn">Links to fix</Badge>}
        </>
      }
      summary={`${ago(at, useNow())} · ${clientName}`}
    >
      <Unseen about={change} />
      <Diffs id={id} />
      <StaleLinks change={change} />
      {!undone && <Undoing change={change} />}
    </Disclosure>
  );
}
