import { AppError } from '../contract/errors.ts';
import { findBlock, isBlockRef } from './block-refs.ts';
import { bodyStartOf } from './frontmatter-place.ts';
import type { Heading, Range } from './parsed-page.ts';
import { readBody } from './prose.ts';
import { findSection, sectionAt } from './sections.ts';

interface Outlined {
  text: string;
  headings: Heading[];
}

export const namesBlock = (anchor: string): boolean => anchor.startsWith('^') || isBlockRef(anchor);

/** Obsidian drops punctuation from a heading in a link, and other editors write `my-heading`. */
const lettersOf = (heading: string): string =>
  heading
    .normalize()
    .toLowerCase()
    .replaceAll(/[^\p{L}\p{N}]/gu, '');

/** As in Obsidian: the first that fits, and for `One#Two` the first `Two` after `One`. */
export function headingAt(headings: Heading[], anchor: string): Heading | undefined {
  const firstAfter = (above: Heading | undefined, name: string): Heading | undefined => {
    const below = headings.filter(({ start }) => start > (above?.start ?? -1));
    const letters = lettersOf(name);
    return (
      below.find(({ text }) => text === name) ??
      below.find(({ text }) => letters && lettersOf(text) === letters)
    );
  };
  let found: Heading | undefined;
  for (const name of anchor.split('#')) {
    found = firstAfter(found, name);
    if (!found) return firstAfter(undefined, anchor);
  }
  return found;
}

/** The section or block that a link's anchor names, if the page has it. */
export function rangeAt(
  { text, headings }: Outlined,
  anchor: string,
  withChildren = true,
): Range | undefined {
  if (namesBlock(anchor))
    return findBlock(text, readBody(text, bodyStartOf(text)).prose, anchor, withChildren);
  const heading = headingAt(headings, anchor);
  return heading && sectionAt(text, headings, heading);
}

/** All of the page without an anchor. An anchor that it lacks is refused. */
export function anchoredRange(page: Outlined, anchor: string | undefined): Range {
  if (anchor === undefined) return { start: 0, end: page.text.length };
  const range = rangeAt(page, anchor);
  if (range) return range;
  if (!namesBlock(anchor)) return findSection(page.text, page.headings, anchor);
  throw new AppError(
    'block_not_found',
    `The page has no block ${anchor}.`,
    'Read the page without the anchor.',
  );
}
