import { DAY_MS } from '../../contract/limits.ts';
import { bodyStartOf } from '../../markdown/frontmatter-place.ts';
import { linesOf, oneLine } from '../../markdown/lines.ts';
import { valuesOf } from '../../markdown/property-values.ts';
import type { FactRow } from '../queries/facts.ts';
import type { LinkRow } from '../queries/links.ts';
import type { Page } from '../queries/read.ts';
import { localDay } from '../local-day.ts';
import { timestamp } from '../timestamp.ts';
import type { BrainView } from '../view/view.ts';
import { isActive } from '../changes/fact-identity.ts';

export interface Thread {
  kind: 'commitment' | 'recent_event';
  text: string;
  date: string | null;
}

interface Edge {
  type: string;
  direction: 'out' | 'in';
  slug: string;
  context: string;
}

export interface EntityCard {
  entity: { slug: string; source_id: string; title: string; type: string };
  aka: string[];
  summary: string;
  last_touched: { updated_at: string; last_retrieved_at: null; last_timeline_date: string | null };
  open_threads: Thread[];
  edges: Edge[];
  backlink_count: number;
  active_fact_count: number;
}

const SUMMARY_CHARS = 300;
const RECENT_MS = 90 * DAY_MS;
const MOST_THREADS = 3;
const MOST_ALIASES = 20;
const MOST_EDGES = 10;
const MOST_LINKS = 200;

export async function entityCard(view: BrainView, page: Page, facts: FactRow[]): Promise<EntityCard> {
  const slice = { offset: 0, limit: MOST_LINKS };
  const key = { source: page.source, slug: page.slug };
  const [{ rows: out }, { rows: back }] = await Promise.all([
    view.links(key, slice),
    view.backlinks(key, slice, { mostCounted: 0 }),
  ]);
  const edges = [...out.map((link) => edgeOf(link, 'out')), ...back.map((link) => edgeOf(link, 'in'))];
  const active = facts.filter((fact) => isActive(fact, view.now()));
  const [summary, aka] = [summaryOf(page), page.aliases.slice(0, MOST_ALIASES).map(shortened)];
  const threads = threadsOf(page, active, view.now() - RECENT_MS).slice(0, MOST_THREADS);
  for (const text of [summary, ...aka]) view.quote(page, text);
  quoteEvents(view, page, threads);
  return {
    entity: { slug: page.slug, source_id: page.source, title: page.title, type: page.type },
    aka,
    summary,
    last_touched: {
      updated_at: timestamp(page.updatedAt),
      last_retrieved_at: null,
      last_timeline_date:
        page.timeline
          .map(({ date }) => date)
          .sort()
          .at(-1) ?? null,
    },
    open_threads: threads,
    edges: edges.filter(({ type }) => type !== 'mentions').slice(0, MOST_EDGES),
    backlink_count: new Set(back.map(({ from }) => `${from.source}/${from.slug}`)).size,
    active_fact_count: active.length,
  };
}

/** The commitments among the facts, then the timeline's entries since then, newest first. */
export function threadsOf(page: Page | undefined, facts: FactRow[], since: number): Thread[] {
  const firstDay = localDay(since);
  const commitments = facts
    .filter(({ kind }) => kind === 'commitment')
    .map(({ claim, validFrom }): Thread => ({ kind: 'commitment', text: claim, date: validFrom }));
  const events = (page?.timeline ?? [])
    .filter(({ date }) => date >= firstDay)
    .sort((a, b) => b.date.localeCompare(a.date))
    .map(({ summary, date }): Thread => ({ kind: 'recent_event', text: shortened(summary), date }));
  return commitments.concat(events);
}

/** An event is a piece of the page's timeline. */
export function quoteEvents(view: BrainView, page: Page, threads: Thread[]): void {
  for (const { kind, text } of threads) if (kind === 'recent_event') view.quote(page, text);
}

function edgeOf({ from, to, type, context }: LinkRow, direction: Edge['direction']): Edge {
  return { type, direction, slug: (direction === 'out' ? to : from).slug, context };
}

/** What the page says of itself in a property, or else its first paragraph. */
function summaryOf({ text, properties }: Page): string {
  const [stated] = valuesOf(properties, 'summary', 'description');
  let summary = stated ?? '';
  for (const line of stated ? [] : linesOf(text, bodyStartOf(text))) {
    const isProse = !/^\s*(?:$|#+\s|[|<`~]|!\[|---|%%|==⚠|[\w-]+::)/.test(line.text);
    if (isProse) summary += ` ${line.text.replace(/^\s*[>-]\s/, '')}`;
    if (summary.length > SUMMARY_CHARS || (summary !== '' && !isProse)) break;
  }
  return shortened(summary);
}

function shortened(text: string): string {
  return oneLine(text.slice(0, SUMMARY_CHARS)).toWellFormed();
}
