import { type Fence, readFence } from '../../access/fence.ts';
import type { pageCalls } from '../../contract/calls/pages.ts';
import { type Grant, hasScope } from '../../contract/grant.ts';
import { LIMITS } from '../../contract/limits.ts';
import type { Handlers } from '../../contract/owner-calls.ts';
import type { Parts } from '../parts.ts';

const PREVIEW = { offset: 0, limit: 20 };

export function pageHandlers({ context, sources, brain }: Parts): Handlers<typeof pageCalls> {
  const fenceOf = (grant: Grant): Fence =>
    hasScope(grant, 'read') ? readFence(grant, context.store.state.sources) : [];

  return {
    'pages.reach': ({ grant }) => sources.index.queries(fenceOf(grant)).count(),
    async 'pages.preview'({ grant, query }) {
      const hits = await sources.index
        .queries(fenceOf(grant))
        .search(query.slice(0, LIMITS.queryChars), {}, PREVIEW);
      return hits.map(({ source, slug, title, snippet }) => ({ source, slug, title, snippet }));
    },
    'pages.cited': ({ ref }) => brain.cited(ref),
  };
}
