import { type TermSet, weightOf } from './clues.ts';
import type { Line } from './read-page.ts';

const LOCAL_SHARE = 0.7;
/** What a term is worth to a sentence, by where it stands. A question or a heading opens what comes next. */
const SHARES = {
  opening: 0.8,
  before: 0.5,
  heading: 0.35,
  after: 0.35,
  block: 0.3,
  twoBefore: 0.3,
  twoAfter: 0.2,
};
/** What a term adds each further time that it turns up nearby. */
const REPEAT_SHARE = 0.15;

/** A term weighs by how rare it is among all pages, and among the sentences of the hits. */
export function weightsAmong(lines: Line[], weights: number[]): number[] {
  return weights.map((weight, place) => {
    const holders = lines.reduce((count, { terms }) => count + ((terms >> place) & 1), 0);
    return weight ** (1 - LOCAL_SHARE) * Math.log(1 + lines.length / (holders + 1)) ** LOCAL_SHARE;
  });
}

/**
 * How much of the query each sentence of a page speaks of. A term counts in full where the sentence holds it,
 * and for less where it is only nearby: "He was born there" takes its subject from the sentence before.
 */
export function worthOfEach(lines: Line[], text: string, weights: number[]): number[] {
  const inBlock = new Map<number, TermSet>();
  for (const { blockStart, terms } of lines) inBlock.set(blockStart, (inBlock.get(blockStart) ?? 0) | terms);

  return lines.map((line, at) => {
    const termsAt = (step: number): TermSet => {
      const other = lines[at + step];
      return other && other.heading === line.heading ? other.terms : 0;
    };
    const before = lines[at - 1];
    const isFirst = !before || before.heading !== line.heading;
    const isReply = before !== undefined && /[?？:]\W*$/.test(text.slice(before.end - 4, before.end));
    const nearby: [TermSet, number][] = [
      [line.terms, 1],
      [line.headingTerms, isFirst ? SHARES.opening : SHARES.heading],
      [termsAt(-1), isReply ? SHARES.opening : SHARES.before],
      [termsAt(1), SHARES.after],
      [inBlock.get(line.blockStart) ?? 0, SHARES.block],
      [termsAt(-2), SHARES.twoBefore],
      [termsAt(2), SHARES.twoAfter],
    ];
    let counted = 0;
    let worth = 0;
    for (const [terms, share] of nearby.sort(([, a], [, b]) => b - a)) {
      worth +=
        share * (weightOf(terms & ~counted, weights) + REPEAT_SHARE * weightOf(terms & counted, weights));
      counted |= terms;
    }
    return worth;
  });
}
