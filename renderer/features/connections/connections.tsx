import { Blocks, Eye, Plug } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Connection } from '../../../server/contract/calls/clients.ts';
import { useCall } from '../../owner/calls.ts';
import { href } from '../../route.ts';
import { Badge, Monogram } from '../../ui/badge.tsx';
import { LinkButton } from '../../ui/button.tsx';
import { Card, Row, Screen } from '../../ui/layout.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { useNow } from '../../ui/use-now.ts';
import { RefusedRedirects } from '../connect/refused-redirects.tsx';
import { WaitingApprovals } from '../consent/waiting-approvals.tsx';
import { levelName } from '../grant/levels.ts';
import { ConnectionAlerts } from './alerts.tsx';
import { RegisteredApps } from './registered-apps.tsx';
import { describeUse, useStanding } from './standing.ts';

function ConnectionRow({ connection }: { connection: Connection }): ReactNode {
  const now = useNow();
  const { id, clientName, person, grant } = connection;
  const { tone, word } = useStanding(connection);
  return (
    <Row
      lead={<Monogram name={clientName} />}
      to={href('connections', id)}
      title={person ? `${clientName} (${person})` : clientName}
      detail={`${levelName(grant)} · ${describeUse(connection, now)}`}
    >
      <Badge tone={tone}>{word}</Badge>
    </Row>
  );
}

export function Connections(): ReactNode {
  const connect = (
    <LinkButton look="primary" icon={Plug} to={href('connect')}>
      Connect an app
    </LinkButton>
  );
  const connections = useCall('connections.list');
  return (
    <Screen title="Connections" actions={Boolean(connections.data?.length) && connect}>
      <div className="stack">
        <WaitingApprovals />
        <ConnectionAlerts />
        <RefusedRedirects />
        <Loaded query={connections}>
          {(all) =>
            all.length === 0 ? (
              <Empty icon={Blocks} title="No app is connected" action={connect}>
                Each app that you approve appears here, with what it may read and change.
              </Empty>
            ) : (
              <Card>
                {all.map((connection) => (
                  <ConnectionRow key={connection.id} connection={connection} />
                ))}
              </Card>
            )
          }
        </Loaded>
      </div>
      <Card>
        <Row
          icon={Eye}
          to={href('seen')}
          title="What has each app seen?"
          detail="Every page that it got. Revoked apps are there too."
        />
      </Card>
      <RegisteredApps />
    </Screen>
  );
}
