import { z } from 'zod';

export const StoredExposure = z.object({
  /** A provider's name, or `off`. */
  mode: z.string().default('off'),
  /** What "Expose my brain" starts when no mode is named. Null until the first choice. */
  lastMode: z.string().nullable().default(null),
  /** The origin to ask each provider for. Cloudflare without one is a quick tunnel. */
  origins: z.record(z.string(), z.string()).default({}),
  /** The pinned public origin, normalised. Null until a tunnel first publishes its name. */
  publicOrigin: z.string().nullable().default(null),
  /** The origin before the last change, for as long as that is news. */
  formerOrigin: z.string().nullable().default(null),
  /** Where the owner last said that a tunnel which they route leads. */
  routedPort: z.number().nullable().default(null),
  paused: z.boolean().default(false),
});
export type StoredExposure = z.infer<typeof StoredExposure>;
