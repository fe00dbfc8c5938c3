import type { z } from 'zod';
import type { Call } from './call.ts';
import { accountCalls } from './calls/accounts.ts';
import { activityCalls } from './calls/activity.ts';
import { appCalls } from './calls/app.ts';
import { changeCalls } from './calls/changes.ts';
import { clientCalls } from './calls/clients.ts';
import { consentCalls } from './calls/consent.ts';
import { exposureCalls } from './calls/exposure.ts';
import { pageCalls } from './calls/pages.ts';
import { sourceCalls } from './calls/sources.ts';
import { proposalCalls } from './calls/proposals.ts';

/** Everything the window, the tray and the CLI can ask of the server. */
export const ownerCalls = {
  ...accountCalls,
  ...activityCalls,
  ...appCalls,
  ...changeCalls,
  ...proposalCalls,
  ...clientCalls,
  ...consentCalls,
  ...exposureCalls,
  ...pageCalls,
  ...sourceCalls,
} as const;

type OwnerCalls = typeof ownerCalls;
export type CallName = keyof OwnerCalls;
export type CallInput<Name extends CallName> = z.input<OwnerCalls[Name]['input']>;
export type CallOutput<Name extends CallName> =
  OwnerCalls[Name] extends Call<z.ZodType, infer Output> ? Output : never;

/** The handlers for one subject: `Handlers<typeof sourceCalls>`. */
export type Handlers<Calls = OwnerCalls> = {
  [Name in keyof Calls & CallName]: (
    input: z.output<OwnerCalls[Name]['input']>,
    abandoned: AbortSignal,
  ) => CallOutput<Name> | Promise<CallOutput<Name>>;
};
