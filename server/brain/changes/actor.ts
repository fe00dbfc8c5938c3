import type { Caller } from '../../access/caller.ts';
import { type Fence, readFence, writeFence } from '../../access/fence.ts';
import { intersect } from '../../access/narrow-grant.ts';
import { AppError } from '../../contract/errors.ts';
import { type Grant, hasScope } from '../../contract/grant.ts';
import type { Context } from '../../state/context.ts';
import type { State } from '../../state/schema.ts';
import type { Rights } from './rights.ts';

const audiences = new WeakMap<State, Fence[]>();

function audiencesOf(state: State): Fence[] {
  const { clients, connections, sources } = state;
  const connected = new Set(connections.map(({ clientId }) => clientId));
  const fences = [...connections, ...clients.filter(({ id }) => !connected.has(id))].map(({ grant }) =>
    readFence(grant, sources),
  );
  return [...new Map(fences.map((fence) => [JSON.stringify(fence), fence])).values()];
}

export function rightsOf(grant: Grant, state: State): Rights {
  if (!audiences.has(state)) audiences.set(state, audiencesOf(state));
  return {
    read: readFence(grant, state.sources),
    write: writeFence(grant, state.sources),
    inboxOnly: grant.inboxOnly,
    activeContent: grant.activeContent,
    ask: false,
    sources: state.sources.filter(({ id }) => grant.sources.includes(id)),
    audiences: audiences.get(state) ?? [],
  };
}

function withdrawn(what: string): AppError {
  return new AppError(
    'permission_denied',
    `${what} while this write waited. Nothing was written.`,
    'Ask the owner, who can see this connection under Connections in Brainstem.',
  );
}

/** What the caller may do at this moment, which is never more than when its call arrived. */
export function liveRights({ store: { state }, now }: Context, caller: Caller, tool: string): Rights {
  const connection = state.connections.find(({ id }) => id === caller.connectionId);
  if (!connection || (connection.endsAt ?? Infinity) <= now()) throw withdrawn('This connection ended');
  if (connection.paused || state.exposure.paused) throw withdrawn('This connection was paused');
  const grant = connection.grant === caller.grant ? caller.grant : intersect(caller.grant, connection.grant);
  if (!hasScope(grant, 'write') || grant.tools?.includes(tool) === false)
    throw withdrawn('The owner took this tool away');
  return rightsOf(grant, state);
}
