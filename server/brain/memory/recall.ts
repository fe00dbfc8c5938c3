import type { FactRow } from '../queries/facts.ts';
import type { Hit } from '../queries/search.ts';
import type { BrainView } from '../view/view.ts';
import { budgetOf, type BudgetReport } from './budget.ts';
import { factsAbout, findEntity } from './find-entity.ts';
import { recentFacts } from './recent-facts.ts';
import { factKey, isActive } from '../changes/fact-identity.ts';
import { factAnswer, type FactAnswer, isRecordedSince, nameKey } from './stored-fact.ts';

export interface RecallInput {
  entity: string | undefined;
  query: string | undefined;
  grep: string | undefined;
  since: number | undefined;
  source: string | undefined;
  includeExpired: boolean;
  limit: number;
  budgetTokens: number | undefined;
}

interface PageResult {
  id: string;
  slug: string;
  source_id: string;
  title: string;
  chunk: string;
  evidence: 'exact_title_match' | 'keyword_exact' | 'weak_semantic';
  create_safety: 'exists' | 'probable' | 'unknown';
  provenance: string;
}

export interface Recalled extends BudgetReport {
  facts: FactAnswer[];
  total: number;
  /** Only when more facts match than the limit. */
  has_more?: true;
  results?: PageResult[];
}

const CHUNK_CHARS = 400;

export async function recall(view: BrainView, input: RecallInput): Promise<Recalled> {
  const { query, source, limit } = input;
  const budget = budgetOf(input.budgetTokens);
  const matching = await matchingFacts(view, { ...input, limit: limit + 1 });
  const facts = budget.take(matching.slice(0, limit), ({ claim }) => claim);
  const answer = {
    facts: facts.map((row) => factAnswer(view, row)),
    total: facts.length,
    ...(matching.length > limit && { has_more: true as const }),
  };
  if (!query) return { ...answer, ...budget.report() };

  const hits = await view.search(query, { source }, { offset: 0, limit }, CHUNK_CHARS);
  const results = budget
    .take(hits, ({ title, snippet }) => title + snippet)
    .map((hit) => pageResult(view, hit, query));
  return { ...answer, results, ...budget.report() };
}

async function matchingFacts(view: BrainView, input: RecallInput): Promise<FactRow[]> {
  const { entity, query, grep = '', since, source, includeExpired, limit } = input;
  const keep = (row: FactRow): boolean =>
    (includeExpired || isActive(row, view.now())) &&
    (since === undefined || isRecordedSince(row, since)) &&
    row.page.source === (source ?? row.page.source) &&
    row.claim.toLowerCase().includes(grep.toLowerCase());
  const wanted = { words: query, since, includeRetired: includeExpired, limit };
  if (!entity) return recentFacts(view, { ...wanted, keep });

  const about = (await factsAbout(view, await findEntity(view, entity, source))).filter(keep);
  if (!query || about.length < 2) return about;
  const keys = new Set(about.map(factKey));
  const best = (await recentFacts(view, { ...wanted, keep: (row) => keys.has(factKey(row)) })).map(factKey);
  const places = new Map(best.map((key, place) => [key, place]));
  const placeOf = (row: FactRow): number => places.get(factKey(row)) ?? best.length;
  return about.sort((a, b) => placeOf(a) - placeOf(b));
}

function pageResult(view: BrainView, hit: Hit, query: string): PageResult {
  const { slug, source, title, snippet } = hit;
  const row = { id: view.cite(hit).id, slug, source_id: source, title, chunk: snippet, provenance: slug };
  if (nameKey(title) === nameKey(query))
    return { ...row, evidence: 'exact_title_match', create_safety: 'exists' };
  const text = `${title} ${snippet}`.toLowerCase();
  const hasEveryWord = query
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
  if (hasEveryWord) return { ...row, evidence: 'keyword_exact', create_safety: 'probable' };
  return { ...row, evidence: 'weak_semantic', create_safety: 'unknown' };
}
