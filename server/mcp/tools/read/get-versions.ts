import { z } from 'zod';
import { timestamp } from '../../../brain/timestamp.ts';
import { defineTool, READS } from '../../tool.ts';
import { limit, offset, slug, sourceId } from './params.ts';

export const getVersions = defineTool({
  name: 'get_versions',
  title: "List a page's earlier versions",
  description:
    "A page's text before each change by a client in the last 90 days, newest first. The user's own edits stay in every version.",
  scope: 'read',
  hints: READS,
  input: z.object({ slug, source_id: sourceId, limit: limit(10, 100), offset }),
  async run({ slug, source_id: source, limit, offset }, { view }) {
    const page = await view.page(slug, source);
    const { versions, total } = await view.versions(
      { slug: page.slug, source: page.source },
      { offset, limit },
    );
    const results = versions.map(({ id, replacedAt, text, cut }) => ({
      version_id: id,
      snapshot_at: timestamp(replacedAt),
      content: text,
      ...(cut && { truncated: true }),
    }));
    for (const { cut } of versions) view.record(page, cut ? 'snippet' : 'full');
    const next = offset + results.length;
    return { results, total, ...(next < total && { next_offset: next }) };
  },
});
