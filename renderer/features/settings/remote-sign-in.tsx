import { type ReactNode, useState } from 'react';
import type { SignInSettings } from '../../../server/contract/calls/consent.ts';
import { DEFAULT_SETTINGS } from '../../../server/contract/settings.ts';
import { dateTime } from '../../format.ts';
import { act, useCall } from '../../owner/calls.ts';
import { ActionButton } from '../../ui/button.tsx';
import { Callout } from '../../ui/callout.tsx';
import { CopyField } from '../../ui/copy.tsx';
import { Disclosure } from '../../ui/disclosure.tsx';
import { DraftForm } from '../../ui/draft-form.tsx';
import { storedDraft } from '../../ui/drafts.ts';
import { Select, TextField } from '../../ui/fields.tsx';
import type { Typed } from '../../ui/form.tsx';
import { Card, Row, Section } from '../../ui/layout.tsx';
import { Loaded } from '../../ui/states.tsx';
import { useNow } from '../../ui/use-now.ts';
import { OAuthClientFields } from './oauth-client-fields.tsx';
import { People } from './people.tsx';

const DRAFT = { key: 'identity provider', title: 'Identity provider', isSecret: true };

const HOURS = [
  { value: 1, label: '1 hour' },
  { value: 24, label: '1 day' },
  { value: 168, label: '7 days' },
];

function ProviderSettings({ signIn: { provider, redirectUri } }: { signIn: SignInSettings }): ReactNode {
  async function save(typed: Typed): Promise<void> {
    await act('signIn.configure', {
      issuer: typed('issuer'),
      clientId: typed('clientId'),
      clientSecret: typed('clientSecret'),
    });
  }
  return (
    <Disclosure
      title="Identity provider"
      summary={provider?.issuer ?? 'Off'}
      startsOpen={storedDraft(DRAFT) !== undefined}
    >
      <p className="muted">
        Create a web client at Google or another OpenID Connect provider, with this redirect URI.
      </p>
      <CopyField label="Sign-in redirect URI" value={redirectUri} />
      {new URL(redirectUri).protocol === 'http:' && (
        <Callout tone="warn" title="Expose your brain first">
          This URI works only on this computer, and changes once your brain has a public URL.
        </Callout>
      )}
      <DraftForm
        draft={DRAFT}
        submit="Save"
        done="Saved"
        onSubmit={save}
        others={
          provider && <ActionButton action={() => act('signIn.configure', null)}>Turn off</ActionButton>
        }
      >
        <TextField
          label="Issuer"
          name="issuer"
          type="url"
          required
          defaultValue={provider?.issuer ?? DEFAULT_SETTINGS.addresses.googleIssuer}
        />
        <OAuthClientFields clientId={provider?.clientId} />
      </DraftForm>
    </Disclosure>
  );
}

function HostedApps({ until }: { until: number | null }): ReactNode {
  const [hours, setHours] = useState(24);
  const now = useNow();
  const on = until !== null && until > now;
  return (
    <Row
      title="Offer it to ChatGPT and Claude"
      detail={
        on
          ? `On until ${dateTime(until)}.`
          : 'Off. While it is on, a sign-in link that a stranger sends you would connect their account.'
      }
    >
      {!on && <Select label="For how long" options={HOURS} value={hours} onChange={setHours} />}
      <ActionButton action={() => act('signIn.allowHosted', { hours: on ? 0 : hours })}>
        {on ? 'Stop offering' : 'Turn on'}
      </ActionButton>
    </Row>
  );
}

export function RemoteSignIn(): ReactNode {
  return (
    <Section
      title="Remote sign-in"
      hint="Approve a connection by signing in, when you are away from this computer."
    >
      <Loaded query={useCall('signIn.get')}>
        {(signIn) => (
          <Card>
            <ProviderSettings signIn={signIn} />
            <People />
            {signIn.provider && <HostedApps until={signIn.hostedUntil} />}
          </Card>
        )}
      </Loaded>
    </Section>
  );
}
