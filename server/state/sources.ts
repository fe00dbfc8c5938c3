import { z } from 'zod';
import { SourceSettings } from '../contract/calls/sources.ts';
import { SourceId } from '../contract/grant.ts';

/** The owner has shared a withheld file, or those in a folder, despite one cause of doubt. */
const Release = z.object({ slug: z.string(), cause: z.string() });
export type Release = z.infer<typeof Release>;

export const StoredSource = SourceSettings.extend({
  id: SourceId,
  /** Absolute, with links resolved. */
  folder: z.string(),
  kind: z.enum(['obsidian', 'logseq', 'markdown']),
  released: z.array(Release),
  formats: SourceSettings.shape.formats.default([]),
  /** Whether the owner has been told that further formats can be shared. */
  formatsOffered: z.boolean().default(false),
});
export type StoredSource = z.infer<typeof StoredSource>;
