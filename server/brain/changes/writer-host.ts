import type { Context } from '../../state/context.ts';
import { describeLimit } from './write-limit.ts';
import { slugOf } from '../formats/file-kind.ts';
import type { LiveIndex } from '../sources/live-index.ts';
import { shownPages } from '../gate/shown.ts';
import { defaultGrant } from '../../access/edit-grant.ts';
import type { Citations } from '../view/citations.ts';
import { readView } from '../view/read-view.ts';
import type { Host } from './job.ts';

interface Deps {
  context: Context;
  index: LiveIndex;
  citations: Citations;
}

export function writerHost({ context, index, citations }: Deps): Host {
  const { store, emit } = context;
  const changed = async (): Promise<void> => emit({ type: 'changed', topic: 'changes' });

  return {
    reaches: (fence, ...args) => index.queries(fence).reaches(...args),
    named: (fence, ...args) => index.queries(fence).named(...args),
    list: (fence, ...args) => index.queries(fence).list(...args),
    linksTouching: (...args) => index.ask((worker) => worker.linksTouching(...args)),
    resolve: (...args) => index.ask((worker) => worker.resolve(...args)),
    refresh: (...args) => index.ask((worker) => worker.refresh(...args)),
    changed,
    async find(fence, slugOrId, named) {
      const pages = await readView(
        { queries: index.queries(fence), citations, shown: shownPages() },
        { grant: defaultGrant([]) },
      ).find(slugOrId, named);
      return pages.map(({ source, slug, path, quarantined }) => ({ source, slug, path, quarantined }));
    },
    /** A page that the owner released from quarantine stays released. */
    moved: (source, from, to) =>
      store.update(({ sources }) => {
        const released = sources.find(({ id }) => id === source)?.released ?? [];
        if (released.includes(slugOf(from))) released[released.indexOf(slugOf(from))] = slugOf(to);
      }),
    async paused(connectionId, clientName) {
      const body = `It met the limit of ${describeLimit(store.state.settings)}. Review its changes, then allow more or undo them.`;
      emit({
        type: 'notice',
        notice: {
          kind: 'writes_paused',
          title: `${clientName} has been stopped from writing`,
          body,
          connectionId,
        },
      });
      await changed();
    },
  };
}
