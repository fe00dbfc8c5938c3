import { z } from 'zod';

const Version1 = z.looseObject({
  version: z.literal(1),
  sources: z.array(z.looseObject({ released: z.array(z.string()) })).default([]),
});

/** Brings the contents of an older `state.json` to today's format. Fields that are only new have defaults instead. */
export function migrate(saved: unknown): unknown {
  const old = Version1.safeParse(saved).data;
  if (!old) return saved;
  // Version 1 could release only from quarantine.
  const sources = old.sources.map((source) => ({
    ...source,
    released: source.released.map((slug) => ({ slug, cause: 'quarantine' })),
  }));
  return { ...old, version: 2, sources };
}
