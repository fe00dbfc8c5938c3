import { z } from 'zod';

const HoldsGrant = z.looseObject({ grant: z.looseObject({}) });

const Version1 = z.looseObject({
  version: z.literal(1),
  sources: z.array(z.looseObject({ released: z.array(z.string()) })).default([]),
  clients: z
    .array(HoldsGrant.extend({ registration: z.string(), grantTypes: z.array(z.string()) }))
    .default([]),
  connections: z.array(HoldsGrant.extend({ approvedBy: z.string() })).default([]),
});

function asking(holder: z.infer<typeof HoldsGrant>, ask: boolean): object {
  return { ...holder, grant: { ask, ticksTasks: false, editFolders: [], ...holder.grant } };
}

/** Brings the contents of an older `state.json` to today's format. A new field whose value does not depend on others has a default instead. */
export function migrate(saved: unknown): unknown {
  const old = Version1.safeParse(saved).data;
  if (!old) return saved;
  // Version 1 could release only from quarantine.
  const sources = old.sources.map((source) => ({
    ...source,
    released: source.released.map((slug) => ({ slug, cause: 'quarantine' })),
  }));
  // What a person approves may ask. Scripts rely on their refusals.
  const clients = old.clients.map((client) =>
    asking(client, client.registration !== 'local' && !client.grantTypes.includes('client_credentials')),
  );
  const connections = old.connections.map((each) =>
    asking(each, !['machine', 'local'].includes(each.approvedBy)),
  );
  return { ...old, version: 2, clients, connections, sources };
}
