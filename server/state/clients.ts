import { z } from 'zod';
import { AuthMethod, GrantType, Registration } from '../contract/calls/clients.ts';
import { Grant, Profile } from '../contract/grant.ts';

export const KeySet = z.object({ keys: z.array(z.looseObject({ kty: z.string() })).max(20) });
export type KeySet = z.infer<typeof KeySet>;

export const StoredClient = z.object({
  id: z.string(),
  name: z.string(),
  registration: Registration,
  redirectUris: z.array(z.string()),
  /** The preferred one first. Only a metadata document can name more than one. */
  authMethods: z.tuple([AuthMethod], AuthMethod),
  grantTypes: z.array(GrantType),
  secretHash: z.string().optional(),
  jwksUri: z.string().optional(),
  /** The last good copy, and when it was fetched. */
  jwks: KeySet.optional(),
  jwksAt: z.number().optional(),
  /** What a new connection gets unless the owner chooses otherwise. */
  grant: Grant,
  createdAt: z.number(),
});
export type StoredClient = z.infer<typeof StoredClient>;

/** Tokens are signed from these fields alone, so a retry gets the same ones and none is stored. */
export const Session = z.object({
  id: z.string(),
  /** Counts refreshes. Only this generation's refresh token is current. */
  generation: z.int(),
  issuedAt: z.number(),
  /** True from a refresh until its access token is first used: its reply may have been lost. */
  unclaimed: z.boolean().default(false),
});
export type Session = z.infer<typeof Session>;

export const StoredConnection = z.object({
  id: z.string(),
  clientId: z.string(),
  grant: Grant,
  /** The MCP URL that it was approved for. Null for machine clients and local agents, which follow the URL. */
  resource: z.string().nullable(),
  redirectHost: z.string().nullable(),
  approvedBy: z.enum(['owner', 'login_link', 'sign_in', 'machine', 'local']),
  person: z.string().nullable(),
  createdAt: z.number(),
  endsAt: z.number().nullable(),
  /** When to tell the owner that the end is near; null once they were told. */
  warnAt: z.number().nullable(),
  paused: z.boolean(),
  /** Null until the client has collected its first token. */
  session: Session.nullable(),
});
export type StoredConnection = z.infer<typeof StoredConnection>;

/** The rights of a connection that is gone, kept until its app is approved again. */
export const PastGrant = StoredConnection.pick({
  clientId: true,
  redirectHost: true,
  person: true,
  paused: true,
  grant: true,
}).extend({
  /** Its client may be removed too. */
  clientName: z.string().optional(),
});
export type PastGrant = z.infer<typeof PastGrant>;

interface Holders {
  clients: StoredClient[];
  connections: StoredConnection[];
  pastGrants: PastGrant[];
}

/** Everything that holds a grant, and so must follow when a folder moves or a source goes. */
export function grantHolders({ clients, connections, pastGrants }: Holders): { grant: Grant }[] {
  return [...clients, ...connections, ...pastGrants];
}

/** Drops connections, and keeps their rights for the next approval of their app. */
export function dropConnections(draft: Holders, goes: (connection: StoredConnection) => boolean): void {
  for (const { clientId, redirectHost, person, paused, grant, endsAt } of draft.connections.filter(goes)) {
    const clientName = draft.clients.find(({ id }) => id === clientId)?.name;
    if (endsAt !== null) draft.pastGrants.push({ clientId, clientName, redirectHost, person, paused, grant });
  }
  draft.connections = draft.connections.filter((connection) => !goes(connection));
}

/** Machine clients and local agents have no sign-in to repeat, so they keep their connection and lose its tokens. */
export function endSessions(draft: Holders): void {
  dropConnections(draft, ({ endsAt }) => endsAt !== null);
  for (const connection of draft.connections) connection.session = null;
}

export const StoredPerson = z.object({
  /** In lower case. */
  email: z.string(),
  profile: Profile.nullable(),
  isOwner: z.boolean(),
  /** Pinned by their first sign-in. */
  identity: z.object({ issuer: z.string(), subject: z.string() }).nullable(),
});
export type StoredPerson = z.infer<typeof StoredPerson>;

export const clientState = {
  clients: z.array(StoredClient).default([]),
  connections: z.array(StoredConnection).default([]),
  pastGrants: z.array(PastGrant).default([]),
  /** Client assertions that were used and have not yet expired. */
  spentAssertions: z.array(z.object({ hash: z.string(), expiresAt: z.number() })).default([]),
  people: z.array(StoredPerson).default([]),
  signIn: z
    .object({ issuer: z.string(), clientId: z.string(), hostedUntil: z.number().nullable() })
    .nullable()
    .default(null),
};
