import { type ReactNode, useState } from 'react';
import type { ConsentRequest } from '../../../server/contract/calls/consent.ts';
import type { Failure } from '../../../server/contract/errors.ts';
import type { Grant } from '../../../server/contract/grant.ts';
import { act, call, useCall } from '../../owner/calls.ts';
import { Monogram } from '../../ui/badge.tsx';
import { Button } from '../../ui/button.tsx';
import { Callout, FailureCallout } from '../../ui/callout.tsx';
import { Checkbox } from '../../ui/choices.tsx';
import { useDraft } from '../../ui/drafts.ts';
import { Select } from '../../ui/fields.tsx';
import { Form } from '../../ui/form.tsx';
import { Row } from '../../ui/layout.tsx';
import { takeFocus } from '../../ui/take-focus.ts';
import { dismissSoon } from '../../ui/toast-store.ts';
import { useInlineAction } from '../../ui/use-action.ts';
import { DURATIONS } from '../connections/durations.ts';
import { PauseButton } from '../exposure/pause-button.tsx';
import { Consequence } from '../grant/consequence.tsx';
import { editsOf, editsToSave, withChange } from '../grant/grant-draft.ts';
import { GrantEditor } from '../grant/grant-editor.tsx';
import type { Selected } from './code-entry.tsx';
import { type Choices, consentDraft, cutToScopes } from './consent-draft.ts';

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

const USUAL_DAYS = 90;

interface Props extends Selected {
  onDecided: () => void;
  onRestart: () => void;
}

export function Decision({ code, request, onDecided, onRestart }: Props): ReactNode {
  const [stored, setDraft] = useDraft<Choices>(consentDraft(request));
  const draft = stored && cutToScopes(stored, request.requestedScopes);
  const [isResumed, setIsResumed] = useState(draft !== undefined);
  const grant = { ...request.grant, ...editsOf(draft, request.grant) };
  const days = draft?.days ?? USUAL_DAYS;
  const [confirmed, setConfirmed] = useState(false);
  const [deciding, setDeciding] = useState(false);
  const denial = useInlineAction();
  const pending = useCall('consent.pending');
  const waiting = pending.data?.find(({ id }) => id === request.id);

  function choose(change: Partial<Grant>, chosenDays = days): void {
    setDraft({ ...withChange(draft, request.grant, change), days: chosenDays });
  }

  function discard(): void {
    setDraft(undefined);
    setIsResumed(false);
  }

  /** Our own decision also takes the request off the list, which must not be shown as its expiry. */
  async function decide(decision: () => Promise<unknown>): Promise<void> {
    setDeciding(true);
    await decision().catch(async (refusal: unknown) => {
      await pending.refetch();
      setDeciding(false);
      throw refusal;
    });
    discard();
    onDecided();
  }

  async function approve(): Promise<void> {
    // The server follows its own hidden folders through a rename, so it may hide more by now.
    const latest = await call('consent.select', { code });
    const edits = await editsToSave(draft, { transport: 'oauth', grant: latest.grant });
    const { connectionId } = await act('consent.approve', {
      code,
      grant: { ...grant, ...edits, hiddenFolders: edits.hiddenFolders },
      days,
      confirmed,
      hidesOnlyExisting: true,
    });
    dismissSoon(({ notice }) => notice?.kind === 'connected' && notice.connectionId === connectionId);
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
            <Select
              label="How long it lasts"
              options={DURATIONS}
              value={days}
              onChange={(chosen) => choose({}, chosen)}
            />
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
      {request.returning && !isResumed && (
        <Callout tone="info" title="It keeps its earlier limits">
          {request.returning} To give it more, change them below.
        </Callout>
      )}
      {isResumed && (
        <Callout
          tone="info"
          title="These are the choices that you left unfinished"
          actions={<Button onClick={discard}>Discard</Button>}
        >
          {request.returning &&
            'They may give it more than it had before. Discard them to start from its earlier limits.'}
        </Callout>
      )}
      <Consequence name={request.clientName} grant={grant} />
      <GrantEditor grant={grant} edit={choose} offered={request.requestedScopes} />
    </Form>
  );
}
