import type { Heading } from './parsed-page.ts';

/** A heading in a list item lasts as long as its scope, and any other until the next of its level or above. */
function isUnder(later: Heading, { scopeEnd, level }: Heading): boolean {
  return scopeEnd === undefined ? later.level > level : later.start < scopeEnd;
}

/** Undefined for a section that runs to the end of the page. */
export function sectionEnd(headings: Heading[], own: Heading): number | undefined {
  return own.scopeEnd ?? headings.find((next) => next.start > own.start && !isUnder(next, own))?.start;
}

/**
 * Gives the headings that an offset stands under, the nearest last. The offsets must come in rising order, and get
 * the same array for as long as the headings are the same.
 */
export function trailReader(headings: Heading[]): (offset: number) => Heading[] {
  let trail: Heading[] = [];
  let passed = 0;
  return (offset) => {
    for (let next = headings[passed]; next && next.start <= offset; next = headings[++passed]) {
      trail = trail.filter((above) => isUnder(next, above));
      trail.push(next);
    }
    while ((trail.at(-1)?.scopeEnd ?? Infinity) <= offset) trail = trail.slice(0, -1);
    return trail;
  };
}
