import type { Fence } from '../../access/fence.ts';
import type { FolderCount, IndexStatus, WithheldPage } from '../../contract/calls/sources.ts';
import type { IndexConfig } from '../catalog/config.ts';
import type { OpenIndex } from './open-index.ts';
import type { PageIndex } from '../queries/page-index.ts';
import type { IndexParts } from './parts.ts';
import { isOffLimits } from '../paths.ts';
import { attachment, attachments } from '../queries/attachment.ts';
import { facts } from '../queries/facts.ts';
import { scansEnded } from '../queries/filter.ts';
import { counts, folders, type SourceCounts, status, withheld } from '../queries/inventory.ts';
import { links, linksTouching, resolve } from '../queries/links.ts';
import { list, named } from '../queries/list.ts';
import { count, overview } from '../queries/overview.ts';
import { reaches } from '../gate/reach.ts';
import { read } from '../queries/read.ts';
import { search } from '../queries/search.ts';
import { type Sight, sightOf } from '../gate/sight.ts';

export interface IndexCalls extends PageIndex {
  configure(config: IndexConfig): Promise<void>;
  /** Starts a scan of every source. */
  rescan(): Promise<void>;
  /** Resolves when every change made to a source so far has been indexed. */
  catchUp(): Promise<void>;
  status(): Promise<IndexStatus>;
  counts(source: string): Promise<SourceCounts>;
  folders(source: string, parent: string): Promise<FolderCount[]>;
  withheld(source: string): Promise<WithheldPage[]>;
}

export function indexCalls({ parts, configure }: OpenIndex): IndexCalls {
  const fenced =
    <Rest extends unknown[], Answer>(query: (parts: IndexParts, sight: Sight, ...rest: Rest) => Answer) =>
    (fence: Fence, ...rest: Rest): Answer =>
      query(parts, sightOf(parts, fence), ...rest);
  const unfenced =
    <Rest extends unknown[], Answer>(query: (parts: IndexParts, ...rest: Rest) => Answer | Promise<Answer>) =>
    async (...rest: Rest): Promise<Answer> =>
      query(parts, ...rest);

  return {
    read: fenced(read),
    named: fenced(named),
    search: fenced(search),
    list: fenced(list),
    overview: fenced(overview),
    count: fenced(count),
    links: fenced(links),
    facts: fenced(facts),
    attachment: fenced(attachment),
    attachments: fenced(attachments),
    reaches: (fence, source, path) => reaches(parts, fence, source, path),
    linksTouching: unfenced(linksTouching),
    resolve: unfenced(resolve),
    status: unfenced(status),
    counts: unfenced(counts),
    folders: unfenced(folders),
    withheld: unfenced(withheld),
    configure,
    async refresh(id, paths) {
      const source = parts.sources.get(id);
      if (source)
        await parts.updater.update(
          source,
          paths.filter((path) => !isOffLimits(path)),
        );
    },
    catchUp: () => scansEnded(parts, [...parts.sources.values()]),
    async rescan() {
      for (const scanner of parts.scanners.values()) scanner.rescan();
    },
  };
}
