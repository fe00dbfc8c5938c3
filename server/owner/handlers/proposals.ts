import type { Allow, Proposal, proposalCalls } from '../../contract/calls/proposals.ts';
import type { Handlers } from '../../contract/owner-calls.ts';
import { findConnection } from '../../oauth/lookup.ts';
import { rescope } from '../../oauth/rescope.ts';
import type { Parts } from '../parts.ts';

export function proposalHandlers({ brain, oauth, context }: Parts): Handlers<typeof proposalCalls> {
  const { proposals, changes } = brain;

  async function allowFromNowOn({ connectionId, source, folder }: Proposal, allow: Allow): Promise<void> {
    if (allow === 'more') return changes.allowMore(connectionId);
    const held = findConnection(context.store.state, connectionId)?.grant.editFolders ?? [];
    const others = held.filter((rule) => rule.source !== source || rule.path !== folder);
    const editFolders = [...others, { source, path: folder ?? '' }];
    await rescope(
      connectionId,
      { ask: true, ...(allow === 'tasks' ? { ticksTasks: true } : { editFolders }) },
      oauth,
    );
  }

  return {
    'proposals.list': ({ connectionId, all }) =>
      all ? proposals.latest(connectionId) : proposals.waiting(connectionId),
    async 'proposals.accept'({ id, allow }) {
      if (allow) proposals.assertAllowable(id, allow);
      const accepted = await proposals.accept(id);
      if (allow) await allowFromNowOn(accepted, allow);
      return accepted;
    },
    'proposals.reject': ({ id }) => proposals.reject(id),
  };
}
