import { Pause, Play, Unplug } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import type { Connection } from '../../../server/contract/calls/clients.ts';
import { date } from '../../format.ts';
import { act, useCall } from '../../owner/calls.ts';
import { go, href } from '../../route.ts';
import { Badge } from '../../ui/badge.tsx';
import { ActionButton, LinkButton } from '../../ui/button.tsx';
import { Callout } from '../../ui/callout.tsx';
import { ConfirmButton } from '../../ui/dialog.tsx';
import { storeDraft } from '../../ui/drafts.ts';
import { Card, Row, Screen } from '../../ui/layout.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { useNow } from '../../ui/use-now.ts';
import { ConnectionAlerts } from './alerts.tsx';
import { ExtendButton } from './extend-button.tsx';
import { Rights, rightsDraft } from './rights.tsx';
import { describeUse, useStanding } from './standing.ts';

const BACK = { to: href('connections'), label: 'Back to the list' };

const APPROVED: Record<Connection['approvedBy'], string> = {
  owner: 'by you',
  login_link: 'with a login link',
  sign_in: 'by remote sign-in',
  machine: 'when you registered it',
  local: 'as a program on this computer',
};

function Actions({ connection }: { connection: Connection }): ReactNode {
  const { id, clientName, status } = connection;
  const paused = status === 'paused';

  async function revoke(): Promise<void> {
    await act('connections.revoke', { id });
    storeDraft(rightsDraft(connection), undefined);
    go('connections');
  }

  return (
    <>
      {(paused || status === 'active') && (
        <ActionButton
          icon={paused ? Play : Pause}
          action={() => act('connections.pause', { id, paused: !paused })}
        >
          {paused ? 'Resume' : 'Pause'}
        </ActionButton>
      )}
      <ConfirmButton
        look="danger"
        label="Revoke"
        title={`Revoke ${clientName}?`}
        confirm="Revoke access"
        action={revoke}
      >
        Its next call is refused, and so is every later one. What it wrote stays, and you can still undo that.
        {connection.approvedBy === 'machine' &&
          ' A script cannot be let back in: you would register a new one.'}
      </ConfirmButton>
    </>
  );
}

function Overview({ connection }: { connection: Connection }): ReactNode {
  const now = useNow();
  const { id, redirectHost, person, approvedBy, createdAt, endsAt, status } = connection;
  const { tone, word } = useStanding(connection);
  const origin = [
    `Approved ${APPROVED[approvedBy]} on ${date(createdAt)}`,
    person,
    redirectHost && `Returns to ${redirectHost}`,
  ];
  return (
    <Card>
      <Row title={describeUse(connection, now)} detail={origin.filter(Boolean).join(' · ')}>
        <Badge tone={tone}>{word}</Badge>
      </Row>
      {status === 'url_changed' && (
        <Callout tone="bad" title="It was approved for an earlier MCP URL">
          In the app, remove Brainstem and add it again with the URL on Home. It keeps the limits below, and
          its new connection replaces this one.
        </Callout>
      )}
      <div className="inline">
        <LinkButton to={href('seen', id)}>What it has seen</LinkButton>
        <LinkButton to={href('activity', id)}>Its activity</LinkButton>
        <LinkButton to={href('changes', id)}>Its changes</LinkButton>
        {endsAt !== null && status !== 'url_changed' && <ExtendButton connection={connection} />}
      </div>
    </Card>
  );
}

function Gone({ id }: { id: string }): ReactNode {
  useEffect(() => storeDraft(rightsDraft({ id, clientName: '' }), undefined), [id]);
  return (
    <Screen
      title="Connection"
      back={BACK}
      actions={<LinkButton to={href('seen', id)}>What it has seen</LinkButton>}
    >
      <Empty icon={Unplug} title="This connection is gone">
        It was revoked or replaced by a new one, or its app was removed.
      </Empty>
    </Screen>
  );
}

function Found({ connection }: { connection: Connection }): ReactNode {
  return (
    <Screen title={connection.clientName} back={BACK} actions={<Actions connection={connection} />}>
      <div className="stack">
        <ConnectionAlerts only={connection.id} />
        <Overview connection={connection} />
      </div>
      <Rights connection={connection} />
    </Screen>
  );
}

export function ConnectionDetail({ id }: { id: string }): ReactNode {
  return (
    <Loaded query={useCall('connections.list')}>
      {(all) => {
        const connection = all.find((each) => each.id === id);
        return connection ? <Found connection={connection} /> : <Gone id={id} />;
      }}
    </Loaded>
  );
}
