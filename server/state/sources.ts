import { z } from 'zod';
import { SourceSettings } from '../contract/calls/sources.ts';
import { AppError } from '../contract/errors.ts';
import { SourceId } from '../contract/grant.ts';

/** The owner has shared a withheld file despite one cause of doubt. A slug that ends in a slash is a folder. */
const Release = z.object({ slug: z.string(), cause: z.string() });
export type Release = z.infer<typeof Release>;

export const StoredSource = SourceSettings.extend({
  id: SourceId,
  /** Tells apart the sources that have had one id. It stays the same when the folder moves. */
  key: z.string().default(''),
  /** Absolute, with links resolved. */
  folder: z.string(),
  kind: z.enum(['obsidian', 'logseq', 'markdown']),
  released: z.array(Release),
  formats: SourceSettings.shape.formats.default([]),
  opensInEditor: z.boolean().default(false),
  /** Whether the owner has been told that further formats can be shared. */
  formatsOffered: z.boolean().default(false),
});
export type StoredSource = z.infer<typeof StoredSource>;

const KnownFile = z.object({ path: z.string(), digest: z.string() });

/** What a source's folder can be known by at another place. */
export const Landmarks = z.object({
  /** Of the folder itself, on its disk. */
  identity: z.string().nullable(),
  /** A sample of its files, and of its folders. */
  notes: z.array(KnownFile),
  folders: z.array(z.string()),
  /** Some files of each never-shared folder, with their paths from that folder down. */
  hidden: z.array(KnownFile),
});
export type Landmarks = z.infer<typeof Landmarks>;

/** A source that was removed, kept so that adding it again shares no more than before. */
export const FormerSource = StoredSource.extend({ landmarks: Landmarks });
export type FormerSource = z.infer<typeof FormerSource>;

export function sourceIn({ sources }: { sources: StoredSource[] }, id: string): StoredSource {
  const source = sources.find((each) => each.id === id);
  if (source) return source;
  throw new AppError(
    'source_not_found',
    `There is no source "${id}".`,
    'See the sources with: brainstem sources list',
  );
}
