import type { StoredClient } from '../../state/clients.ts';
import type { Authority } from '../authority.ts';
import { startingGrant } from '../grants.ts';
import { DOCUMENT_COPIES, isKnownDocument } from '../known-apps.ts';
import { findClient } from '../lookup.ts';
import { Refusal } from '../refusal.ts';
import { parseSelfDescription } from './self-description.ts';

const MAX_URL_CHARS = 200;

/** A client id that is the address of its own metadata: https, with a path, and spelt as a parser would. */
export function isDocumentUrl(id: string): boolean {
  if (id.length > MAX_URL_CHARS || !URL.canParse(id)) return false;
  const { protocol, origin, pathname, search } = new URL(id);
  return protocol === 'https:' && pathname !== '/' && id === origin + pathname + search;
}

export async function fetchJson(url: string): Promise<unknown> {
  const { guardedFetch } = await import('../../platform/guarded-fetch.ts');
  return guardedFetch(url).catch((cause: unknown) => {
    throw new Refusal('document_unavailable', undefined, { cause });
  });
}

/** The client that a metadata document describes. An approved client's stored copy is brought up to date. */
export async function fetchDocumentClient(id: string, { store, now }: Authority): Promise<StoredClient> {
  const document = await fetchJson(id).catch((failure: unknown) => {
    // An approved client has a last good copy, which may be newer than ours.
    const copy = findClient(store.state, id) ? undefined : DOCUMENT_COPIES.get(id);
    if (!copy) throw failure;
    return copy;
  });
  const { claimedId, scopes, authMethods, jwks, ...described } = parseSelfDescription(document);
  if (claimedId !== id) throw new Refusal('metadata_invalid', 'Its client_id is not its own address.');
  const hasKeys = described.jwksUri !== undefined || jwks !== undefined;
  // A public document cannot hold a secret.
  const [method, ...others] = (authMethods ?? ['none']).filter(
    (each) => each === 'none' || (each === 'private_key_jwt' && hasKeys),
  );
  if (!method) throw new Refusal('metadata_invalid', 'It must use none, or private_key_jwt with its keys.');

  const stored = findClient(store.state, id);
  const sameKeys = described.jwksUri !== undefined && stored?.jwksUri === described.jwksUri;
  const client: StoredClient = {
    id,
    registration: 'metadata_document',
    ...described,
    authMethods: [method, ...others],
    jwks: sameKeys ? stored.jwks : jwks,
    jwksAt: sameKeys ? stored.jwksAt : undefined,
    grant: stored?.grant ?? { ...startingGrant(store.state), scopes },
    createdAt: stored?.createdAt ?? now(),
  };
  if (stored) await store.update((draft) => Object.assign(findClient(draft, id) ?? {}, client));
  return client;
}

/**
 * What a stranger's request may learn of a document: a fresh copy if we already trust its host, else the last
 * good one. Undefined means that the fetch waits for the owner.
 */
export async function documentClient(id: string, authority: Authority): Promise<StoredClient | undefined> {
  const { store, offline, registration, fetches } = authority;
  const trusted = findClient(store.state, id) ?? (isKnownDocument(id) && registration.isOpen());
  const fresh =
    trusted && !offline && fetches.take(new URL(id).host)
      ? await fetchDocumentClient(id, authority).catch(() => undefined)
      : undefined;
  return fresh ?? findClient(store.state, id);
}
