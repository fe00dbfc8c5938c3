import { hash } from 'node:crypto';
import { posix } from 'node:path';
import { AppError } from '../../contract/errors.ts';
import type { NewFact } from '../../markdown/edit-facts.ts';
import { oneLine } from '../../markdown/lines.ts';
import type { Fact } from '../../markdown/parsed-page.ts';
import type { FactRow } from '../queries/facts.ts';
import type { PageSummary } from '../gate/shown.ts';
import { localDay } from '../local-day.ts';
import type { BrainView } from '../view/view.ts';

/** The page in the inbox for facts that cannot go on their entity's own. Their context names the entity. */
export const MEMORY_PAGE = 'Memory';

const ABOUT = /^about: (?:\[\[(.+?)\]\]|([^;]+))/;

export function isMemoryPage({ slug }: Pick<PageSummary, 'slug'>): boolean {
  return posix.basename(slug).toLowerCase() === MEMORY_PAGE.toLowerCase();
}

/** A link, where one can be written, so that it follows the entity's page when that moves. */
export function aboutContext(name: string, page: PageSummary | undefined): string {
  if (page && !/[[\]|#]/.test(page.slug)) return `about: [[${page.slug}]]`;
  return `about: ${oneLine(page?.slug ?? name).replaceAll(';', ',')}`;
}

export function nameKey(name: string): string {
  return oneLine(name).normalize().toLowerCase().replaceAll(' ', '-').replaceAll(';', ',');
}

export function entitySlugOf(
  { context }: Pick<Fact, 'context'>,
  page: Pick<PageSummary, 'slug'>,
): string | null {
  const [, linked, named] = ABOUT.exec(context) ?? [];
  if (named !== undefined) return nameKey(named);
  return linked ?? (isMemoryPage(page) ? null : page.slug);
}

/** Made from the row's content, since the number of a row that is gone may be given to another. */
export function factKey({
  claim,
  validFrom,
  provenance,
}: Pick<Fact, 'claim' | 'validFrom' | 'provenance'>): string {
  return hash('sha256', JSON.stringify([claim, validFrom, provenance])).slice(0, 12);
}

/** The page's id and then the key, so that it still works after the page has moved. */
export function factId(view: BrainView, page: Parameters<BrainView['cite']>[0], key: string): string {
  return `${view.cite(page).id}#${key}`;
}

export function isActive({ retired, validUntil }: Fact, now: number): boolean {
  return !retired && !(validUntil !== null && Date.parse(validUntil) <= now);
}

function wording({ claim }: Pick<Fact, 'claim'>): string {
  return oneLine(claim)
    .normalize()
    .toLowerCase()
    .replace(/[.。]$/, '');
}

export function repeats(old: Fact, fact: NewFact, now: number): boolean {
  return isActive(old, now) && wording(old) === wording(fact);
}

/** What became of a fact that a client asked to remember. */
export interface Outcome extends Pick<Fact, 'context' | 'validUntil'> {
  status: 'inserted' | 'duplicate';
  key: string;
}

export function outcomeOf(status: Outcome['status'], fact: Fact | NewFact): Outcome {
  return { status, key: factKey(fact), context: fact.context, validUntil: fact.validUntil };
}

/** The one answer for a fact that is missing, private or outside the grant. */
export function factNotFound(): AppError {
  return new AppError(
    'not_found',
    'There is no such fact.',
    'Pass a fact_id from recall, or an id from remember.',
  );
}

/** A row with only a day counts for the whole of that day. */
export function isRecordedSince({ validFrom, page }: FactRow, since: number): boolean {
  if (validFrom === null) return page.updatedAt >= since;
  return validFrom.includes('T') ? Date.parse(validFrom) >= since : validFrom >= localDay(since);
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
