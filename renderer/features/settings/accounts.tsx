import { type ReactNode, useState } from 'react';
import {
  type AccountProvider,
  ACCOUNTS_AT,
  type AccountStatus,
} from '../../../server/contract/calls/accounts.ts';
import type { Account } from '../../../server/contract/grant.ts';
import { desktop } from '../../desktop.ts';
import { joined } from '../../format.ts';
import { act, useCall } from '../../owner/calls.ts';
import { Badge } from '../../ui/badge.tsx';
import { ActionButton } from '../../ui/button.tsx';
import { Callout } from '../../ui/callout.tsx';
import { ConfirmButton } from '../../ui/dialog.tsx';
import { Disclosure } from '../../ui/disclosure.tsx';
import { DraftForm } from '../../ui/draft-form.tsx';
import { type DraftName, storedDraft } from '../../ui/drafts.ts';
import { TextField } from '../../ui/fields.tsx';
import type { Typed } from '../../ui/form.tsx';
import { Card, Row, Section } from '../../ui/layout.tsx';
import { OutsideLink } from '../../ui/outside-link.tsx';
import { Prose } from '../../ui/prose.tsx';
import { Loaded } from '../../ui/states.tsx';
import { OAuthClientFields } from './oauth-client-fields.tsx';

const NAMES: Record<Account, string> = { gmail: 'Gmail', calendar: 'Google Calendar', github: 'GitHub' };
const namesOf = (accounts: Account[]): string => joined(accounts.map((account) => NAMES[account]));

const DRAFTS: Record<AccountProvider, DraftName> = {
  google: { key: 'google', title: 'Connecting Google', isSecret: true },
  github: { key: 'github', title: 'Connecting GitHub', isSecret: true },
};

function GoogleForm({ waiting }: { waiting: boolean }): ReactNode {
  const [signInUrl, setSignInUrl] = useState<string>();
  // The fields keep what was sent, for another try if Google refuses.
  const [sent, setSent] = useState({ clientId: '', clientSecret: '' });
  async function connect(typed: Typed): Promise<void> {
    const client = { clientId: typed('clientId'), clientSecret: typed('clientSecret') };
    const { url } = await act('accounts.connectGoogle', client);
    // A browser blocks a tab that no click opened, so there the link is the way on.
    setSignInUrl(url);
    setSent(client);
    await desktop?.openLink(url);
  }
  return (
    <DraftForm
      draft={DRAFTS.google}
      submit="Connect Google"
      onSubmit={connect}
      others={
        waiting &&
        signInUrl && (
          <OutsideLink asButton url={signInUrl}>
            Continue at Google
          </OutsideLink>
        )
      }
    >
      <p className="muted">
        In the{' '}
        <OutsideLink url="https://console.cloud.google.com/apis/credentials">
          Google Cloud console
        </OutsideLink>
        , enable the Gmail and Calendar APIs and create an OAuth client of type Desktop app. Under Audience,
        add yourself as a test user, or Google will say “Access blocked”.
      </p>
      <OAuthClientFields {...sent} />
    </DraftForm>
  );
}

function GitHubForm(): ReactNode {
  return (
    <DraftForm
      draft={DRAFTS.github}
      submit="Connect GitHub"
      onSubmit={(typed) => act('accounts.connectGitHub', { token: typed('token') })}
    >
      <TextField
        label="Access token"
        name="token"
        type="password"
        required
        hint={
          <>
            A{' '}
            <OutsideLink url="https://github.com/settings/personal-access-tokens/new">
              fine-grained token
            </OutsideLink>{' '}
            that can only read issues and pull requests. It sees the private repositories of one owner only:
            you, or one organisation.
          </>
        }
      />
    </DraftForm>
  );
}

function Disconnect({ provider }: { provider: AccountProvider }): ReactNode {
  return (
    <ConfirmButton
      label="Disconnect"
      title={`Disconnect ${namesOf(ACCOUNTS_AT[provider])}?`}
      confirm="Disconnect"
      action={() => act('accounts.disconnect', { provider })}
    >
      Its saved login is deleted, and no app can read it any more.
    </ConfirmButton>
  );
}

const SUMMARIES: Record<AccountStatus['status'], ReactNode> = {
  disconnected: 'Not connected',
  waiting_for_browser: 'Waiting for your browser…',
  failed: <Badge tone="bad">Needs attention</Badge>,
  connected: 'Not allowed at Google',
};

/** Google's page lets the owner allow only one of its two accounts, so a login may have both kinds of row. */
function AccountRows({ account }: { account: AccountStatus }): ReactNode {
  const { provider, status } = account;
  const allowed = account.status === 'connected' ? account.accounts : [];
  const others = ACCOUNTS_AT[provider].filter((each) => !allowed.includes(each));
  return (
    <>
      {account.status === 'connected' && (
        <Row title={namesOf(allowed)} detail={`Connected as ${account.login}`}>
          <Disconnect provider={provider} />
        </Row>
      )}
      {others.length > 0 && (
        <Disclosure
          title={namesOf(others)}
          summary={SUMMARIES[status]}
          startsOpen={storedDraft(DRAFTS[provider]) !== undefined}
        >
          {account.status === 'failed' && (
            <Callout tone="bad" title={account.message} actions={<Disconnect provider={provider} />}>
              <Prose text={account.remedy} />
            </Callout>
          )}
          {provider === 'google' ? <GoogleForm waiting={status === 'waiting_for_browser'} /> : <GitHubForm />}
        </Disclosure>
      )}
      {account.status === 'disconnected' && account.notRevoked && (
        <Callout
          tone="warn"
          title={account.notRevoked.message}
          actions={
            <ActionButton action={() => act('accounts.disconnect', { provider })}>
              I have removed it
            </ActionButton>
          }
        >
          <Prose text={account.notRevoked.remedy} />
        </Callout>
      )}
    </>
  );
}

export function Accounts(): ReactNode {
  return (
    <Section
      title="Accounts"
      hint="Read-only. An app sees an account only after you tick it under that app’s connection."
    >
      <Loaded query={useCall('accounts.list')}>
        {(accounts) => (
          <Card>
            {accounts.map((account) => (
              <AccountRows key={account.provider} account={account} />
            ))}
          </Card>
        )}
      </Loaded>
    </Section>
  );
}
