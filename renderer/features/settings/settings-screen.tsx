import type { ReactNode } from 'react';
import type { Status } from '../../../server/contract/calls/app.ts';
import type { Settings } from '../../../server/contract/settings.ts';
import { useCall } from '../../owner/calls.ts';
import { go } from '../../route.ts';
import { Radios } from '../../ui/choices.tsx';
import { Card, Screen, Section } from '../../ui/layout.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Accounts } from './accounts.tsx';
import { Guide } from './guide.tsx';
import { Limits } from './limits.tsx';
import { MeaningSwitch } from './meaning-switch.tsx';
import { RemoteSignIn } from './remote-sign-in.tsx';
import { ThisComputer } from './this-computer.tsx';

const TABS = [
  { value: 'general', label: 'General' },
  { value: 'advanced', label: 'Advanced' },
];

function General({ status, settings }: { status: Status; settings: Settings }): ReactNode {
  return (
    <>
      <Section title="Search">
        <Card>
          <MeaningSwitch state={status.semantic} />
        </Card>
      </Section>
      <Section title="Apps">
        <Card>
          <Guide saved={settings.guide} />
        </Card>
      </Section>
      <ThisComputer status={status} settings={settings} />
    </>
  );
}

function Advanced({ settings }: { settings: Settings }): ReactNode {
  return (
    <>
      <RemoteSignIn />
      <Accounts />
      <Limits settings={settings} />
    </>
  );
}

export function SettingsScreen({
  status,
  tab = 'general',
}: {
  status: Status;
  tab: string | undefined;
}): ReactNode {
  const show = (next: string): void => go('settings', next === 'general' ? undefined : next);
  return (
    <Screen
      title="Settings"
      actions={<Radios label="Settings group" look="segments" options={TABS} value={tab} onChange={show} />}
    >
      <Loaded query={useCall('settings.get')}>
        {(settings) =>
          tab === 'advanced' ? (
            <Advanced settings={settings} />
          ) : (
            <General status={status} settings={settings} />
          )
        }
      </Loaded>
    </Screen>
  );
}
