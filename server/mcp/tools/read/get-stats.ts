import { z } from 'zod';
import { defineTool, READS } from '../../tool.ts';

export const getStats = defineTool({
  name: 'get_stats',
  title: 'Count the notes',
  description:
    'How many pages and tags this connection can read, by source and type, and whether indexing is under way.',
  scope: 'admin',
  hints: READS,
  input: z.object({}),
  async run(_input, { view }) {
    const { sources, types, tags } = await view.overview({});
    return {
      page_count: sources.reduce((sum, { pages }) => sum + pages, 0),
      tag_count: tags.total,
      pages_by_source: Object.fromEntries(sources.map(({ source, pages }) => [source, pages])),
      pages_by_type: Object.fromEntries(types.commonest.map(({ name, pages }) => [name, pages])),
      indexing: await view.isIndexing(),
    };
  },
});
