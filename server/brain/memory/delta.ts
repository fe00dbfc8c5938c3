import type { FactRow } from '../queries/facts.ts';
import type { PageSummary } from '../gate/shown.ts';
import { BODY_BYTES, fitting } from '../answer-size.ts';
import { timestamp } from '../timestamp.ts';
import type { BrainView } from '../view/view.ts';
import { briefing, factLine, threadLine } from './briefing.ts';
import { budgetOf, type BudgetReport } from './budget.ts';
import { quoteEvents, type Thread, threadsOf } from './entity-card.ts';
import { factsAbout, findEntity } from './find-entity.ts';
import { recentFacts } from './recent-facts.ts';
import { isActive } from '../changes/fact-identity.ts';
import { factAnswer, type FactAnswer, isRecordedSince } from './stored-fact.ts';

/** Many pages can share one time, so `slug` names the last of them that was delivered. */
export interface Cursor {
  since: number;
  slug: string;
}

export interface DeltaInput extends Cursor {
  entities: string[];
  budgetTokens: number | undefined;
}

export interface Delta extends BudgetReport {
  since: string;
  pages: { slug: string; source_id: string; title: string; updated_at: string }[];
  facts: FactAnswer[];
  threads: Thread[];
  text: string;
  has_more: boolean;
  next_cursor: { since: string; slug: string };
}

const MOST_PAGES = 50;
/** So small a share of an answer is never cut, which would carry the cursor past pages that were not given. */
const PAGES_BYTES = BODY_BYTES / 5;
const MOST_FACTS = 50;
/** A file's time is rounded, so one just written may seem to be ahead. */
const CLOCK_SLACK_MS = 1;

/** What changed after the cursor. Pages come oldest first, and each at least once. */
export async function delta(view: BrainView, input: DeltaInput): Promise<Delta> {
  const { since, entities } = input;
  const isNew = (row: FactRow): boolean =>
    row.page.updatedAt > since && isRecordedSince(row, since) && isActive(row, view.now());
  const listed = await pagesAfter(view, input);
  // A file from a machine whose clock is ahead would carry the cursor past all that changes until then.
  const changed = listed.filter(({ updatedAt }) => updatedAt <= view.now() + CLOCK_SLACK_MS);
  const newFacts = await recentFacts(view, { since, limit: MOST_FACTS, keep: isNew });
  const newThreads = await Promise.all(
    entities.map(async (name) => {
      const entity = await findEntity(view, name);
      const threads = threadsOf(entity.page, (await factsAbout(view, entity)).filter(isNew), since);
      if (entity.page) quoteEvents(view, entity.page, threads);
      return threads;
    }),
  );

  const budget = budgetOf(input.budgetTokens);
  const most = fitting(changed.slice(0, MOST_PAGES).map(pageRow), PAGES_BYTES).length;
  // With no page the cursor would stay, and a client that follows `has_more` would never stop.
  const pages = budget.take(changed.slice(0, most), pageLine, 1);
  const facts = budget.take(newFacts, factLine);
  const threads = budget.take(newThreads.flat(), threadLine);
  const last = pages.at(-1);
  return {
    since: timestamp(since),
    pages: pages.map(pageRow),
    facts: facts.map((row) => factAnswer(view, row)),
    threads,
    text: briefing({
      'Changed pages': pages.map(pageLine),
      'New facts': facts.map(factLine),
      Threads: threads.map(threadLine),
    }),
    has_more: changed.length > pages.length,
    next_cursor: { since: timestamp(last?.updatedAt ?? since), slug: last ? cursorSlug(last) : input.slug },
    ...budget.report(),
  };
}

/** One more than fits, if there are so many. If the cursor's page has gone, all that shared its time come again. */
async function pagesAfter(view: BrainView, { since, slug }: Cursor): Promise<PageSummary[]> {
  const filter = { updatedAfter: slug === '' ? since : since - 1 };
  for (let limit = MOST_PAGES + 2; ; limit *= 8) {
    const pages = await view.list(filter, 'updated_asc', { offset: 0, limit });
    const at = pages.findIndex((page) => page.updatedAt === since && cursorSlug(page) === slug);
    const isPastCursor = at !== -1 || (pages.at(-1)?.updatedAt ?? 0) > since;
    const after = pages.slice(at + 1, at + 2 + MOST_PAGES);
    if (pages.length < limit || (isPastCursor && after.length > MOST_PAGES)) return after;
  }
}

function cursorSlug({ source, slug }: PageSummary): string {
  return source === 'default' ? slug : `${source}:${slug}`;
}

function pageRow({ slug, source, title, updatedAt }: PageSummary): Delta['pages'][number] {
  return { slug, source_id: source, title, updated_at: timestamp(updatedAt) };
}

function pageLine({ title, slug }: PageSummary): string {
  return `- ${title} (${slug})`;
}
