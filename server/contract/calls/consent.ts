import { z } from 'zod';
import { takes } from '../call.ts';
import type { Failure } from '../errors.ts';
import { type Grant, GrantEdit, HidesOnlyExisting, Profile, type Scope } from '../grant.ts';
import type { Registration } from './clients.ts';

/** What the owner sees of a request before typing its code. */
export interface PendingRequest {
  id: string;
  clientName: string;
  createdAt: number;
  expiresAt: number;
  /** `registration_closed` waits for the owner to choose "Connect an app". */
  waitingFor: 'code' | 'registration_closed';
  /** Why it cannot be approved for now, as while Brainstem is paused. */
  obstacle: Failure | null;
}

/** What the right code reveals. */
export interface ConsentRequest extends PendingRequest {
  clientId: string;
  registration: Registration;
  redirectHost: string;
  loopbackOnly: boolean;
  requestedScopes: Scope[];
  /** The grant that approving gives. */
  grant: Grant;
  /** Set when the app was approved before: says that `grant` starts from the narrowest rights that it had. */
  returning: string | null;
  alreadyConnected: boolean;
  /** Set when the owner did not just start this from the app; approving then needs `confirmed`. */
  warning: string | null;
}

export interface Person {
  email: string;
  /** Null gives `whoami` alone. */
  profile: Profile | null;
  isOwner: boolean;
  hasSignedIn: boolean;
}

export interface SignInSettings {
  provider: { issuer: string; clientId: string } | null;
  /** What to register at the provider. */
  redirectUri: string;
  /** Until when sign-in is also offered to hosted callbacks, such as ChatGPT's. */
  hostedUntil: number | null;
}

const Listing = z.object({ email: z.email(), profile: Profile.nullable(), isOwner: z.boolean() });
const Code = z.object({ code: z.string().max(20) });

export const consentCalls = {
  'consent.pending': takes(z.void()).gives<PendingRequest[]>(),
  /** With `grant`, the answer holds what approving with that edit would give. */
  'consent.select': takes(Code.extend({ grant: GrantEdit.default({}) })).gives<ConsentRequest>(),
  'consent.approve': takes(
    Code.extend({
      grant: GrantEdit.default({}),
      days: z.int().min(1).max(3650).default(90),
      confirmed: z.boolean().default(false),
      hidesOnlyExisting: HidesOnlyExisting,
    }),
  ).gives<{ connectionId: string }>(),
  'consent.deny': takes(z.object({ id: z.string() })).gives(),
  /** A single-use link on the public URL that shows consent for one request. */
  'consent.loginLink': takes(z.object({ id: z.string() })).gives<{ url: string; expiresAt: number }>(),

  'signIn.get': takes(z.void()).gives<SignInSettings>(),
  /** Null turns sign-in off. */
  'signIn.configure': takes(
    z.object({ issuer: z.url(), clientId: z.string().min(1), clientSecret: z.string().min(1) }).nullable(),
  ).gives<SignInSettings>(),
  /** Zero hours switches it off. */
  'signIn.allowHosted': takes(z.object({ hours: z.number().min(0).max(720) })).gives<SignInSettings>(),
  'people.list': takes(z.void()).gives<Person[]>(),
  /** Refuses someone who is listed already. */
  'people.add': takes(Listing).gives<Person>(),
  'people.put': takes(Listing).gives<Person>(),
  'people.remove': takes(z.object({ email: z.string() })).gives(),
} as const;
