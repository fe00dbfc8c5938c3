import type { ReactNode } from 'react';
import type { PendingRequest } from '../../../server/contract/calls/consent.ts';
import { ago } from '../../format.ts';
import { act, useCall } from '../../owner/calls.ts';
import { ActionButton } from '../../ui/button.tsx';
import { storeDraft, useLeftDrafts } from '../../ui/drafts.ts';
import { Card, Row } from '../../ui/layout.tsx';
import { Loaded } from '../../ui/states.tsx';
import { useNow } from '../../ui/use-now.ts';
import { draftsFor } from './consent-draft.ts';

/** Strangers can queue thousands. The code finds a request whether or not it is listed. */
const MOST_LISTED = 4;

interface Props {
  /** Called once a held request has been given a code to type. */
  onAccepted: () => void;
}

interface RowProps extends Props {
  request: PendingRequest;
  /** No other request of this name waits, so any unfinished choices were made for this one. */
  isAlone: boolean;
}

function PendingRow({ request, isAlone, onAccepted }: RowProps): ReactNode {
  const { id, clientName, createdAt, waitingFor } = request;
  const asked = `Asked ${ago(createdAt, useNow())}`;
  const held = waitingFor === 'registration_closed';
  const drafts = draftsFor(request, useLeftDrafts());

  async function deny(): Promise<void> {
    await act('consent.deny', { id });
    for (const draft of isAlone ? drafts : []) storeDraft(draft, undefined);
  }

  return (
    <Row title={clientName} detail={held ? `${asked}, while new apps were not being accepted` : asked}>
      {held && (
        <ActionButton action={() => act('registration.open').then(onAccepted)}>Accept new apps</ActionButton>
      )}
      <ActionButton look="quiet" aria-label={`Deny ${clientName}`} action={deny}>
        Deny
      </ActionButton>
    </Row>
  );
}

export function PendingList({ onAccepted }: Props): ReactNode {
  return (
    <Loaded query={useCall('consent.pending')}>
      {(requests) =>
        requests.length === 0 ? (
          <p className="muted small">
            No request is waiting. Start connecting in the other app, and a code will appear in your browser.
          </p>
        ) : (
          <Card>
            {requests
              .toSorted((a, b) => b.createdAt - a.createdAt)
              .slice(0, MOST_LISTED)
              .map((request) => (
                <PendingRow
                  key={request.id}
                  request={request}
                  isAlone={
                    requests.filter(({ clientName }) => clientName === request.clientName).length === 1
                  }
                  onAccepted={onAccepted}
                />
              ))}
            {requests.length > MOST_LISTED && (
              <p className="muted small">And {(requests.length - MOST_LISTED).toLocaleString()} more.</p>
            )}
          </Card>
        )
      }
    </Loaded>
  );
}
