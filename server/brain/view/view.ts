import { join } from 'node:path';
import type { Caller } from '../../access/caller.ts';
import { readFence } from '../../access/fence.ts';
import type { PageKey } from '../../contract/calls/activity.ts';
import { mediaTypeOf } from '../formats/file-kind.ts';
import { type Attachment, attachmentNotFound } from './attachment.ts';
import type { Citations } from './citations.ts';
import { type ReadView, readView } from './read-view.ts';
import { untilIndexed } from './until-indexed.ts';
import { type WriteDeps, type WriteView, writeView } from './write-view.ts';

/** The brain as one caller sees it during one call. What it hides looks exactly like what does not exist. */
export interface BrainView extends ReadView, WriteView {
  /** The pages that this call read or changed. */
  touched(): PageKey[];
  /** By path or bare name. Throws `not_found`. */
  attachment(name: string, source?: string): Promise<Attachment>;
  isIndexing(): Promise<boolean>;
  /** False when the scan is still under way. */
  rescan(): Promise<boolean>;
  now(): number;
}

export interface ViewDeps extends WriteDeps {
  citations: Citations;
}

export function brainView(deps: ViewDeps, caller: Caller): BrainView {
  const { context, sources, citations } = deps;
  const { index } = sources;
  const fence = readFence(caller.grant, context.store.state.sources);
  const touched = new Map<string, PageKey>();

  function touch(pages: PageKey[]): void {
    for (const { source, slug } of pages) touched.set(`${source}/${slug}`, { source, slug });
  }

  const rest: Omit<BrainView, keyof ReadView | keyof WriteView> = {
    touched: () => [...touched.values()],
    async attachment(name, source) {
      const found = await index.attachment(fence, name, source);
      const folder = context.store.state.sources.find(({ id }) => id === found?.source)?.folder;
      const mimeType = found && mediaTypeOf(found.path);
      if (!found || !folder || !mimeType) throw attachmentNotFound();
      touch([{ source: found.source, slug: found.path }]);
      return { ...found, mimeType, file: join(folder, found.path) };
    },
    isIndexing: async () => (await sources.status()).indexing,
    rescan: () => sources.rescan().then(() => untilIndexed(sources)),
    now: context.now,
  };
  return Object.assign(readView({ index, citations, fence, touch }), writeView(deps, caller, touch), rest);
}
