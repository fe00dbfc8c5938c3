import { type ReactNode, useState } from 'react';
import type { Status } from '../../../server/contract/calls/app.ts';
import { MINUTE_MS } from '../../../server/contract/limits.ts';
import { useCall } from '../../owner/calls.ts';
import { FailureCallout } from '../../ui/callout.tsx';
import { Radios } from '../../ui/choices.tsx';
import { Section } from '../../ui/layout.tsx';
import { ExposureCard } from '../exposure/exposure-card.tsx';
import { PauseButton } from '../exposure/pause-button.tsx';
import { ProviderForm } from '../exposure/provider-form.tsx';
import { isUp } from '../exposure/summary.ts';
import { UrlWarning } from '../exposure/url-warning.tsx';
import { CommandGuide } from './command-guide.tsx';
import { CHATGPT, type Guide, GUIDES } from './guides.tsx';
import { RefusedRedirects } from './refused-redirects.tsx';
import { UrlGuide } from './url-guide.tsx';

const PLACES = [
  { value: 'here', label: 'On this computer' },
  { value: 'elsewhere', label: 'On another computer' },
];

function ByUrl({ guide, status }: { guide: Guide; status: Status }): ReactNode {
  const { exposure } = status;
  if (exposure.state === 'off') {
    return (
      <Section title={`First, ${guide.name} needs a public URL`}>
        <ProviderForm />
      </Section>
    );
  }
  if (!isUp(exposure)) return <ExposureCard status={status} />;
  return (
    <>
      <UrlWarning exposure={exposure} />
      <UrlGuide guide={guide} url={status.mcpUrl} />
    </>
  );
}

export function ConnectGuide({ status, first = CHATGPT }: { status: Status; first?: Guide }): ReactNode {
  // Renewal stops while the page is out of sight, so a forgotten tab does not hold registration open.
  const registration = useCall('registration.open', undefined, {
    refetchInterval: MINUTE_MS,
    refetchOnWindowFocus: true,
  });
  const [guide, setGuide] = useState(first);
  const [place, setPlace] = useState('here');
  const { paused } = status.exposure;
  const commandSteps = place === 'here' ? guide.byCommand : undefined;
  return (
    <div className="stack">
      <Radios
        label="App"
        look="segments"
        options={GUIDES.map(({ name }) => ({ value: name, label: name }))}
        value={guide.name}
        onChange={(chosen) => setGuide(GUIDES.find(({ name }) => name === chosen) ?? CHATGPT)}
      />
      {guide.byCommand && (
        <Radios
          label={`Where ${guide.name} runs`}
          look="tiles"
          options={PLACES}
          value={place}
          onChange={setPlace}
        />
      )}
      <FailureCallout error={registration.error} />
      <RefusedRedirects />
      {paused && <ExposureCard status={status} actions={<PauseButton paused />} />}
      {!paused && commandSteps && <CommandGuide key={guide.name} name={guide.name} steps={commandSteps} />}
      {!paused && !commandSteps && <ByUrl key={guide.name} guide={guide} status={status} />}
    </div>
  );
}
