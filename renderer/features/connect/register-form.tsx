import { type ReactNode, useState } from 'react';
import type { CallInput, CallOutput } from '../../../server/contract/owner-calls.ts';
import { act, useCall } from '../../owner/calls.ts';
import { Button } from '../../ui/button.tsx';
import { Radios } from '../../ui/choices.tsx';
import { Select, TextField } from '../../ui/fields.tsx';
import { Form } from '../../ui/form.tsx';
import { Row } from '../../ui/layout.tsx';
import { type Level, LEVELS } from '../grant/levels.ts';

type Kind = Pick<CallInput<'clients.register'>, 'authMethod' | 'grantTypes'>;

const PUBLIC: Kind = { authMethod: 'none' };
const MACHINE: Kind = { authMethod: 'client_secret_post', grantTypes: ['client_credentials'] };
const KINDS: { value: Kind; label: string }[] = [
  { value: PUBLIC, label: 'No secret (most apps)' },
  { value: { authMethod: 'client_secret_post' }, label: 'Secret in the request body' },
  { value: { authMethod: 'client_secret_basic' }, label: 'Secret by HTTP Basic' },
  { value: MACHINE, label: 'A script, with no sign-in' },
];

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
  const [pasted, setPasted] = useState('');
  const [typedName, setTypedName] = useState<string>();
  const [kind, setKind] = useState(PUBLIC);
  const [profile, setProfile] = useState<Level>('inbox-writer');
  const signsIn = kind !== MACHINE;
  const { data: check } = useCall('clients.checkRedirect', { pasted }, { enabled: pasted !== '' });
  const meant = check?.meant;
  const name = typedName ?? (check?.ok && check.app ? check.app : '');

  async function register(): Promise<void> {
    const redirectUris = signsIn ? [check?.ok ? check.uri : pasted] : [];
    onRegistered(await act('clients.register', { name, redirectUris, grant: { profile }, ...kind }));
  }

  return (
    <Form submit="Register" onSubmit={register}>
      {signsIn && (
        <TextField
          label="Redirect URI"
          required
          value={pasted}
          aria-invalid={check?.ok === false}
          onChange={({ target }) => setPasted(target.value)}
          hint={
            <span aria-live="polite">
              <Verdict check={check} />
            </span>
          }
        />
      )}
      {signsIn && meant && (
        <div>
          <Button onClick={() => setPasted(meant)}>Use that address</Button>
        </div>
      )}
      <TextField
        label="App name"
        required
        maxLength={100}
        value={name}
        onChange={({ target }) => setTypedName(target.value)}
      />
      <Row title="How it signs in">
        <Select label="How it signs in" options={KINDS} value={kind} onChange={setKind} />
      </Row>
      <Radios label="What it may do" look="tiles" options={LEVELS} value={profile} onChange={setProfile} />
    </Form>
  );
}
