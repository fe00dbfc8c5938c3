import { jsonBytes } from '../../answer-size.ts';
import type { Scored } from '../catalog.ts';
import type { Term } from '../keywords/terms.ts';
import type { Likeness } from '../meaning/vectors.ts';
import { type Clues, cluesOf } from './clues.ts';
import { plainText } from './plain-text.ts';
import { type Line, type PageToQuote, readPage } from './read-page.ts';
import { clip, GAP, leadInOf, type Passage, passageOf, type Quote, sectionOf } from './snippet.ts';
import { weightsAmong, worthOfEach } from './worth.ts';

export type HitToQuote = PageToQuote & Scored;

/** Either bytes of JSON that all snippets and sections share, or characters for each snippet. */
export type Room = { sharedBytes: number } | { charsEach: number };

/** What the ranking knows of the query. */
export interface Leads {
  terms: Term[];
  likenessOf: (ids: number[]) => Map<number, Likeness[]>;
}

interface Candidate {
  hit: HitToQuote;
  line: Line;
  place: number;
  value: number;
}

/** A page's share of the best score is raised to this power. */
const PAGE_EMPHASIS = 1.2;
const MEANING_WEIGHT = 0.5;
/** A longer sentence than usual loses value, by its relative length to this power. */
const LENGTH_COST = 0.3;
const USUAL_SENTENCE_CHARS = 120;
/** The room that each hit is sure of. A longer best sentence is clipped, unless it earns the rest. */
const FIRST_QUOTE_SIZE = 140;
const MIN_SHARE_OF_BEST = 0.02;
/** Less room than this is not worth looking further for a sentence that fits. */
const MIN_ROOM = 30;
const MAX_MISFITS = 20;

/** The best whole sentences across all hits, more of them from the likelier pages. */
export async function choosePassages<Hit extends HitToQuote>(
  hits: Hit[],
  { terms, likenessOf }: Leads,
  room: Room,
  pause: () => Promise<void> | void,
): Promise<(Hit & { passage: Passage })[]> {
  const clues = cluesOf(terms);
  const likeness = likenessOf(hits.map(({ id }) => id));
  const pages = [];
  for (const hit of hits)
    pages.push({ hit, ...(await readPage(hit, clues, likeness.get(hit.id) ?? [], pause)) });

  const candidates = valued(pages, clues);
  const quotes =
    'sharedBytes' in room
      ? fill(candidates, room.sharedBytes, bytesInJson, clues)
      : new Map(
          candidates.flatMap((ofHit) => [...fill([ofHit], room.charsEach, (text) => text.length, clues)]),
        );
  return hits.map((hit) => ({ ...hit, passage: passageOf(quotes.get(hit) ?? [], hit) }));
}

function bytesInJson(text: string): number {
  return jsonBytes(text) - jsonBytes('');
}

/** Each hit's sentences, best first. */
function valued(pages: { hit: HitToQuote; body: Line[]; properties: Line[] }[], clues: Clues): Candidate[][] {
  const lines = pages.flatMap(({ body, properties }) => [...properties, ...body]);
  const weights = weightsAmong(lines, clues.weights);
  const worths = pages.map(({ hit, body, properties }) => [
    ...worthOfEach(properties, hit.text, weights),
    ...worthOfEach(body, hit.text, weights),
  ]);
  const most = (numbers: number[]): number => numbers.reduce((a, b) => Math.max(a, b), Number.EPSILON);
  const topWorth = most(worths.flat());
  const topLikeness = most(lines.map(({ likeness }) => likeness));
  const topScore = most(pages.map(({ hit }) => hit.score));

  return pages.map(({ hit, body, properties }, at) => {
    const likelihood = (hit.score / topScore) ** PAGE_EMPHASIS;
    return [...properties, ...body]
      .map((line, place) => {
        const byWords = (worths[at]?.[place] ?? 0) / topWorth;
        const byMeaning = MEANING_WEIGHT * (Math.max(0, line.likeness) / topLikeness) ** 2;
        const length = Math.max(1, (line.end - line.start) / USUAL_SENTENCE_CHARS);
        return { hit, line, place, value: (likelihood * (byWords + byMeaning)) / length ** LENGTH_COST };
      })
      .sort(byValue);
  });
}

function byValue(a: Candidate, b: Candidate): number {
  return b.value - a.value;
}

/** Gives each hit its best sentence, and what room is left to the best of all the others. */
function fill(
  candidates: Candidate[][],
  room: number,
  sizeOf: (text: string) => number,
  clues: Clues,
): Map<HitToQuote, Quote[]> {
  const quotes = new Map<HitToQuote, Quote[]>();
  const wordsOf = ({ hit, line }: Candidate): string =>
    plainText(hit.text.slice(line.start, line.end), line.isCode);
  const share = candidates.length === 1 ? room : Math.min(FIRST_QUOTE_SIZE, room / candidates.length);

  for (const ofHit of candidates) {
    const best = ofHit.find((each) => wordsOf(each) !== '');
    if (!best) continue;
    const { hit, place } = best;
    const line = sizeOf(leadInOf(best.line)) < share / 2 ? best.line : { ...best.line, label: '' };
    const whole = wordsOf(best);
    const words = clip(
      whole,
      Math.floor(((share - sizeOf(leadInOf(line))) * whole.length) / sizeOf(whole)),
      clues,
    );
    quotes.set(hit, [{ line, place, words }]);
    room -= sizeOf(leadInOf(line) + words + sectionOf(line, hit));
  }

  const all = candidates.flat().sort(byValue);
  const floor = (all[0]?.value ?? 0) * MIN_SHARE_OF_BEST;
  let misfits = 0;
  for (const candidate of all) {
    if (candidate.value <= floor || room < MIN_ROOM || misfits === MAX_MISFITS) break;
    const { hit, line, place } = candidate;
    const words = wordsOf(candidate);
    const chosen = quotes.get(hit) ?? [];
    if (words === '' || chosen.some((quote) => quote.words === words)) continue;
    const clipped = chosen.find((quote) => quote.place === place);
    const heading = chosen.some((quote) => quote.line.heading === line.heading)
      ? ''
      : `${sectionOf(line, hit)}\n`;
    const cost = clipped
      ? sizeOf(words) - sizeOf(clipped.words)
      : sizeOf(GAP + heading + leadInOf(line) + words);
    if (cost > room) {
      misfits++;
      continue;
    }
    room -= cost;
    if (clipped) clipped.words = words;
    else chosen.push({ line, place, words });
  }
  return quotes;
}
