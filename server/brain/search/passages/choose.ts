import { uniquePathOf } from '../../../markdown/section-names.ts';
import { jsonBytes } from '../../answer-size.ts';
import type { Pause, Scored } from '../catalog.ts';
import type { Term } from '../keywords/terms.ts';
import type { Likeness } from '../meaning/vectors.ts';
import { type Clues, cluesOf } from './clues.ts';
import { plainText } from './plain-text.ts';
import { type Line, propertiesIn, sentencesIn, stretchesOf } from './read-page.ts';
import { namingHeadings, type PageToQuote } from './sections.ts';
import { clip, GAP, headingAfter, leadInOf, type Passage, passageOf, type Quote } from './snippet.ts';
import { weightsAmong, withSequel, worthOfEach } from './worth.ts';

export type HitToQuote = PageToQuote & Scored;

/** Either bytes of JSON that all snippets and sections share, or characters for each snippet. */
export type Room = { sharedBytes: number } | { charsEach: number };

/** What the ranking knows of the query. */
export interface Sought {
  terms: Term[];
  /** The words of each quoted phrase. */
  phrases: string[][];
  likenessOf: (ids: number[]) => Map<number, Likeness[]>;
}

interface Candidate {
  hit: HitToQuote;
  line: Line;
  value: number;
  /** Its plain text, once that has been asked for. */
  words: string | undefined;
}

/** A page's share of the best score is raised to this power. */
const PAGE_EMPHASIS = 1.2;
/** A list that is sorted some other way has pages without a score. */
const MIN_LIKELIHOOD = 0.01;
const MEANING_WEIGHT = 0.5;
/** A longer sentence than usual loses value, by its relative length to this power. */
const LENGTH_COST = 0.3;
const USUAL_SENTENCE_CHARS = 120;
/** The room that each hit is sure of. A longer best sentence is clipped, unless it earns the rest. */
const FIRST_QUOTE_SIZE = { least: 40, most: 140 };
const MAX_QUOTES_EACH = 100;
const MIN_SHARE_OF_BEST = 0.02;
/** The room counts as full when so many sentences have not fitted. */
const MAX_MISFITS = 5;
/** Of a page's sentences that have nothing to do with the query, only the first few may be needed. */
const OPENING_LINES = 5;
/** Sentences are looked for in the best stretches, up to this many times what there is room to quote. */
const READ_PER_QUOTED = 4;

/** The best whole sentences across all hits, more of them from the likelier pages. */
export async function choosePassages<Hit extends HitToQuote>(
  hits: Hit[],
  { terms, phrases, likenessOf }: Sought,
  room: Room,
  pause: Pause,
): Promise<(Hit & { passage: Passage })[]> {
  const clues = cluesOf(terms, phrases);
  const likeness = likenessOf(hits.map(({ id }) => id));
  const pages = [];
  for (const hit of hits) {
    const reading = {
      page: hit,
      clues,
      termsWithin: hit.isPlainText ? clues.withinTypeset(hit.text) : clues.within(hit.text),
      chunks: likeness.get(hit.id) ?? [],
    };
    pages.push({ hit, reading, lines: await stretchesOf(reading, pause) });
  }
  const isShared = 'sharedBytes' in room;
  const [size, sizeOf] = isShared ? [room.sharedBytes, bytesInJson] : [room.charsEach, lengthOf];
  const sharingRoom = (lists: Candidate[][]): Candidate[][][] =>
    isShared ? [lists] : lists.map((list) => [list]);

  const weights = weightsAmong(
    pages.map(({ lines }) => lines),
    clues.weights,
  );
  const stretches = sharingRoom(await valued(pages, weights, pause));
  const toRead = new Map(stretches.flatMap((lists) => [...worthReading(lists, size * READ_PER_QUOTED)]));
  const read = [];
  for (const { hit, reading, lines } of pages) {
    await pause();
    read.push({
      hit,
      lines: propertiesIn(reading, lines).concat(sentencesIn(reading, toRead.get(hit) ?? [])),
    });
  }

  const sentences = sharingRoom(await valued(read, weights, pause));
  const quotes = new Map(sentences.flatMap((lists) => [...fill(lists, size, sizeOf, clues)]));
  const maxChars = isShared ? Infinity : size;
  return hits.map((hit) => ({ ...hit, passage: passageWithin(maxChars, quotes.get(hit) ?? [], hit) }));
}

/** A later quote can change what stands before the others, so together they may be longer than was reckoned. */
function passageWithin(chars: number, quotes: Quote[], hit: HitToQuote): Passage {
  const passage = passageOf(quotes, hit);
  if (passage.snippet.length <= chars) return passage;
  if (quotes.length > 1) return passageWithin(chars, quotes.slice(0, -1), hit);
  return { ...passage, snippet: passage.snippet.slice(0, chars).toWellFormed() };
}

const lengthOf = (text: string): number => text.length;

function bytesInJson(text: string): number {
  return jsonBytes(text) - '""'.length;
}

function most<Item>(items: Item[], numberOf: (item: Item) => number): number {
  return items.reduce((top, item) => Math.max(top, numberOf(item)), Number.EPSILON);
}

