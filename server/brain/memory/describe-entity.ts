import type { PageSummary } from '../gate/shown.ts';
import type { BrainView } from '../view/view.ts';
import { entityCard, type EntityCard } from './entity-card.ts';
import { factsAbout, findEntity } from './find-entity.ts';

interface Suggestion {
  slug: string;
  source_id: string;
  title: string;
  create_safety: 'exists' | 'unknown';
}

export interface Described {
  found: boolean;
  card?: EntityCard;
  suggestions?: Suggestion[];
}

const MOST_SUGGESTIONS = 5;

/** A miss is no error: it suggests the pages that a search finds. */
export async function describeEntity(view: BrainView, name: string, source?: string): Promise<Described> {
  const entity = await findEntity(view, name, source);
  if (!entity.page) {
    const hits = await view.search(name, { source }, { offset: 0, limit: MOST_SUGGESTIONS });
    return { found: false, suggestions: suggested(hits, 'unknown') };
  }
  const card = await entityCard(view, entity.page, await factsAbout(view, entity));
  const others = [...entity.rivals, ...entity.runnersUp];
  return { found: true, card, ...(others.length > 0 && { suggestions: suggested(others, 'exists') }) };
}

function suggested(pages: PageSummary[], safety: Suggestion['create_safety']): Suggestion[] {
  return pages
    .slice(0, MOST_SUGGESTIONS)
    .map(({ slug, source, title }) => ({ slug, source_id: source, title, create_safety: safety }));
}
