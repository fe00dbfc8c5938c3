import type { ReactNode } from 'react';
import type { CallInput, CallOutput } from '../../../server/contract/owner-calls.ts';
import { act, useCall } from '../../owner/calls.ts';
import { Button } from '../../ui/button.tsx';
import { Radios } from '../../ui/choices.tsx';
import { useDraft } from '../../ui/drafts.ts';
import { Select, TextField } from '../../ui/fields.tsx';
import { Form } from '../../ui/form.tsx';
import { Row } from '../../ui/layout.tsx';
import { type Level, LEVELS } from '../grant/levels.ts';

type Registering = Pick<CallInput<'clients.register'>, 'authMethod' | 'grantTypes'>;
type Kind = NonNullable<Registering['authMethod']> | 'machine';

const MACHINE: Registering = { authMethod: 'client_secret_post', grantTypes: ['client_credentials'] };
const KINDS: { value: Kind; label: string }[] = [
  { value: 'none', label: 'No secret (most apps)' },
  { value: 'client_secret_post', label: 'Secret in the request body' },
  { value: 'client_secret_basic', label: 'Secret by HTTP Basic' },
  { value: 'machine', label: 'A script, with no sign-in' },
];

interface Draft {
  pasted: string;
  typedName?: string;
  kind: Kind;
  profile: Level;
}

const DRAFT = { key: 'register', title: 'Registering an app by hand' };
const BLANK: Draft = { pasted: '', kind: 'none', profile: 'inbox-writer' };

function Verdict({ check }: { check: CallOutput<'clients.checkRedirect'> | undefined }): ReactNode {
  if (!check) return 'Copy it from the screen where the app asks for a client ID.';
  if (check.meant)
    return (
      <span className="toned" data-tone="warn">
        Did you mean {check.meant}?
      </span>
    );
  if (!check.ok)
    return (
      <span className="toned" data-tone="bad">
        {check.message}
      </span>
    );
  if (!check.app) return `Brainstem does not know this address. Sign-ins will return to ${check.uri}`;
  return (
    <span className="toned" data-tone="good">
      This is {check.app}’s callback.
    </span>
  );
}

export function RegisterForm({
  onRegistered,
}: {
  onRegistered: (client: CallOutput<'clients.register'>) => void;
}): ReactNode {
  const [draft = BLANK, setDraft] = useDraft<Draft>(DRAFT);
  const edit = (change: Partial<Draft>): void => setDraft({ ...draft, ...change });
  const { pasted, typedName, kind, profile } = draft;
  const signsIn = kind !== 'machine';
  const { data: check } = useCall('clients.checkRedirect', { pasted }, { enabled: pasted !== '' });
  const meant = check?.meant;
  const name = typedName ?? (check?.ok && check.app ? check.app : '');

  async function register(): Promise<void> {
    const redirectUris = signsIn ? [check?.ok ? check.uri : pasted] : [];
    const signIn = signsIn ? { authMethod: kind } : MACHINE;
    onRegistered(await act('clients.register', { name, redirectUris, grant: { profile }, ...signIn }));
    setDraft(undefined);
  }

  return (
    <Form
      submit="Register"
      onSubmit={register}
      others={draft !== BLANK && <Button onClick={() => setDraft(undefined)}>Discard</Button>}
    >
      {signsIn && (
        <TextField
          label="Redirect URI"
          required
          value={pasted}
          aria-invalid={check?.ok === false}
          onChange={({ target }) => edit({ pasted: target.value })}
          hint={
            <span aria-live="polite">
              <Verdict check={check} />
            </span>
          }
        />
      )}
      {signsIn && meant && (
        <div>
          <Button onClick={() => edit({ pasted: meant })}>Use that address</Button>
        </div>
      )}
      <TextField
        label="App name"
        required
        maxLength={100}
        value={name}
        onChange={({ target }) => edit({ typedName: target.value })}
      />
      <Row title="How it signs in">
        <Select
          label="How it signs in"
          options={KINDS}
          value={kind}
          onChange={(chosen) => edit({ kind: chosen })}
        />
      </Row>
      <Radios
        label="What it may do"
        look="tiles"
        options={LEVELS}
        value={profile}
        onChange={(chosen) => edit({ profile: chosen })}
      />
    </Form>
  );
}
