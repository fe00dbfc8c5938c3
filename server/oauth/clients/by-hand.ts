import type { z } from 'zod';
import type { clientCalls } from '../../contract/calls/clients.ts';
import { AppError } from '../../contract/errors.ts';
import { randomToken } from '../../platform/files.ts';
import type { StoredClient } from '../../state/clients.ts';
import type { Authority } from '../authority.ts';
import { standingConnection } from '../connections.ts';
import { assertNoAccounts, newGrant, startingGrant } from '../grants.ts';
import { randomId, sha256 } from '../keys.ts';
import { redirectFault } from '../redirect-uri.ts';

type Form = z.output<(typeof clientCalls)['clients.register']['input']>;

/** A URI as it is copied from a web page or a chat: with spaces, invisible marks, quotes or brackets around it. */
export function cleanPasted(pasted: string): string {
  return pasted
    .replaceAll(/\p{Cf}/gu, '')
    .trim()
    .replace(/^["'`<“‘](.*)["'`>”’]$/, '$1')
    .trim();
}

function parseRedirect(pasted: string): string {
  const uri = cleanPasted(pasted);
  const fault = redirectFault(uri);
  if (fault === null) return uri;
  throw new AppError(
    'invalid_redirect_uri',
    `"${uri.slice(0, 200)}" cannot be a redirect URI. ${fault}`,
    'Copy it exactly as the app shows it.',
  );
}

function assertCanConnect({ grantTypes, authMethod, redirectUris }: Form): void {
  const unusable = (message: string, remedy: string): AppError =>
    new AppError('invalid_client_metadata', message, remedy);
  const signsIn = grantTypes.includes('authorization_code');
  if (signsIn && redirectUris.length === 0)
    throw unusable('An app that signs in needs a redirect URI.', 'Give the one it shows (--redirect-uri).');
  if (!signsIn && grantTypes.includes('refresh_token'))
    throw unusable('Refresh tokens come only with authorization_code.', 'Add that, or drop refresh_token.');
  if (grantTypes.includes('client_credentials') && authMethod === 'none')
    throw unusable(
      'A machine client needs a secret.',
      'Choose client_secret_post or client_secret_basic (--token-endpoint-auth-method).',
    );
}

/** Registering a machine client is its approval, so its one connection is made with it. */
export async function registerByHand(
  form: Form,
  { store, now, record }: Authority,
): Promise<{ client: StoredClient; secret: string | undefined }> {
  assertCanConnect(form);
  const isMachine = form.grantTypes.includes('client_credentials');
  if (!isMachine) assertNoAccounts(form.grant);
  const secret = form.authMethod === 'none' || form.dryRun ? undefined : randomToken();
  const client: StoredClient = {
    id: randomId('client'),
    name: form.name,
    registration: 'by_hand',
    redirectUris: [...new Set(form.redirectUris.map(parseRedirect))],
    authMethods: [form.authMethod],
    grantTypes: [...new Set(form.grantTypes)],
    secretHash: secret && sha256(secret),
    // Scripts rely on their refusals.
    grant: newGrant({ ...startingGrant(store.state), ask: !isMachine }, form.grant, store.state),
    createdAt: now(),
  };
  if (form.dryRun) return { client, secret };

  await store.update(({ clients, connections }) => {
    clients.push(client);
    if (isMachine) connections.push(standingConnection(client, now()));
  });
  const facts = { registration: client.registration };
  record({ event: 'registration', outcome: 'ok', clientId: client.id, clientName: client.name, facts });
  return { client, secret };
}
