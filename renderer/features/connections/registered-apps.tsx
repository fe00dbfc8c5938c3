import type { ReactNode } from 'react';
import type { Client, Registration } from '../../../server/contract/calls/clients.ts';
import { count } from '../../format.ts';
import { act, useCall } from '../../owner/calls.ts';
import { go } from '../../route.ts';
import { ActionButton } from '../../ui/button.tsx';
import { CopyField } from '../../ui/copy.tsx';
import { ConfirmButton } from '../../ui/dialog.tsx';
import { Disclosure } from '../../ui/disclosure.tsx';
import { Card, Facts, Section } from '../../ui/layout.tsx';
import { Loaded } from '../../ui/states.tsx';

const REGISTERED: Record<Registration, string> = {
  by_hand: 'By hand',
  dynamic: 'By itself',
  metadata_document: 'By its metadata document',
  local: 'On this computer',
};

function RegisteredApp({ client }: { client: Client }): ReactNode {
  const { client_id: id, client_name: name, redirect_uris: redirects, connections } = client;
  const local = client.registration === 'local';
  const keptOut = local && connections === 0;

  // It comes back with no consent, so its rights are shown at once.
  async function letBackIn(): Promise<void> {
    const restored = await act('connections.rescope', { id, grant: {} });
    go('connections', restored.connections[0]?.id);
  }

  return (
    <Disclosure title={name} summary={keptOut ? 'Revoked' : count(connections, 'connection')}>
      <CopyField label="Client ID" value={id} />
      <Facts
        of={{
          Registered: REGISTERED[client.registration],
          'Returns to':
            redirects.length > 0
              ? redirects.map((uri) => (
                  <div key={uri}>
                    <code>{uri}</code>
                  </div>
                ))
              : null,
          Authentication: <code>{client.token_endpoint_auth_method}</code>,
        }}
      />
      <div className="inline">
        {keptOut && <ActionButton action={letBackIn}>Let it back in</ActionButton>}
        <ConfirmButton
          look="danger"
          label="Remove app"
          title={`Remove ${name}?`}
          confirm="Remove"
          action={() => act('clients.remove', { id })}
        >
          {local
            ? 'Its next call is refused, and lists it here again as revoked. If you let it back in, it has the rights that it had.'
            : 'Its connections end at once, and it must register again before it can reconnect. If it does, it starts from the narrowest rights that it had.'}
        </ConfirmButton>
      </div>
    </Disclosure>
  );
}

export function RegisteredApps(): ReactNode {
  return (
    <Loaded query={useCall('clients.list')}>
      {(clients) =>
        clients.length > 0 && (
          <Section title="Registered apps" hint="Brainstem knows these, so they need not register again.">
            <Card>
              {clients.map((client) => (
                <RegisteredApp key={client.client_id} client={client} />
              ))}
            </Card>
          </Section>
        )
      }
    </Loaded>
  );
}
