import type { Caller } from '../access/caller.ts';
import type { Audit } from '../audit/audit.ts';
import { MINUTE_MS } from '../contract/limits.ts';
import { rateLimit } from '../platform/rate-limit.ts';
import type { Context } from '../state/context.ts';
import type { Authority } from './authority.ts';
import { createRegistrationWindow, type WindowOptions } from './clients/registration-window.ts';
import { createCodes } from './consent/codes.ts';
import { createWaitingRoom } from './consent/waiting-room.ts';
import { warnOfEndings } from './ending-soon.ts';
import { forgetRemovedSources } from './grants.ts';
import { openKeys } from './keys.ts';
import { localCaller } from './local-agents.ts';
import { createRecorder } from './recorder.ts';

/** For one address at one endpoint: 120 at once, and 240 a minute after that. */
const ANONYMOUS_BURST = 120;
const ANONYMOUS_REFILL_MS = 250;

interface OAuthOptions extends WindowOptions {
  audit: Audit;
  /** False where nobody would see a notice, so that a warning is kept for when they would. */
  attended: boolean;
}

export interface OAuth extends Authority {
  localCaller(agentName: string): Promise<Caller>;
  pendingCount(): number;
  registrationOpen(): boolean;
  close(): void;
}

export async function createOAuth(context: Context, options: OAuthOptions): Promise<OAuth> {
  const authority: Authority = {
    ...context,
    keys: await openKeys(context),
    record: createRecorder(options.audit, context),
    anonymous: rateLimit(ANONYMOUS_BURST, ANONYMOUS_REFILL_MS, context.now),
    fetches: rateLimit(5, MINUTE_MS, context.now),
    popUps: rateLimit(5, MINUTE_MS, context.now),
    requests: createWaitingRoom(context),
    codes: createCodes(context.now),
    registration: createRegistrationWindow(context, options),
    refusedRedirects: new Map(),
  };
  const stops = [
    forgetRemovedSources(context.store),
    ...(options.attended ? [warnOfEndings(authority)] : []),
  ];

  return {
    ...authority,
    localCaller: (agentName) => localCaller(agentName, authority),
    pendingCount: () => authority.requests.undecided().length,
    registrationOpen: () => authority.registration.isOpen(),
    close() {
      for (const stop of stops) stop();
      authority.registration.close();
      authority.requests.close();
    },
  };
}
