import { z } from 'zod';
import { timestamp } from '../../brain/timestamp.ts';
import { asks, hasScope, Scope, spellFolderRule } from '../../contract/grant.ts';
import { defineTool, READS } from '../tool.ts';

const LISTED_PROPOSALS = 50;

const iso = (time: number | null): string | null => (time === null ? null : timestamp(time));

export const whoami = defineTool({
  name: 'whoami',
  title: 'Who am I',
  description:
    "This connection's client, scopes, sources, folder limits and expiry, and what became of its proposals.",
  scope: null,
  hints: READS,
  input: z.object({}),
  // Hidden folders are left out: to a client they do not exist.
  run: (_input, { view, caller: { grant, ...caller } }) => ({
    transport: caller.transport,
    client_id: caller.clientId,
    client_name: caller.clientName,
    ...(caller.person && { email: caller.person }),
    scopes: Scope.options.filter((scope) => hasScope(grant, scope)),
    sources: grant.sources,
    read_folders: grant.readFolders.map(spellFolderRule),
    write_folders: grant.writeFolders.map(spellFolderRule),
    inbox_only: grant.inboxOnly,
    asks_owner: asks(grant),
    proposals: view.proposals(LISTED_PROPOSALS).map(({ id, status, tool, slug, summary, at }) => ({
      proposal_id: id,
      status,
      tool,
      ...(summary === null ? { slug } : { summary }),
      proposed_at: timestamp(at),
    })),
    expires_at: iso(caller.tokenExpiresAt),
    connection_ends_at: iso(caller.connectionEndsAt),
  }),
});
