import { z } from 'zod';
import { contextPack as pack } from '../../../brain/memory/context-pack.ts';
import { defineTool, READS } from '../../tool.ts';
import { time, timeOf } from '../read/times.ts';
import { budgetTokens, entityNames, PROTOCOL } from './params.ts';

export const contextPack = defineTool({
  name: 'context_pack',
  title: 'Get a briefing',
  description: 'Cards, open threads and facts for up to 8 entities, to start a conversation with.',
  scope: 'read',
  hints: READS,
  input: z.object({
    entities: entityNames.describe('Comma-separated'),
    since: time,
    budget_tokens: budgetTokens,
  }),
  async run({ entities, since, budget_tokens }, { view }) {
    const input = { entities, since: timeOf(since, view.now()), budgetTokens: budget_tokens };
    return { ...PROTOCOL, ...(await pack(view, input)) };
  },
  count: ({ cards, facts }) => cards.length + facts.length,
});
