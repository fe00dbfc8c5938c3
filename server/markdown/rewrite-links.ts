import { AppError } from '../contract/errors.ts';
import { spelledAsTag } from './logseq-tags.ts';
import { type Dialect, type Marks, marksOf } from './parse-page.ts';
import type { Link } from './parsed-page.ts';
import { splice } from './splice.ts';

/** All that rewriting a page's links needs of it. */
export type LinkMarks = Pick<Marks, 'text' | 'links' | 'private' | 'problem'>;

export function linkMarksOf(text: string, dialect?: Dialect): LinkMarks {
  const { links, private: isPrivate, problem } = marksOf(text, dialect);
  return { text, links, private: isPrivate, problem };
}

/** `retarget` gives a link's new target, decoded, or undefined to leave it. Alias, anchor and `!` stay. */
export function rewriteLinks(
  text: string,
  retarget: (link: Link) => string | undefined,
  dialect?: Dialect,
): string {
  return rewriteLinksOf(marksOf(text, dialect), retarget, dialect);
}

/** The same, for a page that has been parsed. */
export function rewriteLinksOf(
  before: LinkMarks,
  retarget: (link: Link) => string | undefined,
  dialect?: Dialect,
): string {
  const { text } = before;
  const links = linksInOrder(before).map((link) => ({ link, target: retarget(link) ?? link.target }));
  const changed = links.filter(({ link, target }) => target !== link.target);
  if (!changed[0]) return text;
  const rewritten = splice(
    text,
    changed.map(({ link, target }) => ({ ...link, insert: spelled(target, link, text) })),
  );

  const after = marksOf(rewritten, dialect);
  // `#[[private]]` is a link too, and must outlast a rename of the page that it leads to.
  if (after.private !== before.private) {
    throw new AppError(
      'link_not_rewritable',
      `Changing a link from "${changed[0].link.target}" to "${changed[0].target}" would change whether its page is private.`,
      'Choose another name.',
    );
  }
  const reread = linksInOrder(after);
  const brokeYaml = after.problem && !before.problem;
  if (brokeYaml || links.some(({ target }, index) => reread[index]?.target !== target)) {
    throw new AppError(
      'link_not_rewritable',
      `A link to "${changed[0].target}" cannot be written where the old one stands.`,
      'Choose a name without quotes or any of [ ] | # ^ :',
    );
  }
  return rewritten;
}

function linksInOrder({ links }: LinkMarks): Link[] {
  return links.toSorted((a, b) => a.start - b.start);
}

/** What must be percent-encoded in angle brackets, in an HTML attribute, or in a bare Markdown link. */
function specialAfter(opener: string): RegExp {
  if (opener === '<') return /[%#<>`\\]/g;
  return /["']/.test(opener) ? /[%#<>`\\\s()[\]"'|:?{}]/g : /[%#<>`\\\s()[\]"'|:]/g;
}

function spelled(target: string, link: Link, text: string): string {
  if (link.syntax === 'tag') return spelledAsTag(target, text[link.start - 1] === '#');
  const inSingleQuotes = link.type !== 'mentions' && /'!?\[\[$/.test(text.slice(link.start - 4, link.start));
  if (link.syntax !== 'markdown') return inSingleQuotes ? target.replaceAll("'", "''") : target;
  return target.replaceAll(specialAfter(text.charAt(link.start - 1)), (character) =>
    Buffer.from(character).toString('hex').toUpperCase().replaceAll(/../g, '%$&'),
  );
}
