import './setup.css';
import { Check } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Status } from '../../../server/contract/calls/app.ts';
import { act } from '../../owner/calls.ts';
import { go } from '../../route.ts';
import { Brand } from '../../ui/brand.tsx';
import { ActionButton, Button } from '../../ui/button.tsx';
import { AddSource } from '../sources/add-source.tsx';
import { ConnectStep } from './connect-step.tsx';
import { ExposeStep } from './expose-step.tsx';
import { FirstCallStep } from './first-call-step.tsx';
import { PrivacyStep } from './privacy-step.tsx';
import { Step } from './step.tsx';

const STEPS = ['Notes', 'Privacy', 'Expose', 'Connect', 'First call'] as const;
type StepName = (typeof STEPS)[number];

async function finish(): Promise<void> {
  await act('settings.update', { setupDone: true });
  go('home');
}

/** For a link that names no step, it is worked out from what is already done. */
function firstStep({ sources, connections, exposure }: Status): StepName {
  if (sources === 0) return 'Notes';
  if (connections > 0) return 'First call';
  return exposure.state === 'off' ? 'Privacy' : 'Expose';
}

interface Props {
  status: Status;
  /** The step that the link names, so that a reload keeps the place. */
  linked: string | undefined;
  banner: ReactNode;
}

export function Setup({ status, linked, banner }: Props): ReactNode {
  const [first] = useState(() => firstStep(status));
  const step = status.sources === 0 ? 'Notes' : (STEPS.find((name) => name === linked) ?? first);
  const position = STEPS.indexOf(step);
  const to = (next: StepName) => () => go('setup', next);
  return (
    <div className="setup">
      <header>
        <Brand />
        <ol aria-label="Setup steps">
          {STEPS.map((name, index) => (
            <li key={name} aria-current={name === step ? 'step' : undefined} data-done={index < position}>
              <span className="setup-number" aria-hidden="true">
                {index < position ? <Check /> : index + 1}
              </span>
              {name}
            </li>
          ))}
        </ol>
        <div>
          {position > 0 && (
            <ActionButton look="quiet" action={finish}>
              Skip setup
            </ActionButton>
          )}
        </div>
      </header>
      {banner}
      {step === 'Notes' && (
        <Step
          title="Where are your notes?"
          lead="Brainstem lets ChatGPT, Claude and other apps use a folder of Markdown. It stays where it is, and nothing is shared until you approve an app."
          next={status.sources > 0 && <Button onClick={to('Privacy')}>Continue</Button>}
        >
          <AddSource onAdded={to('Privacy')} />
        </Step>
      )}
      {step === 'Privacy' && <PrivacyStep status={status} back={to('Notes')} next={to('Expose')} />}
      {step === 'Expose' && <ExposeStep status={status} back={to('Privacy')} next={to('Connect')} />}
      {step === 'Connect' && <ConnectStep status={status} back={to('Expose')} next={to('First call')} />}
      {step === 'First call' && <FirstCallStep back={to('Connect')} finish={finish} />}
    </div>
  );
}
