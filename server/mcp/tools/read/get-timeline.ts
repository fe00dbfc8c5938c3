import { z } from 'zod';
import { LIMITS } from '../../../contract/limits.ts';
import { defineTool, READS } from '../../tool.ts';
import { day, dayOf, limit, offset, slug, sourceId } from './params.ts';
import { listOf } from './rows.ts';

const FIELD_CHARS = LIMITS.answerChars / 3;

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
    limit: limit(50, 100),
    offset,
  }),
  unlisted: ['limit'],
  async run(input, { view }) {
    const page = await view.page(input.slug, input.source_id);
    const [after, before] = [dayOf(input.after, view.now()), dayOf(input.before, view.now())];
    const entries = page.timeline
      .filter(({ date }) => date >= (after ?? date) && date <= (before ?? date))
      .sort((a, b) => Number(a.date < b.date) - Number(a.date > b.date));
    return listOf(
      input,
      ({ offset, limit }) => entries.slice(offset, offset + limit),
      (entry) => ({
        ...entry,
        summary: entry.summary.slice(0, FIELD_CHARS),
        detail: entry.detail.slice(0, FIELD_CHARS),
        source: entry.source.slice(0, FIELD_CHARS),
      }),
    );
  },
});
