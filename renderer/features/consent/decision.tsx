import { type ReactNode, useState } from 'react';
import type { ConsentRequest } from '../../../server/contract/calls/consent.ts';
import type { Failure } from '../../../server/contract/errors.ts';
import type { Grant } from '../../../server/contract/grant.ts';
import { act, useCall } from '../../owner/calls.ts';
import { Monogram } from '../../ui/badge.tsx';
import { Button } from '../../ui/button.tsx';
import { Callout, FailureCallout } from '../../ui/callout.tsx';
import { Checkbox } from '../../ui/choices.tsx';
import { Select } from '../../ui/fields.tsx';
import { Form } from '../../ui/form.tsx';
import { Row } from '../../ui/layout.tsx';
import { takeFocus } from '../../ui/take-focus.ts';
import { dismissSoon } from '../../ui/toast-store.ts';
import { useInlineAction } from '../../ui/use-action.ts';
import { DURATIONS } from '../connections/durations.ts';
import { PauseButton } from '../exposure/pause-button.tsx';
import { Consequence } from '../grant/consequence.tsx';
import { GrantEditor } from '../grant/grant-editor.tsx';
import type { Selected } from './code-entry.tsx';

function Requester({ request }: { request: ConsentRequest }): ReactNode {
  const { clientName, redirectHost, loopbackOnly, alreadyConnected, warning } = request;
  // The focus starts here, where a stray Enter after the code approves nothing.
  return (
    <div tabIndex={-1} ref={takeFocus}>
      <Row
        lead={<Monogram name={clientName} />}
        title={clientName}
        detail={
          <>
            Returns to{' '}
            <strong className="toned" data-tone="info">
              {redirectHost}
            </strong>
            {loopbackOnly &&
              ', a program on the computer where you signed in. Any program there can use this name'}
            {alreadyConnected && !warning && '. It is already connected'}.
          </>
        }
      />
    </div>
  );
}

function Obstacle({ error, message, remedy }: Failure): ReactNode {
  const paused = error === 'server_paused';
  return (
    <Callout tone="warn" title="It cannot connect yet" actions={paused && <PauseButton paused />}>
      {message} {paused ? 'Resume it, then approve.' : remedy}
    </Callout>
  );
}

function Gone({ name, onRestart }: { name: string; onRestart: () => void }): ReactNode {
  return (
    <Form submit="Type a new code" onSubmit={onRestart}>
      <div tabIndex={-1} ref={takeFocus}>
        <Callout tone="warn" title="This request is no longer waiting">
          It has expired, or was answered elsewhere. To try again, start connecting in {name}, which shows a
          new code.
        </Callout>
      </div>
    </Form>
  );
}

interface Props extends Selected {
  onDecided: () => void;
  onRestart: () => void;
}

export function Decision({ code, request, onDecided, onRestart }: Props): ReactNode {
  const [edits, setEdits] = useState<Partial<Grant>>({});
  const grant = { ...request.grant, ...edits };
  const [days, setDays] = useState(90);
  const [confirmed, setConfirmed] = useState(false);
  const [deciding, setDeciding] = useState(false);
  const denial = useInlineAction();
  const pending = useCall('consent.pending');
  const waiting = pending.data?.find(({ id }) => id === request.id);

  /** Our own decision also takes the request off the list, which must not be shown as its expiry. */
  async function decide(decision: () => Promise<unknown>): Promise<void> {
    setDeciding(true);
    await decision().catch(async (refusal: unknown) => {
      await pending.refetch();
      setDeciding(false);
      throw refusal;
    });
    onDecided();
  }

  async function approve(): Promise<void> {
    // Unless they were edited, the server's own hidden folders count: it follows them through a rename.
    const approved = { ...grant, hiddenFolders: edits.hiddenFolders };
    const { connectionId } = await act('consent.approve', { code, grant: approved, days, confirmed });
    dismissSoon(({ about, tone }) => about === connectionId && tone === 'info');
  }
  const deny = (): Promise<void> => decide(() => act('consent.deny', { id: request.id }));

  if (pending.isFetchedAfterMount && pending.isSuccess && !waiting && !deciding)
    return <Gone name={request.clientName} onRestart={onRestart} />;
  return (
    <Form
      submit="Approve"
      onSubmit={() => decide(approve)}
      others={
        <>
          <div className="inline grow">
            <span className="muted">For</span>
            <Select label="How long it lasts" options={DURATIONS} value={days} onChange={setDays} />
          </div>
          <Button busy={denial.busy} onClick={() => denial.run(deny)}>
            Deny
          </Button>
        </>
      }
    >
      <Requester request={request} />
      <FailureCallout error={denial.error} />
      {waiting?.obstacle && <Obstacle {...waiting.obstacle} />}
      {request.warning && (
        <Callout tone="warn" title="Did you start this?">
          <p>{request.warning}</p>
          <Checkbox
            required
            label="I started this connection myself, just now"
            checked={confirmed}
            onChange={setConfirmed}
          />
        </Callout>
      )}
      {request.returning && (
        <Callout tone="info" title="It keeps its earlier limits">
          {request.returning} To give it more, change them below.
        </Callout>
      )}
      <Consequence name={request.clientName} grant={grant} />
      <GrantEditor
        grant={grant}
        edit={(change) => setEdits({ ...edits, ...change })}
        offered={request.requestedScopes}
      />
    </Form>
  );
}
