import { z } from 'zod';

export const GUIDE_CHARACTERS = 8000;

const WebAddress = z.url({ protocol: /^https?$/ });

/** Each setting has a default, so a `state.json` from before it existed still opens. */
export const Settings = z.object({
  setupDone: z.boolean().default(false),
  /** The owner's own words, added to the instructions that every client gets. */
  guide: z.string().max(GUIDE_CHARACTERS).default(''),
  keepAwake: z.boolean().default(false),
  semantic: z.boolean().default(false),
  /** A folder that holds the embedding model, in place of the download. */
  modelFolder: z.string().nullable().default(null),
  refreshRetrySeconds: z.int().min(0).max(600).default(60),
  /** Existing pages that one connection may change, and megabytes it may write, in ten minutes. */
  writeLimitPages: z.int().min(1).default(50),
  writeLimitMegabytes: z.int().min(1).default(100),
  /** Web origins that may call `/mcp`, beyond our own, ChatGPT's and Claude's. */
  allowedOrigins: z.array(WebAddress.transform((url) => new URL(url).origin)).default([]),
  /** Every outside address that the product contacts. */
  addresses: z
    .object({
      dnsResolver: z.url().default('https://cloudflare-dns.com/dns-query'),
      modelHub: z.url().default('https://huggingface.co'),
      googleIssuer: z.url().default('https://accounts.google.com'),
      gmail: z.url().default('https://gmail.googleapis.com'),
      calendar: z.url().default('https://www.googleapis.com'),
      github: z.url().default('https://api.github.com'),
    })
    .prefault({}),
});
export type Settings = z.infer<typeof Settings>;

export const DEFAULT_SETTINGS: Settings = Settings.parse({});

/** Some of the settings. `Settings.partial()` would fill in the others with their defaults, and so reset them. */
export const SettingsEdit = z.object(
  Object.fromEntries(Object.entries(Settings.shape).map(([name, each]) => [name, each.unwrap().optional()])),
) as z.ZodType<Partial<Settings>, Partial<Settings>>;
