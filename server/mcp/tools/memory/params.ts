import { z } from 'zod';

/** Every answer of a memory verb names the version of GBrain's protocol that it follows. */
export const PROTOCOL = { protocol_version: 1 } as const;

const MOST_ENTITIES = 8;
const NAME_CHARS = 300;

export const entityName = z.string().trim().max(NAME_CHARS);

/** GBrain's comma-separated string, or a list. Like GBrain, it keeps the first eight. */
export const entityNames = z
  .preprocess((given) => (Array.isArray(given) ? given.join(',') : given), z.string())
  .transform((list) => list.split(',').map((name) => name.trim().slice(0, NAME_CHARS)))
  .transform((names) => [...new Set(names)].filter((name) => name !== '').slice(0, MOST_ENTITIES));

export const budgetTokens = z.number().min(1).optional();
