import { z } from 'zod';
import { recall as recallFacts } from '../../../brain/memory/recall.ts';
import { defineTool, READS } from '../../tool.ts';
import { limit, queryText, sourceId } from '../read/params.ts';
import { time, timeOf } from '../read/times.ts';
import { budgetTokens, entityName, PROTOCOL } from './params.ts';

export const recall = defineTool({
  name: 'recall',
  title: 'Recall facts',
  description:
    'Saved facts: those about an entity, those that match a query (with matching pages), or the newest.',
  scope: 'read',
  hints: READS,
  input: z.object({
    entity: entityName.optional(),
    query: queryText.optional(),
    since: time,
    limit: limit(20, 100),
    include_expired: z.boolean().default(false),
    budget_tokens: budgetTokens,
    grep: queryText.optional(),
    source_id: sourceId,
  }),
  unlisted: ['grep', 'source_id'],
  async run({ entity, query, grep, limit, since, include_expired, budget_tokens, source_id }, { view }) {
    const recalled = await recallFacts(view, {
      entity,
      query: query?.trim(),
      grep,
      limit,
      since: timeOf(since, view.now()),
      source: source_id,
      includeExpired: include_expired,
      budgetTokens: budget_tokens,
    });
    return { ...PROTOCOL, ...recalled };
  },
  count: ({ total, results = [] }) => total + results.length,
});
