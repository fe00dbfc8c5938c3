import { hash } from 'node:crypto';
import { AppError } from '../../contract/errors.ts';
import type { NewFact } from '../../markdown/edit-facts.ts';
import { sortableDate } from '../../markdown/facts.ts';
import { oneLine } from '../../markdown/lines.ts';
import type { Fact } from '../../markdown/parsed-page.ts';

/** The page in the inbox for facts that cannot go on their entity's own. Their context names the entity. */
export const MEMORY_PAGE = 'Memory';

/** Made from the row's content, since the number of a row that is gone may be given to another. */
export function factKey({
  claim,
  validFrom,
  provenance,
}: Pick<Fact, 'claim' | 'validFrom' | 'provenance'>): string {
  return hash('sha256', JSON.stringify([claim, validFrom, provenance])).slice(0, 12);
}

function endOf({ validUntil }: Pick<Fact, 'validUntil'>): number {
  const date = sortableDate(validUntil) ?? '';
  return (date.length === 4 ? Date.UTC(Number(date) + 1) : Date.parse(date)) || Infinity;
}

export function isActive(fact: Fact, now: number): boolean {
  return !fact.retired && endOf(fact) > now;
}

function wording({ claim }: Pick<Fact, 'claim'>): string {
  return oneLine(claim)
    .normalize()
    .toLowerCase()
    .replace(/[.。]$/, '');
}

export function says(old: Fact, fact: NewFact, now: number): boolean {
  return isActive(old, now) && wording(old) === wording(fact);
}

/** A row that would run out far sooner than is asked for does not stand in for the new one. */
export function repeats(old: Fact, fact: NewFact, now: number): boolean {
  return says(old, fact, now) && endOf(old) - now >= (endOf(fact) - now) / 2;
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
