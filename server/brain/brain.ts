import { join } from 'node:path';
import type { Caller } from '../access/caller.ts';
import type { CitedPage } from '../contract/calls/pages.ts';
import { DAY_MS } from '../contract/limits.ts';
import { readOrMakeKey } from '../platform/files.ts';
import type { Context } from '../state/context.ts';
import { type Changes, ownerChanges } from './changes/changes.ts';
import { openHistory } from './changes/history.ts';
import { openCitations } from './view/citations.ts';
import { citedPage } from './view/cited-page.ts';
import type { Sources } from './sources/sources.ts';
import { type BrainView, brainView } from './view/view.ts';
import { writerHost } from './changes/writer-host.ts';
import { createWriter } from './changes/writer.ts';

export interface Brain {
  view(caller: Caller): BrainView;
  changes: Changes;
  cited(ref: string): Promise<CitedPage>;
  close(): Promise<void>;
}

export async function openBrain(context: Context, sources: Sources): Promise<Brain> {
  const { home, store, now } = context;
  const { index } = sources;
  const place = { home, refKey: await readOrMakeKey(join(home, 'citation-key')) };
  const history = openHistory(place);
  const { db, log, refs } = history;
  const citations = openCitations(history, store);
  const writer = createWriter(place, writerHost({ context, index, citations }));
  sources.onMoved(citations.follow);

  // A failure here must not stop reads. The next write tidies first, and reports it.
  const tidy = (): Promise<void> => writer.use((calls) => calls.tidy(now())).catch(() => undefined);
  const expire = (): void => void (log.hasExpired(now()) && tidy());
  if (log.pending().length > 0) await tidy();
  expire();
  const daily = setInterval(expire, DAY_MS).unref();

  return {
    view: (caller) => brainView({ context, sources, citations, writer }, caller),
    changes: ownerChanges(context, history, writer),
    cited: (ref) => citedPage({ store, refs, index }, ref),
    async close() {
      clearInterval(daily);
      await writer.close();
      citations.save();
      db.close();
    },
  };
}
