import { z } from 'zod';
import { Settings } from '../contract/settings.ts';
import { clientState } from './clients.ts';
import { StoredExposure } from './exposure.ts';
import { FormerSource, StoredSource } from './sources.ts';

export const STATE_VERSION = 2;

/** The shape of `state.json`. A change that an older file does not fit needs a new version and a migration. */
export const State = z.object({
  version: z.literal(STATE_VERSION),
  /** The public listener's port, chosen once. */
  port: z.int().nullable().default(null),
  settings: Settings.prefault({}),
  sources: z.array(StoredSource).default([]),
  /** The last removed comes last. */
  formerSources: z.array(FormerSource).default([]),
  exposure: StoredExposure.prefault({}),
  ...clientState,
});
export type State = z.infer<typeof State>;

/** The public URL is the server's identity: it gives the issuer, the audience and the allowed Host. */
export function publicOrigin(state: State): string {
  return state.exposure.publicOrigin ?? localOrigin(state);
}

export function localOrigin({ port }: State): string {
  return `http://127.0.0.1:${port}`;
}

export function mcpUrl(state: State): string {
  return `${publicOrigin(state)}/mcp`;
}
