import { z } from 'zod';
import { takes } from '../call.ts';
import { type Grant, GrantEdit, HidesOnlyExisting } from '../grant.ts';

export const AuthMethod = z.enum(['none', 'client_secret_post', 'client_secret_basic', 'private_key_jwt']);
export type AuthMethod = z.infer<typeof AuthMethod>;

export const GrantType = z.enum(['authorization_code', 'refresh_token', 'client_credentials']);
export type GrantType = z.infer<typeof GrantType>;

export const Registration = z.enum(['by_hand', 'dynamic', 'metadata_document', 'local']);
export type Registration = z.infer<typeof Registration>;

/** Field names are RFC 7591's where it has one. */
export interface Client {
  client_id: string;
  client_name: string;
  redirect_uris: string[];
  token_endpoint_auth_method: AuthMethod;
  grant_types: GrantType[];
  scope: string;
  client_id_issued_at: number;
  registration: Registration;
  grant: Grant;
  connections: number;
  /** The last redirect URI that came and was refused. It can be accepted only if it has a known shape. */
  refused_redirect: { uri: string; acceptable: boolean } | null;
}

export interface Connection {
  id: string;
  clientId: string;
  clientName: string;
  redirectHost: string | null;
  grant: Grant;
  approvedBy: 'owner' | 'login_link' | 'sign_in' | 'machine' | 'local';
  /** The email of whoever signed in away from the desk. */
  person: string | null;
  createdAt: number;
  lastUsedAt: number | null;
  /** Null for machine clients and local agents, which have no sign-in to repeat. */
  endsAt: number | null;
  status: 'active' | 'paused' | 'ended' | 'url_changed';
}

/** A client (so all of its connections) or one connection. */
const Target = z.object({ id: z.string().min(1) });

export const clientCalls = {
  'clients.list': takes(z.void()).gives<Client[]>(),
  'clients.get': takes(Target).gives<{ client: Client; connections: Connection[] }>(),
  /** The secret is in this answer and nowhere else. */
  'clients.register': takes(
    z.object({
      name: z.string().trim().min(1).max(100),
      redirectUris: z.array(z.string()).default([]),
      authMethod: AuthMethod.exclude(['private_key_jwt']).default('none'),
      grantTypes: z.array(GrantType).min(1).default(['authorization_code', 'refresh_token']),
      grant: GrantEdit.default({}),
      dryRun: z.boolean().default(false),
    }),
  ).gives<Client & { client_secret?: string }>(),
  /** Cleans a pasted redirect URI and says whose it is, or what is wrong with it. `meant` is a known one that it nearly is. */
  'clients.checkRedirect': takes(z.object({ pasted: z.string() })).gives<
    ({ ok: true; uri: string; app: string | null } | { ok: false; message: string }) & {
      meant: string | null;
    }
  >(),
  'clients.acceptRedirect': takes(Target.extend({ uri: z.string() })).gives<Client>(),
  'clients.remove': takes(Target).gives(),
  /** Opens self-registration for ten minutes from when the URL is reachable; call again to renew. */
  'registration.open': takes(z.void()).gives<{ openUntil: number | null }>(),
  'registration.close': takes(z.void()).gives(),

  'connections.list': takes(z.void()).gives<Connection[]>(),
  /** `widened` means that the client should refresh its tools. */
  'connections.rescope': takes(
    Target.extend({ grant: GrantEdit, hidesOnlyExisting: HidesOnlyExisting }),
  ).gives<{
    connections: Connection[];
    widened: boolean;
  }>(),
  'connections.revoke': takes(Target).gives<{ revoked: number }>(),
  'connections.pause': takes(Target.extend({ paused: z.boolean() })).gives(),
  'connections.extend': takes(Target.extend({ days: z.int().min(1).max(3650) })).gives<Connection[]>(),
} as const;
