import type { ReactNode } from 'react';
import { count } from '../../format.ts';
import { act, useCall } from '../../owner/calls.ts';
import { ActionButton, Button } from '../../ui/button.tsx';
import { Card, Section } from '../../ui/layout.tsx';
import { Loaded } from '../../ui/states.tsx';
import { MeaningSwitch } from '../settings/meaning-switch.tsx';
import { EditorSwitch } from '../sources/editor-switch.tsx';
import { FurtherFormats } from '../sources/further-formats.tsx';
import { IndexProgress } from '../sources/index-progress.tsx';
import { MaskedSecrets } from '../sources/masked-secrets.tsx';
import { NeverShared } from '../sources/never-shared.tsx';
import { Withheld } from '../sources/withheld.tsx';
import { Step, type StepProps } from './step.tsx';

/** Each tick is saved at once, so that skipping the rest of setup cannot lose it. */
export function PrivacyStep({ status, back, next }: StepProps): ReactNode {
  return (
    <Step
      title="Which folders are never shared?"
      lead={
        <>
          No app will see a folder that you tick. Pages tagged <code>#private</code> are always hidden.
        </>
      }
      next={
        <Button look="primary" onClick={next}>
          Continue
        </Button>
      }
    >
      <Loaded query={useCall('sources.list')}>
        {(sources) =>
          sources.map((source) => (
            <Section
              key={source.id}
              title={source.name}
              hint={count(source.pages, 'page')}
              actions={
                status.sources === 1 &&
                status.connections === 0 && (
                  <ActionButton
                    look="quiet"
                    action={() => act('sources.remove', { id: source.id }).then(back)}
                  >
                    Use another folder
                  </ActionButton>
                )
              }
            >
              <NeverShared source={source} />
              <IndexProgress status={status} />
              <Card>
                <Withheld source={source} />
                <MaskedSecrets source={source} />
                <FurtherFormats source={source} offered="found" />
                <EditorSwitch source={source} />
              </Card>
            </Section>
          ))
        }
      </Loaded>
      <Card>
        <MeaningSwitch state={status.semantic} />
      </Card>
    </Step>
  );
}
