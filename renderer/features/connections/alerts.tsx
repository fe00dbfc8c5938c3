import { Fragment, type ReactNode } from 'react';
import { date } from '../../format.ts';
import { act, useCall } from '../../owner/calls.ts';
import { href } from '../../route.ts';
import { ActionButton, LinkButton } from '../../ui/button.tsx';
import { Callout } from '../../ui/callout.tsx';
import { useNow } from '../../ui/use-now.ts';
import { ExtendButton } from './extend-button.tsx';
import { endsSoon } from './standing.ts';

/** What needs the owner's attention, for every connection or for one. */
export function ConnectionAlerts({ only }: { only?: string }): ReactNode {
  const now = useNow();
  const writesPaused = useCall('changes.paused').data ?? [];
  const connections = useCall('connections.list').data?.filter(({ id }) => only === undefined || id === only);
  return connections?.map((connection) => {
    const { id, clientName, endsAt } = connection;
    return (
      <Fragment key={id}>
        {writesPaused.includes(id) && (
          <Callout
            tone="warn"
            title={`${clientName}’s writes are paused`}
            actions={
              <>
                <LinkButton to={href('changes', id)}>Review</LinkButton>
                <ActionButton action={() => act('changes.allowMore', { connectionId: id })}>
                  Allow more
                </ActionButton>
              </>
            }
          >
            It tried to change more than its limit, and can still read. Allow more starts the count afresh. A
            single edit beyond the limit needs a higher one, in Settings.
          </Callout>
        )}
        {endsAt !== null && endsSoon(connection, now) && (
          <Callout
            tone="warn"
            title={`${clientName}’s connection ends on ${date(endsAt)}`}
            actions={<ExtendButton connection={connection} />}
          />
        )}
      </Fragment>
    );
  });
}
