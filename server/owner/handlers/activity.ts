import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathsOf } from '../../brain/formats/slug.ts';
import type { activityCalls, FirstPages, SeenPage } from '../../contract/calls/activity.ts';
import { AppError } from '../../contract/errors.ts';
import type { Handlers } from '../../contract/owner-calls.ts';
import { findTarget } from '../../oauth/lookup.ts';
import { sourceIn } from '../../state/sources.ts';
import type { Parts } from '../parts.ts';

const FIRST_PAGES = 3;

export function activityHandlers({ audit, context, sources }: Parts): Handlers<typeof activityCalls> {
  const { store } = context;

  function firstPagesOf(id: number): FirstPages {
    const pages = audit.pagesOf(id);
    return { pages: pages.slice(0, FIRST_PAGES), total: pages.length };
  }

  function seenPages({ id, since }: { id: string; since: number }): SeenPage[] {
    const wasUsed = audit.seenConnections().some((each) => id === each.connectionId || id === each.clientId);
    // A mistyped id must be refused, or it would pass for an app that saw nothing.
    if (!wasUsed) findTarget(store.state, id);
    return audit.seenPages(id, since);
  }

  return {
    'activity.list': (query) => audit.list(query),
    'activity.pages': ({ id }) => audit.pagesOf(id),
    'activity.firstPages': ({ ids }) => Object.fromEntries(ids.map((id) => [id, firstPagesOf(id)])),
    'activity.chart': (query) => audit.chart(query),

    'seen.connections': () => audit.seenConnections(),
    'seen.pages': seenPages,
    async 'seen.files'(query) {
      const present = new Map<string, Set<string>>();
      for (const { id } of store.state.sources)
        present.set(id, new Set(await sources.index.ask((worker) => worker.pageSlugs(id))));
      return seenPages(query).map((page) => ({
        ...page,
        isCounted: present.get(page.source)?.has(page.slug) === true,
      }));
    },
    async 'seen.hide'({ source, slug }) {
      const { id, folder, hiddenFolders } = sourceIn(store.state, source);
      const paths = pathsOf(slug).filter((path) => existsSync(join(folder, path)));
      if (paths.length === 0)
        throw new AppError('page_not_found', `${slug} is no longer there.`, 'It may have been deleted.');
      await sources.update(id, { hiddenFolders: [...new Set([...hiddenFolders, ...paths])] });
    },
  };
}