/** Each hit's best lines, best first. */
async function valued(
  read: { hit: HitToQuote; lines: Line[] }[],
  weights: number[],
  pause: Pause,
): Promise<Candidate[][]> {
  const pages = [];
  for (const { hit, lines } of read) {
    await pause();
    pages.push({ hit, lines, worths: withSequel(worthOfEach(lines, hit.text, weights), lines, hit) });
  }
  const topWorth = most(pages, ({ worths }) => most(worths, (worth) => worth));
  const topLikeness = most(pages, ({ lines }) => most(lines, ({ likeness }) => likeness));
  const topScore = most(pages, ({ hit }) => hit.score);

  const lists: Candidate[][] = [];
  for (const { hit, lines, worths } of pages) {
    await pause();
    const likelihood = Math.max(MIN_LIKELIHOOD, (hit.score / topScore) ** PAGE_EMPHASIS);
    const candidates: Candidate[] = [];
    lines.forEach((line, place) => {
      const nearness = Math.max(0, line.likeness) / topLikeness;
      const fit = (worths[place] ?? 0) / topWorth + MEANING_WEIGHT * nearness * nearness;
      if (fit === 0 && place >= OPENING_LINES) return;
      const length = Math.max(1, (line.end - line.start) / USUAL_SENTENCE_CHARS);
      candidates.push({ hit, line, value: (likelihood * fit) / length ** LENGTH_COST, words: undefined });
    });
    lists.push(candidates.sort((a, b) => b.value - a.value).slice(0, MAX_QUOTES_EACH));
  }
  return lists;
}

/** Takes the hits' sentences out of their lists, best first, while they are worth quoting. */
function* bestFirst(lists: Candidate[][]): Generator<Candidate> {
  const valueOf = (list: Candidate[]): number => list[0]?.value ?? 0;
  const floor = most(lists, valueOf) * MIN_SHARE_OF_BEST;
  for (;;) {
    const best = lists.reduce((a, b) => (valueOf(b) > valueOf(a) ? b : a), []).shift();
    if (!best || best.value < floor) return;
    yield best;
  }
}

/** Each hit's best stretch, and the best of all the others up to so many characters. */
function worthReading(lists: Candidate[][], chars: number): Map<HitToQuote, Line[]> {
  const chosen = new Map(lists.flatMap(([best]) => (best ? [[best.hit, [best.line]]] : [])));
  for (const { hit, line } of bestFirst(lists)) {
    if (chars <= 0) break;
    chars -= line.end - line.start;
    const lines = chosen.get(hit);
    if (lines?.[0] !== line) lines?.push(line);
  }
  return chosen;
}

function wordsOf(candidate: Candidate): string {
  const { hit, line } = candidate;
  return (candidate.words ??= plainText(
    hit.text.slice(line.start, line.end),
    line.isCode || hit.isPlainText,
  ));
}

/** What quoting a sentence is reckoned to add before its words. */
function addedBefore({ hit, line }: Candidate, chosen: Quote[]): string {
  const isNewSection = chosen.every((quote) => quote.line.section !== line.section);
  const heading = isNewSection ? `${headingAfter(chosen[0]?.line ?? line, line, hit)}\n` : '';
  return GAP + heading + leadInOf(line, chosen, hit);
}

/** Gives each hit its best sentence, and what room is left to the best of all the others. */
function fill(
  candidates: Candidate[][],
  room: number,
  sizeOf: (text: string) => number,
  clues: Clues,
): Map<HitToQuote, Quote[]> {
  const quotes = new Map<HitToQuote, Quote[]>();
  const firsts = candidates.flatMap((ofHit) => ofHit.find((each) => wordsOf(each) !== '') ?? []);
  const sections = firsts.map(({ hit, line }) =>
    uniquePathOf(namingHeadings(line.section, hit), hit.headings),
  );
  const forSections = sizeOf(sections.join(''));
  const evenShare = Math.min(FIRST_QUOTE_SIZE.most, (room - forSections) / firsts.length);
  const share = candidates.length === 1 ? room : Math.max(FIRST_QUOTE_SIZE.least, evenShare);
  room -= forSections;

  for (const best of firsts) {
    const whole = wordsOf(best);
    // A long lead is left out of a small share. It comes back with the rest of the sentence, if that earns the room.
    const line =
      sizeOf(leadInOf(best.line, [], best.hit)) < share / 2 ? best.line : { ...best.line, lead: undefined };
    const leadIn = leadInOf(line, [], best.hit);
    const chars = Math.floor((Math.max(0, share - sizeOf(leadIn)) * whole.length) / sizeOf(whole));
    const words = clip(whole, chars, clues);
    quotes.set(best.hit, [{ line, words }]);
    room -= sizeOf(leadIn + words);
  }

  let misfits = 0;
  for (const candidate of bestFirst(candidates)) {
    const { hit, line } = candidate;
    const words = wordsOf(candidate);
    const chosen = quotes.get(hit) ?? [];
    const clipped = chosen.find((quote) => quote.line.place === line.place);
    const isRepeat = (quote: Quote): boolean =>
      quote !== clipped &&
      quote.words === words &&
      quote.line.section === line.section &&
      quote.line.day?.text === line.day?.text &&
      quote.line.lead?.text === line.lead?.text;
    if (words === '' || chosen.some(isRepeat)) continue;
    const cost = clipped
      ? sizeOf(leadInOf(line, [], hit) + words) - sizeOf(leadInOf(clipped.line, [], hit) + clipped.words)
      : sizeOf(addedBefore(candidate, chosen) + words);
    if (cost > Math.max(0, room)) {
      misfits++;
      if (misfits === MAX_MISFITS) break;
      continue;
    }
    room -= cost;
    if (clipped) Object.assign(clipped, { line, words });
    else chosen.push({ line, words });
  }
  return quotes;
}
