import { z } from 'zod';
import { delta as changesSince } from '../../../brain/memory/delta.ts';
import { DAY_MS } from '../../../contract/limits.ts';
import { defineTool, READS } from '../../tool.ts';
import { time, timeOf } from '../read/times.ts';
import { budgetTokens, entityNames, PROTOCOL } from './params.ts';

export const delta = defineTool({
  name: 'delta',
  title: 'See what changed',
  description:
    'Pages and facts that changed since a time. While has_more, pass next_cursor as since and since_slug.',
  scope: 'read',
  hints: READS,
  input: z.object({
    since: time.describe('ISO time, or a span such as 7d; default 1d'),
    since_slug: z.string().max(2000).default(''),
    budget_tokens: budgetTokens,
    entities: entityNames.optional(),
    session_id: z.string().max(200).optional(),
  }),
  unlisted: ['entities', 'session_id'],
  async run({ since, since_slug, budget_tokens, entities = [], session_id }, { view, caller }) {
    const { cursors } = view;
    const session = session_id && `${caller.connectionId} ${session_id}`;
    const asked = timeOf(since, view.now());
    const saved = session && asked === undefined ? cursors.get(session) : undefined;
    const cursor = saved ?? { since: asked ?? view.now() - DAY_MS, slug: since_slug };
    const answer = await changesSince(view, { ...cursor, entities, budgetTokens: budget_tokens });
    if (session) cursors.set(session, { ...answer.next_cursor, since: Date.parse(answer.next_cursor.since) });
    return { ...PROTOCOL, ...answer };
  },
  count: ({ pages, facts }) => pages.length + facts.length,
});
