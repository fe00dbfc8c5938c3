import { join } from 'node:path';
import type { LRUCache } from 'lru-cache';
import type { Caller } from '../../access/caller.ts';
import { readFence } from '../../access/fence.ts';
import type { GivenPage } from '../../contract/calls/activity.ts';
import type { Place } from '../catalog/config.ts';
import { mediaTypeOf } from '../formats/table.ts';
import { type Seen, shownPages } from '../gate/shown.ts';
import type { Queries, QueryName } from '../queries/table.ts';
import { type Attachment, attachmentNotFound } from './attachment.ts';
import type { Citations } from './citations.ts';
import { type ReadView, readView } from './read-view.ts';
import { untilIndexed } from './until-indexed.ts';
import { type WriteDeps, type WriteView, writeView } from './write-view.ts';

/** The brain as one caller sees it during one call. What it hides looks exactly like what does not exist. */
export interface BrainView extends Omit<Queries, 'attachment'>, ReadView, WriteView {
  /** The pages that this call changed, or named or quoted in this answer. */
  touched(answer: string): GivenPage[];
  /** The sources that this call could not look in, because their folders cannot be found. */
  missingSources(): string[];
  /** The folders and files in its other sources that could not be read. */
  unreadPlaces(): Place[];
  /** By path or bare name. Throws `not_found`. */
  attachment(name: string, source?: string): Promise<Attachment>;
  isIndexing(): Promise<boolean>;
  /** False when the scan is still under way. */
  rescan(): Promise<boolean>;
  now(): number;
  /** Where `delta` has got to in each connection's sessions. */
  cursors: LRUCache<string, { since: number; slug: string }>;
}

export interface ViewDeps extends WriteDeps, Pick<BrainView, 'cursors'> {
  citations: Citations;
  /** Runs a query once the connection's changes are indexed, and it has few enough other queries under way. */
  inTurn: <Answer>(ask: () => Promise<Answer>) => Promise<Answer>;
}

export function brainView(deps: ViewDeps, caller: Caller): BrainView {
  const { context, sources, citations } = deps;
  const shown = shownPages();
  let missing: string[] = [];
  let unread: Place[] = [];

  function onSeen(seen: Seen<unknown>): void {
    seen.shown.forEach(shown.add);
    ({ missing, unread } = seen);
  }

  // The grant may have changed while the query waited behind the connection's others.
  const queries = sources.index.queries(
    (ask) => deps.inTurn(() => ask(readFence(caller.current().grant, context.store.state.sources))),
    onSeen,
  );

  const own: Omit<BrainView, Exclude<QueryName, 'attachment'>> = {
    ...readView({ context, queries, citations, shown }, caller),
    ...writeView(deps, caller, shown.add),
    missingSources: () => missing,
    unreadPlaces: () => unread,
    touched: (answer) => shown.leftIn(answer),
    async attachment(name, source) {
      const found = await queries.attachment(name, source);
      const folder = context.store.state.sources.find(({ id }) => id === found?.source)?.folder;
      const mimeType = found && mediaTypeOf(found.path);
      if (!found || !folder || !mimeType) throw attachmentNotFound();
      const file = found.hasSecret ? null : join(folder, found.path);
      return { source: found.source, path: found.path, mimeType, file };
    },
    isIndexing: async () => (await sources.status()).indexing,
    rescan: () => sources.rescan().then(() => untilIndexed(sources)),
    now: context.now,
    cursors: deps.cursors,
  };
  // Whatever is not the view's own is a query. As a prototype, the queries would make V8 build a class at each call.
  return new Proxy(own as BrainView, {
    get: (_, name) => Reflect.get(name in own ? own : queries, name),
  });
}
