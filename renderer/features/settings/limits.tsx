import type { ReactNode } from 'react';
import type { Settings } from '../../../server/contract/settings.ts';
import { count, joined } from '../../format.ts';
import { act } from '../../owner/calls.ts';
import { DraftDisclosure } from '../../ui/draft-form.tsx';
import { TextArea, TextField } from '../../ui/fields.tsx';
import { Card, Section } from '../../ui/layout.tsx';

export function Limits({ settings }: { settings: Settings }): ReactNode {
  const { writeLimitPages, writeLimitMegabytes, refreshRetrySeconds, allowedOrigins, modelFolder } = settings;
  const whole = { type: 'number', required: true, min: 1 };
  return (
    <Section title="Server">
      <Card>
        <DraftDisclosure
          title="Write limits"
          summary={`${count(writeLimitPages, 'page')} or ${writeLimitMegabytes} MB`}
          draft={{ key: 'write limits', title: 'Write limits' }}
          onSubmit={(typed) =>
            act('settings.update', {
              writeLimitPages: Number(typed('pages')),
              writeLimitMegabytes: Number(typed('megabytes')),
            })
          }
        >
          <p className="muted">
            An app that goes past either in ten minutes cannot write until you allow more.
          </p>
          <div className="field-pair">
            <TextField
              label="Existing pages changed"
              name="pages"
              {...whole}
              defaultValue={writeLimitPages}
            />
            <TextField
              label="Megabytes written"
              name="megabytes"
              {...whole}
              defaultValue={writeLimitMegabytes}
            />
          </div>
        </DraftDisclosure>
        <DraftDisclosure
          title="Refresh retries"
          summary={count(refreshRetrySeconds, 'second')}
          draft={{ key: 'refresh retries', title: 'Refresh retries' }}
          onSubmit={(typed) => act('settings.update', { refreshRetrySeconds: Number(typed('seconds')) })}
        >
          <TextField
            label="Seconds"
            name="seconds"
            {...whole}
            min={0}
            max={600}
            defaultValue={refreshRetrySeconds}
            hint="An app may repeat a token refresh for this long. Any later reuse counts as theft, and ends its connection."
          />
        </DraftDisclosure>
        <DraftDisclosure
          title="Allowed web origins"
          summary={joined(allowedOrigins) || 'ChatGPT and Claude'}
          draft={{ key: 'allowed web origins', title: 'Allowed web origins' }}
          onSubmit={(typed) =>
            act('settings.update', {
              allowedOrigins: typed('origins')
                .split(/[\s,]+/)
                .filter(Boolean),
            })
          }
        >
          <TextArea
            label="Other origins"
            name="origins"
            rows={3}
            spellCheck={false}
            placeholder="https://app.example.com"
            defaultValue={allowedOrigins.join('\n')}
            hint="One to a line. Needed only for an app that calls Brainstem from a web page; it still needs your approval."
          />
        </DraftDisclosure>
        <DraftDisclosure
          title="Model for search by meaning"
          summary={modelFolder ?? 'Downloaded when needed'}
          draft={{ key: 'model for search by meaning', title: 'Model for search by meaning' }}
          onSubmit={(typed) => act('settings.update', { modelFolder: typed('folder') || null })}
        >
          <TextField
            label="Model folder"
            name="folder"
            defaultValue={modelFolder ?? ''}
            hint="Read the model from this folder. Leave it empty to download the model."
          />
        </DraftDisclosure>
      </Card>
    </Section>
  );
}
