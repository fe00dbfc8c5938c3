import { localDay } from '../local-day.ts';
import type { BrainView } from '../view/view.ts';
import { briefing, factLine, threadLine } from './briefing.ts';
import { budgetOf, type BudgetReport } from './budget.ts';
import { entityCard, type EntityCard, type Thread } from './entity-card.ts';
import { factsAbout, findEntity } from './find-entity.ts';
import { isActive } from '../changes/fact-identity.ts';
import { factAnswer, type FactAnswer } from './stored-fact.ts';

export interface PackInput {
  entities: string[];
  since: number | undefined;
  budgetTokens: number | undefined;
}

type PackedCard = EntityCard['entity'] &
  Pick<EntityCard, 'summary' | 'open_threads' | 'edges' | 'backlink_count'>;

export interface ContextPack extends BudgetReport {
  entities: string[];
  cards: PackedCard[];
  open_threads: Thread[];
  facts: FactAnswer[];
  text: string;
}

const FACTS_PER_ENTITY = 10;

/** Cards, then open threads, then each entity's newest facts, as far as the budget goes. */
export async function contextPack(
  view: BrainView,
  { entities, since, budgetTokens }: PackInput,
): Promise<ContextPack> {
  const found = await Promise.all(entities.map((name) => findEntity(view, name)));
  const distinct = new Map(
    found.map((one) => [one.page ? `${one.page.source}/${one.page.slug}` : one.name, one]),
  );
  const known = await Promise.all(
    [...distinct.values()].map(async (entity) => {
      const facts = (await factsAbout(view, entity)).filter((fact) => isActive(fact, view.now()));
      return { facts, card: entity.page && packed(await entityCard(view, entity.page, facts)) };
    }),
  );

  const budget = budgetOf(budgetTokens);
  const isNew = ({ date }: Thread): boolean => since === undefined || (date ?? '') >= localDay(since);
  const cards = budget.take(
    known.flatMap(({ card }) => card ?? []),
    cardLine,
  );
  const threads = budget.take(
    cards.flatMap((card) => card.open_threads.filter(isNew)),
    threadLine,
  );
  const facts = budget.take(
    known.flatMap((one) => one.facts.slice(0, FACTS_PER_ENTITY)),
    factLine,
  );
  return {
    entities,
    cards,
    open_threads: threads,
    facts: facts.map((row) => factAnswer(view, row)),
    text: briefing({
      Entities: cards.map(cardLine),
      'Open threads': threads.map(threadLine),
      Facts: facts.map(factLine),
    }),
    ...budget.report(),
  };
}

function packed({ entity, summary, open_threads, edges, backlink_count }: EntityCard): PackedCard {
  return { ...entity, summary, open_threads, edges, backlink_count };
}

function cardLine({ title, slug, summary }: PackedCard): string {
  return `- ${title} (${slug})${summary && `: ${summary}`}`;
}
