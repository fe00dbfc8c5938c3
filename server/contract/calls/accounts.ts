import { z } from 'zod';
import { takes } from '../call.ts';
import type { Explanation } from '../explain.ts';
import type { Account } from '../grant.ts';

export const AccountProvider = z.enum(['google', 'github']);
export type AccountProvider = z.infer<typeof AccountProvider>;

export const ACCOUNTS_AT: Record<AccountProvider, Account[]> = {
  google: ['gmail', 'calendar'],
  github: ['github'],
};

export type AccountStatus = { provider: AccountProvider } &
  /** `notRevoked`: the login is deleted here, but its provider could not be told and still honours it. */
  (
    | { status: 'disconnected'; notRevoked?: Explanation }
    | { status: 'waiting_for_browser' }
    | { status: 'connected'; login: string; accounts: Account[] }
    | { status: 'failed'; message: string; remedy: string }
  );

export const accountCalls = {
  'accounts.list': takes(z.void()).gives<AccountStatus[]>(),
  /** Gives the URL to open in the owner's browser; the status then changes by an event. */
  'accounts.connectGoogle': takes(
    z.object({ clientId: z.string().trim().min(1), clientSecret: z.string().trim().min(1) }),
  ).gives<{ url: string }>(),
  'accounts.connectGitHub': takes(z.object({ token: z.string().trim().min(1) })).gives(),
  'accounts.disconnect': takes(z.object({ provider: AccountProvider })).gives(),
} as const;
