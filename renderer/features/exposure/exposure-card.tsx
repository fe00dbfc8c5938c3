import './exposure-card.css';
import { Globe, GlobeLock, LoaderCircle, Pause } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Status } from '../../../server/contract/calls/app.ts';
import {
  ACCEPTANCE,
  type Exposure,
  publishedUrl,
  type Trouble,
} from '../../../server/contract/calls/exposure.ts';
import { act, useCall } from '../../owner/calls.ts';
import { ActionButton } from '../../ui/button.tsx';
import { Callout } from '../../ui/callout.tsx';
import { Card } from '../../ui/layout.tsx';
import { OutsideLink } from '../../ui/outside-link.tsx';
import { Prose } from '../../ui/prose.tsx';
import type { Tone } from '../../ui/tone.ts';
import { McpUrl } from './mcp-url.tsx';
import { ChangeProvider } from './provider-form.tsx';
import { summarizeExposure } from './summary.ts';
import { UrlWarning } from './url-warning.tsx';

function StateIcon({ exposure: { state, paused } }: { exposure: Exposure }): ReactNode {
  if (paused) return <Pause />;
  if (state === 'starting' || state === 'reconnecting') return <LoaderCircle className="spin" />;
  return state === 'off' ? <GlobeLock /> : <Globe />;
}

function Remedy({ trouble, tone }: { trouble: Trouble; tone: Tone }): ReactNode {
  const hasMoved = trouble.reason === 'port_change';
  return (
    <Callout tone={tone} title={<Prose text={trouble.message} />}>
      <Prose text={trouble.remedy} />
      <div className="inline">
        {trouble.link && (
          <OutsideLink asButton url={trouble.link}>
            Open the page
          </OutsideLink>
        )}
        <ActionButton action={() => act('exposure.start', { acceptUrlChange: hasMoved })}>
          {hasMoved ? ACCEPTANCE.port_change : 'Try again'}
        </ActionButton>
      </div>
    </Callout>
  );
}

/** Whether the brain can be reached, at which URL, and if not, what to do. */
export function ExposureCard({ status, actions }: { status: Status; actions?: ReactNode }): ReactNode {
  const { exposure } = status;
  const { tone, title, detail } = summarizeExposure(exposure);
  const provider = useCall('exposure.programs').data?.find(({ mode }) => mode === exposure.mode);
  const url = publishedUrl(exposure);
  return (
    <Card>
      <div className="exposure" data-tone={tone}>
        <span className="exposure-icon">
          <StateIcon exposure={exposure} />
        </span>
        <div className="exposure-text" aria-live="polite">
          <h2>{title}</h2>
          <p className="muted">{detail}</p>
        </div>
        {actions}
      </div>
      {'remedy' in exposure && <Remedy trouble={exposure} tone={tone} />}
      {url && (
        <div className="stack">
          <McpUrl url={url} />
          <UrlWarning exposure={exposure} />
        </div>
      )}
      {exposure.state !== 'off' && (
        <div className="inline">
          <span className="grow muted">{provider?.label}</span>
          <ChangeProvider />
          <ActionButton action={() => act('exposure.stop')}>Stop exposing</ActionButton>
        </div>
      )}
    </Card>
  );
}
