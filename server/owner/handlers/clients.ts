import { wasNeverCollected } from '../../access/standing.ts';
import type { clientCalls, Connection } from '../../contract/calls/clients.ts';
import { AppError } from '../../contract/errors.ts';
import { DAY_MS } from '../../contract/limits.ts';
import type { Handlers } from '../../contract/owner-calls.ts';
import { cleanPasted, registerByHand } from '../../oauth/clients/by-hand.ts';
import { acceptRedirect } from '../../oauth/clients/refused-redirects.ts';
import { changeConnection, endConnections, endingAt, whoIs } from '../../oauth/connections.ts';
import { describeClient, describeConnection } from '../../oauth/describe.ts';
import { appOfCallback, callbackMeant } from '../../oauth/known-apps.ts';
import { rememberIfAgent } from '../../oauth/local-agents.ts';
import { findTarget, type Target } from '../../oauth/lookup.ts';
import { redirectFault } from '../../oauth/redirect-uri.ts';
import { rescope } from '../../oauth/rescope.ts';
import type { StoredConnection } from '../../state/clients.ts';
import { assertNewlyHiddenExist } from '../gone-folders.ts';
import type { Parts } from '../parts.ts';

export function clientHandlers({ oauth, audit }: Parts): Handlers<typeof clientCalls> {
  const { store, now, emit } = oauth;
  const target = (id: string): Target => findTarget(store.state, id);
  const describe = (connections: StoredConnection[]): Connection[] =>
    connections.map((each) => describeConnection(each, audit.lastUsedAt(each.id), oauth));

  return {
    'clients.list': () => store.state.clients.map((client) => describeClient(client, oauth)),
    'clients.get'({ id }) {
      const { client, connections } = target(id);
      return { client: describeClient(client, oauth), connections: describe(connections) };
    },
    async 'clients.register'(form) {
      const { client, secret } = await registerByHand(form, oauth);
      emit({ type: 'changed', topic: 'connections' });
      return { ...describeClient(client, oauth), client_secret: secret };
    },
    'clients.checkRedirect'({ pasted }) {
      const uri = cleanPasted(pasted);
      const message = redirectFault(uri);
      const meant = callbackMeant(uri);
      return message === null
        ? { ok: true, uri, app: appOfCallback(uri), meant }
        : { ok: false, message, meant };
    },
    async 'clients.acceptRedirect'({ id, uri }) {
      await acceptRedirect(target(id).client, uri, oauth);
      return describeClient(target(id).client, oauth);
    },
    async 'clients.remove'({ id }) {
      const { client, connections, whole } = target(id);
      if (!whole)
        throw new AppError(
          'usage',
          `That is one connection of ${client.name}, and removing the client would end them all.`,
          `Revoke the connection, or remove the client by its own id, ${client.id}.`,
        );
      oauth.refusedRedirects.delete(client.id);
      oauth.requests.forget(client.id);
      await Promise.all([
        endConnections(connections, 'owner', oauth),
        store.update((draft) => {
          rememberIfAgent(draft, client.id);
          draft.clients = draft.clients.filter((each) => each.id !== client.id);
        }),
      ]);
    },

    'registration.open'() {
      // A flood that shares the owner's address must not keep out the app they are about to connect.
      oauth.anonymous.reset();
      return { openUntil: oauth.registration.open() };
    },
    'registration.close': () => oauth.registration.close(),

    'connections.list': () => describe(store.state.connections),
    async 'connections.rescope'({ id, grant, hidesOnlyExisting }) {
      const before = target(id).connections.map((each) => each.grant);
      if (hidesOnlyExisting) assertNewlyHiddenExist(before, grant, store.state.sources);
      const widened = await rescope(id, grant, oauth);
      return { connections: describe(target(id).connections), widened };
    },
    async 'connections.revoke'({ id }) {
      const { connections } = target(id);
      await endConnections(connections, 'owner', oauth);
      return { revoked: connections.length };
    },
    async 'connections.pause'({ id, paused }) {
      const changing = target(id).connections.filter((each) => each.paused !== paused);
      await Promise.all(changing.map((each) => changeConnection(each.id, { paused }, oauth)));
      for (const each of changing)
        audit.record({ event: paused ? 'pause' : 'resume', outcome: 'ok', ...whoIs(each, store.state) });
    },
    async 'connections.extend'({ id, days }) {
      const { client, connections } = target(id);
      const ending = connections.filter((each) => each.endsAt !== null && !wasNeverCollected(each, now()));
      if (ending.length === 0)
        throw new AppError(
          'no_end_date',
          `${client.name} has no connection that has signed in and has an end date.`,
          'Nothing needs extending.',
        );
      const later = (endsAt: number | null): number => Math.max(endsAt ?? 0, now()) + days * DAY_MS;
      await Promise.all(
        ending.map((each) => changeConnection(each.id, endingAt(later(each.endsAt), now()), oauth)),
      );
      for (const each of ending)
        audit.record({ event: 'extend', outcome: 'ok', ...whoIs(each, store.state), facts: { days } });
      return describe(target(id).connections);
    },
  };
}
