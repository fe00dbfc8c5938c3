import type { Handlers } from '../../contract/owner-calls.ts';
import type { Parts } from '../parts.ts';
import { accountHandlers } from './accounts.ts';
import { activityHandlers } from './activity.ts';
import { appHandlers, type Dashboard } from './app.ts';
import { changeHandlers } from './changes.ts';
import { clientHandlers } from './clients.ts';
import { consentHandlers } from './consent.ts';
import { exposureHandlers } from './exposure.ts';
import { pageHandlers } from './pages.ts';
import { sourceHandlers } from './sources.ts';
import { proposalHandlers } from './proposals.ts';

export function ownerHandlers(parts: Parts, dashboard: Dashboard): Handlers {
  return {
    ...accountHandlers(parts),
    ...activityHandlers(parts),
    ...appHandlers(parts, dashboard),
    ...changeHandlers(parts),
    ...proposalHandlers(parts),
    ...clientHandlers(parts),
    ...consentHandlers(parts),
    ...exposureHandlers(parts),
    ...pageHandlers(parts),
    ...sourceHandlers(parts),
  };
}
