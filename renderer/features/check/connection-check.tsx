import type { UseQueryResult } from '@tanstack/react-query';
import { RefreshCw } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import type { Attempt, Checkup } from '../../../server/contract/calls/exposure.ts';
import { ago } from '../../format.ts';
import { call, useCall } from '../../owner/calls.ts';
import { Button } from '../../ui/button.tsx';
import { FailureCallout } from '../../ui/callout.tsx';
import { CopyButton } from '../../ui/copy.tsx';
import { Card, Row, Screen, Section } from '../../ui/layout.tsx';
import { ShowMore } from '../../ui/show-more.tsx';
import { Loaded } from '../../ui/states.tsx';
import { useNow } from '../../ui/use-now.ts';
import { RefusedRedirects } from '../connect/refused-redirects.tsx';
import { Ladder } from './ladder.tsx';
import { useAttempts } from './use-attempts.ts';

function Attempts({ attempts }: { attempts: Attempt[] }): ReactNode {
  const now = useNow();
  if (attempts.length === 0)
    return (
      <Card>
        <p className="muted">
          No app has tried to connect. If you have tried from one, its request never reached this computer.
        </p>
      </Card>
    );
  return (
    <ShowMore items={attempts} step={5}>
      {(shown) =>
        shown.map(({ clientId, clientName, at, steps }) => (
          <Card key={clientId ?? clientName}>
            <Row title={clientName}>
              <span className="muted small">{ago(at, now)}</span>
            </Row>
            <Ladder steps={steps} />
          </Card>
        ))
      }
    </ShowMore>
  );
}

/** The check is run again when the tunnel, the pause or the list of broken apps changes. */
function useCheck(): UseQueryResult<Checkup> {
  const check = useCall('doctor.run', undefined, { gcTime: 0 });
  const exposure = JSON.stringify(useCall('app.status').data?.exposure);
  const { refetch } = check;
  useEffect(() => void refetch(), [exposure, refetch]);
  return check;
}

export function ConnectionCheck(): ReactNode {
  const check = useCheck();
  const attempts = useAttempts();
  return (
    <Screen
      title="Connection check"
      actions={
        <>
          <CopyButton what="diagnostics" text={() => call('doctor.diagnostics')}>
            Copy diagnostics
          </CopyButton>
          <Button icon={RefreshCw} busy={check.isFetching} onClick={() => void check.refetch()}>
            Check again
          </Button>
        </>
      }
    >
      <Section title="From your notes to the internet">
        {check.data && <FailureCallout error={check.error} />}
        <Card>
          <Loaded query={check} waiting="Checking…">
            {({ checks }) => <Ladder steps={checks} />}
          </Loaded>
        </Card>
      </Section>
      <Section title="Each app’s latest attempt">
        <RefusedRedirects />
        <Loaded query={attempts}>{(latest) => <Attempts attempts={latest} />}</Loaded>
      </Section>
    </Screen>
  );
}
