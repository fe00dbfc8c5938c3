import { bestOf } from './best.ts';
import { Candidates } from './candidates.ts';
import type { Catalog, Mask, Pause, Scored } from './catalog.ts';
import { PageScores } from './keywords/bm25.ts';
import { closenessScorer } from './keywords/closeness.ts';
import { pagesWithPhrases } from './keywords/phrases.ts';
import { parseQuery } from './keywords/query.ts';
import { scopeOf } from './keywords/scope.ts';
import { scoreTerms, type Term } from './keywords/terms.ts';
import { followLinks } from './links.ts';
import { addMeaning, hasPlainWord, languageOf } from './meaning/fuse.ts';
import { meanDirection } from './meaning/mean-direction.ts';
import type { Meaning } from './meaning/meaning.ts';
import { nameIn } from './names.ts';
import type { Sought } from './passages/choose.ts';
import type { WordIndex } from './store/word-index.ts';

export interface Ranking extends Sought {
  pages: Scored[];
  /** Every page that matched, also those beyond the limit. */
  matches(): Mask;
  /** Whether the page holds none of the words, and is here for its meaning. */
  isOnlyNear(id: number): boolean;
}

export type RankBy = 'words' | 'words and meaning';

/** What one wording found. */
interface Found {
  ranked: Scored[];
  /** Above 0 for each page that holds any of its words, where that is enough to match. */
  keywordScores: Float32Array;
  terms: Term[];
  phrases: string[][];
  vector: Float32Array | null;
  onlyNear: Set<number>;
}

interface Rankers {
  index: WordIndex;
  catalog: Catalog;
  meaning: Meaning;
  pause: Pause;
  by: RankBy;
}

/** So many of the best pages get a closer look. It does not follow the limit, so that slices of a ranking agree. */
const SHORTLIST = 30;
/** Likewise, so many pages of each wording are fused. */
const FUSED_DEPTH = 200;
/** At this place a wording's vote is halved, so that many pages of one score do not bury another wording's best. */
const HALF_VOTE_PLACE = 10;
const TEMPLATE_SHARE = 1e-6;

export async function rank(
  rankers: Rankers,
  wordings: string[],
  mask: Mask,
  limit: number,
): Promise<Ranking> {
  const found: Found[] = [];
  const depth = wordings.length > 1 ? Math.max(limit, FUSED_DEPTH) : limit;
  for (const text of new Set(wordings)) found.push(await rankWording(rankers, text, mask, depth));
  const vectors = found.flatMap(({ vector }) => vector ?? []);
  return {
    pages: templatesLast(fused(found), rankers.catalog, limit),
    matches: () => matchesOf(found, mask.length),
    isOnlyNear: (id) =>
      found.some(({ onlyNear }) => onlyNear.has(id)) &&
      found.every(({ onlyNear, ranked }) => onlyNear.has(id) || ranked.every((page) => page.id !== id)),
    terms: found.flatMap(({ terms }) => terms),
    phrases: found.flatMap(({ phrases }) => phrases),
    likenessOf(ids) {
      if (vectors.length === 0) return new Map();
      const nearness = rankers.meaning.vectors.nearness(meanDirection(vectors), ids);
      return new Map(Array.from(nearness, ([id, { chunks }]) => [id, chunks]));
    },
  };
}

async function rankWording(
  { index, catalog, meaning, pause, by }: Rankers,
  text: string,
  mask: Mask,
  limit: number,
): Promise<Found> {
  const query = parseQuery(text);
  const scope = scopeOf(index, mask);
  const language = languageOf(query.words, scope);
  const wantsMeaning = by !== 'words' && !query.exact && hasPlainWord(text) && language !== 'other';
  // The model runs on its own thread while the keywords are scored.
  const embedding = wantsMeaning ? meaning.embedQuery(text) : null;
  const scores = new PageScores(scope);
  const { words, stopWords, codes, holdsEveryWord } = await scoreTerms(query, scope, scores, pause);
  const phrased = await pagesWithPhrases(query.phrases, scores.byId, index, limit + SHORTLIST, pause);
  const matches = query.exact ? phrased : bestOf(scores.byId, limit + SHORTLIST);

  const candidates = new Candidates(scores.byId);
  const closeness = closenessScorer([...words, ...stopWords].sort((a, b) => a.position - b.position));
  const shortlist = matches.slice(0, SHORTLIST).map(({ id }) => id);
  const judged = index.sequences(shortlist).map(([id, sequence]) => ({ id, ...closeness(sequence) }));
  for (const { id, score } of judged) candidates.add(id, score);
  const outright = (): number[] => judged.filter(({ saysItAll }) => saysItAll()).map(({ id }) => id);

  // A query of bare keywords shows its language only by what it matches.
  const inEnglish =
    language === 'english' || matches.slice(0, 1).every(({ id }) => index.pages.isEnglish(id));
  const vector = inEnglish ? await embedding : null;
  if (vector) {
    const keywords = { fullMatch: scores.fullMatch, outright: holdsEveryWord ? outright().length : 0 };
    addMeaning(candidates, vector, meaning.vectors, scope, keywords);
  }
  const onlyNear = new Set(candidates.ids.filter((id) => !scores.byId[id]));

  const name = query.exact ? null : nameIn(text, words, catalog, mask);
  if (name) followLinks(candidates, name, outright, catalog, scope);

  const lift = query.exact ? 0 : candidates.topScore;
  for (const { id } of phrased) candidates.add(id, lift);
  for (const { id } of matches) candidates.add(id, 0);

  const keywordScores = query.exact ? new Float32Array() : scores.byId;
  return {
    ranked: candidates.ranked(),
    keywordScores,
    terms: [...words, ...codes],
    // A stop word helps to choose a sentence only where it stands beside the other word.
    phrases: stopWords.length > 0 ? [query.words] : query.phrases,
    vector,
    onlyNear,
  };
}

/**
 * Each wording votes for its pages, far more for those near its best. Its vote grows only with the root of its
 * best score: a long wording does not drown a short one, and yet one that matched little counts for less.
 */
function fused(found: Found[]): Scored[] {
  if (found.length === 1) return found[0]?.ranked ?? [];
  const sums = new Candidates(new Float32Array());
  for (const { ranked } of found) {
    const top = ranked[0]?.score ?? 0;
    for (const [place, { id, score }] of ranked.entries())
      sums.add(id, ((score / top) ** 2 * Math.sqrt(top)) / (1 + place / HALF_VOTE_PLACE));
  }
  return sums.ranked();
}

function matchesOf(found: Found[], size: number): Mask {
  const matches = new Uint8Array(size);
  for (const { ranked, keywordScores } of found) {
    for (const { id } of ranked) matches[id] = 1;
    for (let id = 0; id < keywordScores.length; id++) if (keywordScores[id]) matches[id] = 1;
  }
  return matches;
}

function templatesLast(ranked: Scored[], catalog: Catalog, limit: number): Scored[] {
  const pages: Scored[] = [];
  const templates: Scored[] = [];
  for (const { id, score } of ranked) {
    if (catalog.isTemplate(id)) templates.push({ id, score: score * TEMPLATE_SHARE });
    else if (pages.push({ id, score }) === limit) break;
  }
  return [...pages, ...templates].slice(0, limit);
}
