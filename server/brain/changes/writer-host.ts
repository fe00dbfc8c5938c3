import type { Context } from '../../state/context.ts';
import { describeLimit } from './write-limit.ts';
import { slugOf } from '../formats/file-kind.ts';
import type { PageIndex } from '../queries/page-index.ts';
import type { Citations } from '../view/citations.ts';
import { readView } from '../view/read-view.ts';
import type { Host } from './job.ts';

interface Deps {
  context: Context;
  index: PageIndex;
  citations: Citations;
}

export function writerHost({ context, index, citations }: Deps): Host {
  const { store, emit } = context;
  const changed = async (): Promise<void> => emit({ type: 'changed', topic: 'changes' });

  return {
    reaches: (...args) => index.reaches(...args),
    named: (...args) => index.named(...args),
    list: (...args) => index.list(...args),
    linksTouching: (...args) => index.linksTouching(...args),
    resolve: (...args) => index.resolve(...args),
    refresh: (...args) => index.refresh(...args),
    changed,
    async find(fence, slugOrId, named) {
      const pages = await readView({ index, citations, fence, touch() {} }).find(slugOrId, named);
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
