import { type TermSet, weightOf } from './clues.ts';
import type { Line } from './read-page.ts';
import type { PageToQuote } from './sections.ts';

const LOCAL_SHARE = 0.7;
/** What a term is worth to a sentence, by where it stands. A question or a heading opens what comes next. */
const OPENING = 0.8;
const BEFORE = 0.5;
const AFTER_OR_ABOVE = 0.35;
const FURTHER = 0.25;
/** What a term adds each further time that it turns up nearby. */
const REPEAT_SHARE = 0.15;
/** What the lines after the best are worth at least, as a share of it. Each keeps so much of the one before. */
const SEQUEL = { lines: 6, share: 0.08, decay: 0.9 };
const OPENS_WHAT_FOLLOWS = /[?？:]\W*$/;

/** A term weighs by how rare it is among all pages, and among the lines of the hits. */
export function weightsAmong(pages: Line[][], weights: number[]): number[] {
  const lineCount = pages.reduce((count, lines) => count + lines.length, 0) || 1;
  const withTerms = pages.flatMap((lines) => lines.filter(({ terms }) => terms !== 0));
  return weights.map((weight, place) => {
    const holders = withTerms.reduce((count, { terms }) => count + ((terms >> place) & 1), 0);
    return weight ** (1 - LOCAL_SHARE) * Math.log(1 + lineCount / (holders + 1)) ** LOCAL_SHARE;
  });
}

/**
 * How much of the query each sentence of a page speaks of. A term counts in full where the sentence holds it,
 * and for less where it is only nearby: "He was born there" takes its subject from the sentence before.
 */
export function worthOfEach(lines: Line[], text: string, weights: number[]): number[] {
  const inBlock = new Map<number, TermSet>();
  for (const { blockStart, terms } of lines) {
    if (terms !== 0) inBlock.set(blockStart, (inBlock.get(blockStart) ?? 0) | terms);
  }
  let counted = 0;

  function gain(terms: TermSet): number {
    if (terms === 0) return 0;
    const worth = weightOf(terms & ~counted, weights) + REPEAT_SHARE * weightOf(terms & counted, weights);
    counted |= terms;
    return worth;
  }

  function termsAt(at: number, distance: number, { section, place }: Line): TermSet {
    const other = at + distance < 0 || at + distance >= lines.length ? undefined : lines[at + distance];
    return other && other.section === section && other.place === place + distance ? other.terms : 0;
  }

  return lines.map((line, at) => {
    const before = termsAt(at, -1, line);
    const last = before === 0 ? undefined : lines[at - 1];
    const isReply = last && OPENS_WHAT_FOLLOWS.test(text.slice(last.end - 4, last.end));
    counted = 0;
    // Nearest first, since a term counts in full only once.
    return (
      gain(line.terms) +
      (line.opensSection || isReply ? OPENING : BEFORE) * gain(line.opensSection ? line.termsAbove : before) +
      AFTER_OR_ABOVE * gain(termsAt(at, 1, line) | line.termsAbove) +
      FURTHER * gain(termsAt(at, -2, line) | termsAt(at, 2, line) | (inBlock.get(line.blockStart) ?? 0))
    );
  });
}

/**
 * Gives a little worth to what follows a page's best line, for when there is room: a reply may come several sentences
 * after its question. A heading ends it, unless that heading recurs, as a speaker's does, or only the title matched.
 */
export function withSequel(worths: number[], lines: Line[], { headings }: PageToQuote): number[] {
  const top = worths.reduce((a, b) => Math.max(a, b), 0);
  const at = worths.indexOf(top);
  const best = lines[at];
  if (!best) return worths;
  const isOnlyTitle = at === 0 && best.section.trail.length <= 1 && (best.terms & ~best.termsAbove) === 0;
  const goesOn = ({ section, day }: Line): boolean => {
    if (section === best.section) return day?.start === best.day?.start;
    const [heading, parent] = [section.trail.at(-1), section.trail.at(-2)];
    const recurs = headings.some((other) => other !== heading && other.text === heading?.text);
    return isOnlyTitle || (recurs && parent === best.section.trail.at(-2));
  };
  const raised = [...worths];
  for (const [step, line] of lines.slice(at + 1, at + 1 + SEQUEL.lines).entries()) {
    if (line.place !== best.place + step + 1 || !goesOn(line)) break;
    raised[at + 1 + step] = Math.max(worths[at + 1 + step] ?? 0, top * SEQUEL.share * SEQUEL.decay ** step);
  }
  return raised;
}
