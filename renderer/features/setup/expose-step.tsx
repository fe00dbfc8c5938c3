import type { ReactNode } from 'react';
import { Button } from '../../ui/button.tsx';
import { ExposureCard } from '../exposure/exposure-card.tsx';
import { PauseButton } from '../exposure/pause-button.tsx';
import { ProviderForm } from '../exposure/provider-form.tsx';
import { isUp } from '../exposure/summary.ts';
import { Step, type StepProps } from './step.tsx';

export function ExposeStep({ status, back, next }: StepProps): ReactNode {
  const off = status.exposure.state === 'off';
  return (
    <Step
      title="Give your brain a public URL"
      lead="ChatGPT and Claude run in the cloud, so they reach this computer through a tunnel. The URL alone lets nobody in."
      back={back}
      next={
        off ? (
          <Button onClick={next}>I only use apps on this computer</Button>
        ) : (
          <Button look="primary" disabled={!isUp(status.exposure)} onClick={next}>
            Continue
          </Button>
        )
      }
    >
      {off ? (
        <ProviderForm />
      ) : (
        <ExposureCard status={status} actions={status.exposure.paused && <PauseButton paused />} />
      )}
    </Step>
  );
}
