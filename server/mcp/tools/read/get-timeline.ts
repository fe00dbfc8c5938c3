import { z } from 'zod';
import { defineTool, READS } from '../../tool.ts';
import { day, dayOf, limit, offset, slug, sourceId } from './params.ts';
import { listOf } from './rows.ts';

export const getTimeline = defineTool({
  name: 'get_timeline',
  title: "Read a page's timeline",
  description: "The dated entries in a page's timeline, newest first.",
  scope: 'read',
  hints: READS,
  input: z.object({
    slug,
    source_id: sourceId,
    after: day.describe('YYYY-MM-DD'),
    before: day,
    since: day,
    until: day,
    limit: limit(50, 100),
    offset,
  }),
  unlisted: ['limit', 'since', 'until'],
  async run(input, { view }) {
    const page = await view.page(input.slug, input.source_id);
    const after = dayOf(input.after ?? input.since, view.now());
    const before = dayOf(input.before ?? input.until, view.now());
    const entries = page.timeline
      .filter(({ date }) => date >= (after ?? date) && date <= (before ?? date))
      .sort((a, b) => Number(a.date < b.date) - Number(a.date > b.date));
    return listOf(
      input,
      ({ offset, limit }) => ({ rows: entries.slice(offset, offset + limit), total: entries.length }),
      (entry) => {
        view.record(page, 'snippet');
        return entry;
      },
      'The page has no such timeline entries. get_page gives its text, and get_backlinks the notes that mention it.',
    );
  },
});
