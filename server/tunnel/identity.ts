import { statusOf } from '../access/standing.ts';
import { describeUrlChange, type UrlChange } from '../contract/calls/exposure.ts';
import type { StoredConnection } from '../state/clients.ts';
import type { Context } from '../state/context.ts';
import { mcpUrl, publicOrigin, type State } from '../state/schema.ts';
import type { Provider } from './providers/provider.ts';

interface Bound extends Pick<StoredConnection, 'resource' | 'redirectHost' | 'person'> {
  name: string;
}

/** The connections that have not ended and were approved for one URL. Machine clients and local agents have none. */
function boundToUrl(state: State, now: number): Bound[] {
  const names = new Map(state.clients.map(({ id, name }) => [id, name]));
  return state.connections
    .filter((connection) => connection.resource !== null && statusOf(connection, state, now) !== 'ended')
    .map((connection) => ({ ...connection, name: names.get(connection.clientId) ?? connection.clientId }));
}

const namesOf = (connections: Bound[]): string[] => [...new Set(connections.map(({ name }) => name))];

/** An app that is added again may register as a new client, so its client id does not tell. */
const appOf = ({ name, redirectHost, person }: Bound): string => JSON.stringify([name, redirectHost, person]);

/** The clients that a change of URL would break. */
export function clientsOfUrl(state: State, now: number): string[] {
  return namesOf(boundToUrl(state, now).filter(({ resource }) => resource === mcpUrl(state)));
}

/** The clients that were approved for another URL, and have not been added again since. */
export function brokenClients(state: State, now: number): string[] {
  const connections = boundToUrl(state, now);
  const working = new Set(connections.filter(({ resource }) => resource === mcpUrl(state)).map(appOf));
  return namesOf(connections.filter((connection) => !working.has(appOf(connection))));
}

export function urlChange(state: State, now: number): UrlChange | null {
  const { formerOrigin } = state.exposure;
  if (formerOrigin === null) return null;
  return { from: `${formerOrigin}/mcp`, to: mcpUrl(state), brokenClients: brokenClients(state, now) };
}

/** Ends the news of a changed URL when the last client that it broke is mended or revoked. Gives the way to stop. */
export function watchMending({ store, now }: Context): () => void {
  return store.onChange((state, before) => {
    if (state.exposure.formerOrigin === null || state.connections === before.connections) return;
    if (brokenClients(before, now()).length === 0 || brokenClients(state, now()).length > 0) return;
    store.update(({ exposure }) => (exposure.formerOrigin = null)).catch(() => {});
  });
}

/** Makes `origin` the server's identity, and tells the owner what that broke. */
export async function pinOrigin(context: Context, { mode, url }: Provider, origin: string): Promise<void> {
  const { store, emit, now } = context;
  const before = store.state;
  const isNew = before.exposure.publicOrigin !== origin;
  const saving = store.update((draft) => {
    draft.exposure.publicOrigin = origin;
    // Left to itself, the provider may assign another name next time.
    if (url?.ifEmpty.is === 'assigned') draft.exposure.origins[mode] = origin;
    if (!isNew) return;
    // A first name replaces the loopback URL, which is news only if a client was using that.
    const isNews = before.exposure.publicOrigin !== null || clientsOfUrl(before, now()).length > 0;
    draft.exposure.formerOrigin = isNews ? publicOrigin(before) : null;
  });
  const change = isNew && urlChange(store.state, now());
  if (change) {
    const body = describeUrlChange(change);
    emit({
      type: 'notice',
      notice: { kind: 'exposure', cause: 'url_change', title: 'Your MCP URL changed', body },
    });
  }
  await saving;
}
