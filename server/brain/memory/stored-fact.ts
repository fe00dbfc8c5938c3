import { posix } from 'node:path';
import { factKey, isActive, MEMORY_PAGE } from '../changes/fact-identity.ts';
import { aboutOf, sortableDate } from '../../markdown/facts.ts';
import { oneLine } from '../../markdown/lines.ts';
import type { Fact } from '../../markdown/parsed-page.ts';
import type { FactRow } from '../queries/facts.ts';
import type { PageSummary } from '../gate/shown.ts';
import { localDay } from '../local-day.ts';
import type { BrainView } from '../view/view.ts';

export function isMemoryPage({ slug }: Pick<PageSummary, 'slug'>): boolean {
  return posix.basename(slug).toLowerCase() === MEMORY_PAGE.toLowerCase();
}

/** A link, where one can be written, so that it follows the entity's page when that moves. */
export function aboutContext(name: string, page: PageSummary | undefined, rowsSource: string): string {
  if (!page || /[[\]|#]/.test(page.slug)) return `about: ${oneLine(page?.slug ?? name).replaceAll(';', ',')}`;
  return `about: [[${page.slug}]]${page.source === rowsSource ? '' : ` in ${page.source}`}`;
}

export function nameKey(name: string): string {
  return oneLine(name).normalize().toLowerCase().replaceAll(' ', '-').replaceAll(';', ',');
}

export function entitySlugOf(fact: Pick<Fact, 'context'>, page: Pick<PageSummary, 'slug'>): string | null {
  const about = aboutOf(fact);
  if (about) return about.isLink ? about.name : nameKey(about.name);
  return isMemoryPage(page) ? null : page.slug;
}

/** The page's id and then the key, so that it still works after the page has moved. */
export function factId(view: BrainView, page: Parameters<BrainView['cite']>[0], key: string): string {
  return `${view.cite(page).id}#${key}`;
}

/** A row with only a day counts for the whole of that day. */
export function isRecordedSince({ validFrom, page }: FactRow, since: number): boolean {
  const date = sortableDate(validFrom);
  if (date === null) return page.updatedAt >= since;
  return date.includes('T') ? Date.parse(date) >= since : date >= localDay(since);
}

export interface FactAnswer {
  fact_id: string;
  fact: string;
  kind: string;
  entity_slug: string | null;
  source_id: string;
  provenance: string;
  confidence: number | null;
  valid_from: string | null;
  valid_until: string | null;
  /** Only on a fact that was forgotten, superseded or has run out. */
  expired?: true;
  context?: string;
}

export function factAnswer(view: BrainView, row: FactRow): FactAnswer {
  return {
    fact_id: factId(view, row.page, factKey(row)),
    fact: row.claim,
    kind: row.kind,
    entity_slug: entitySlugOf(row, row.page),
    source_id: row.page.source,
    provenance: row.provenance,
    confidence: row.confidence,
    valid_from: row.validFrom,
    valid_until: row.validUntil,
    ...(!isActive(row, view.now()) && { expired: true }),
    ...(row.context !== '' && { context: row.context }),
  };
}
