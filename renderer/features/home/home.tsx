import { Blocks, FolderOpen, Plug } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Status } from '../../../server/contract/calls/app.ts';
import { count } from '../../format.ts';
import { href } from '../../route.ts';
import { LinkButton } from '../../ui/button.tsx';
import { Card, Row, Screen, Section } from '../../ui/layout.tsx';
import { ActivityChart } from '../activity/chart.tsx';
import { ConnectionAlerts } from '../connections/alerts.tsx';
import { WaitingApprovals } from '../consent/waiting-approvals.tsx';
import { ExposureCard } from '../exposure/exposure-card.tsx';
import { PauseButton } from '../exposure/pause-button.tsx';
import { ProviderForm } from '../exposure/provider-form.tsx';
import { UrlChangeNotice } from '../exposure/url-change.tsx';
import { MissingSources } from '../sources/problems.tsx';

function describeIndex({ sources, indexing, problems }: Status): string {
  if (sources === 0) return 'Add a folder of notes to begin';
  if (indexing) return 'Indexing…';
  return `In ${count(sources, 'source')}${problems.length > 0 ? ` · ${count(problems.length, 'problem')}` : ''}`;
}

export function Home({ status }: { status: Status }): ReactNode {
  const { exposure } = status;
  const canPause = exposure.paused || exposure.state !== 'off' || status.connections > 0;
  return (
    <Screen
      title="Home"
      actions={
        <LinkButton icon={Plug} to={href('connect')}>
          Connect an app
        </LinkButton>
      }
    >
      <div className="stack">
        <WaitingApprovals />
        {exposure.urlChange && <UrlChangeNotice change={exposure.urlChange} />}
        <ConnectionAlerts />
        <MissingSources />
        <ExposureCard status={status} actions={canPause && <PauseButton paused={exposure.paused} />} />
      </div>
      {exposure.state === 'off' && (
        <Section
          title="Get a public URL"
          hint="ChatGPT and Claude need one. A tunnel carries their requests to this computer."
        >
          <ProviderForm />
        </Section>
      )}
      <Section title="At a glance">
        <Card>
          <Row
            icon={FolderOpen}
            to={href('sources')}
            title={count(status.pages, 'page')}
            detail={describeIndex(status)}
          />
          <Row
            icon={Blocks}
            to={href('connections')}
            title={count(status.connections, 'connection')}
            detail="Apps that you have approved"
          />
          <ActivityChart filter={{}} />
        </Card>
      </Section>
    </Screen>
  );
}
