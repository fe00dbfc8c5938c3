import { AppError } from '../contract/errors.ts';
import { footerStart } from './footers.ts';
import { bodyStartOf } from './frontmatter-place.ts';
import { sectionEnd, trailReader } from './heading-trails.ts';
import { asBlock, lineBefore, lineNumberAt } from './lines.ts';
import { type OutlineBlock, outlineBlock } from './outline.ts';
import type { Heading, Range } from './parsed-page.ts';
import { type Body, readBody } from './prose.ts';
import { headingsNamed } from './section-names.ts';
import { timelineStart } from './timeline.ts';

/** From the heading's line to the next heading of its level or above, the end of its list item, or the timeline. */
export interface Section extends Range {
  heading: Heading;
}

const LISTED_HEADINGS = 40;

const inLowerCase = (name: string): string => name.replace(/^#+ /, '').normalize().toLowerCase();

/** `📝 **Log**:` is `log`. A heading that is only an emoji stays as it is. */
function bareHeading(name: string): string {
  const folded = inLowerCase(name);
  return folded.replaceAll(/[\p{Extended_Pictographic}\uFE0F*]|\u200D|:$/gu, '').trim() || folded;
}

export function sectionAt(text: string, headings: Heading[], heading: Heading): Section {
  const timeline = timelineOutsideCode(text) ?? 0;
  const end = Math.min(
    sectionEnd(headings, heading) ?? text.length,
    timeline > heading.end ? timeline : text.length,
  );
  return { heading, start: heading.start, end };
}

/** `name` is `Log`, `## Log`, `Parent > Log` or a search hit's section. Case and emoji matter only to tell two headings apart. */
export function findSection(text: string, headings: Heading[], name: string): Section {
  return sectionAt(text, headings, onlyHeading(headings, name));
}

/** What an edit under a heading may touch: its block in an outline, else its section less the page's footers. */
export function editedSection(
  text: string,
  body: Body,
  name: string,
  isOutline: boolean,
): Section & { block: OutlineBlock | null } {
  const { heading, start, end } = sectionAt(text, body.headings, onlyHeading(body.headings, name));
  const limit = footerStart(text, body, { start: lineBefore(text, heading.end).next, end });
  const block = outlineBlock(text, body.prose, heading, { isOutline, limit });
  return { heading, start, end: block?.end ?? limit, block };
}

/** `Log` names `📝 Log`, but `✅ Log` is another heading. */
export function isNameOf({ text }: Heading, name: string): boolean {
  return [inLowerCase(text), bareHeading(text)].includes(inLowerCase(name));
}

/** A section is read with its heading, so models often send it back, and not always as it is written. */
export function withoutHeading(block: string, text: string, heading: Heading): string {
  const written = asBlock(text.slice(heading.start, heading.end));
  if (`${block}\n`.startsWith(`${written}\n`)) return asBlock(block.slice(written.length));
  const [first] = readBody(block, 0).headings;
  const isRepeated = first?.start === 0 && isNameOf(heading, first.text);
  return isRepeated ? asBlock(block.slice(first.end)) : block;
}

/** Few pages have a timeline, so the rest are spared the search for code. */
function timelineOutsideCode(text: string): number | null {
  return timelineStart(text) === null ? null : timelineStart(readBody(text, bodyStartOf(text)).uncommented);
}

/** An edit must not start or stop at a heading that may be part of a comment, or is on one side of a merge conflict. */
export function assertEdgesCertain(text: string, { doubtfulComments, conflicts }: Body, edges: Range): void {
  const holdsEdge = ({ start, end }: Range): boolean =>
    [edges.start, edges.end].some((edge) => start < edge && edge < end);
  const conflict = conflicts.find(holdsEdge);
  if (conflict) {
    throw new AppError(
      'heading_ambiguous',
      `The section starts or ends inside the merge conflict that opens on line ${lineNumberAt(text, conflict.start)}.`,
      'Resolve the conflict with a literal edit first.',
    );
  }
  const comment = doubtfulComments.find(holdsEdge);
  if (!comment) return;
  throw new AppError(
    'heading_ambiguous',
    `The "%%" on line ${lineNumberAt(text, comment.start)} may or may not open a comment, so it is unclear where the section starts or ends.`,
    'Use a literal edit, or first close each comment and put its "%%" marks on lines of their own.',
  );
}

function onlyHeading(headings: Heading[], name: string): Heading {
  const outline = withParents(headings);
  const sought = name.trim();
  const matching = (fold: (name: string) => string): typeof outline =>
    outline.filter(({ heading, paths }) =>
      [`${'#'.repeat(heading.level)} ${heading.text}`, ...paths].map(fold).includes(fold(sought)),
    );
  const named = new Set(headingsNamed(headings, sought));
  const ways = [
    matching((one) => one),
    outline.filter(({ heading }) => named.has(heading)),
    matching(inLowerCase),
    outline.filter(({ heading }) => isNameOf(heading, sought)),
  ];
  const found = ways.find(({ length }) => length > 0) ?? [];
  if (found[0] && found.length === 1) return found[0].heading;

  const listed = (names: string[]): string =>
    names
      .slice(0, LISTED_HEADINGS)
      .map((one) => `"${one.slice(0, 120)}"`)
      .join(', ');
  if (found.length > 1) {
    const isOwn = (path: string): boolean => found.filter(({ paths }) => paths.includes(path)).length === 1;
    const names = found
      .slice(0, LISTED_HEADINGS)
      .map(({ paths }) => paths.slice(1).find(isOwn) ?? paths.at(-1) ?? '');
    throw new AppError(
      'heading_ambiguous',
      `${found.length} headings match: ${listed(names)}.`,
      'Name it as "Parent > Heading", or use a literal edit.',
    );
  }
  const present = listed(headings.map(({ text }) => text));
  throw new AppError(
    'heading_not_found',
    `The page has no heading ${listed([name])}. ${present ? `Its headings are ${present}.` : 'It has no headings.'}`,
    'Use one of its headings, or append a new one.',
  );
}

/** Each heading's `paths` are its text, and then that after one more parent at a time. */
function withParents(headings: Heading[]): { heading: Heading; paths: string[] }[] {
  const trailAt = trailReader(headings);
  return headings.map((heading) => {
    const paths = [heading.text];
    for (const parent of trailAt(heading.start).slice(0, -1).reverse())
      paths.push(`${parent.text.slice(0, 100)} > ${paths.at(-1)}`);
    return { heading, paths };
  });
}
