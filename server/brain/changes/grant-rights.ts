import { editFence, type Fence, readFence, writeFence } from '../../access/fence.ts';
import { asks, type Grant } from '../../contract/grant.ts';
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
    ask: asks(grant),
    ticksTasks: grant.ticksTasks,
    edit: editFence(grant, state.sources),
    sources: state.sources.filter(({ id }) => grant.sources.includes(id)),
    audiences: audiences.get(state) ?? [],
  };
}
