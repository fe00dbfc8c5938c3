import { AppError } from '../../../contract/errors.ts';
import { headingAt } from '../../../markdown/anchors.ts';
import { appendText } from '../../../markdown/append.ts';
import { bodyStartOf } from '../../../markdown/frontmatter-place.ts';
import { applyEdits, type LiteralEdit } from '../../../markdown/literal-edits.ts';
import type { Range } from '../../../markdown/parsed-page.ts';
import { type Body, readBody } from '../../../markdown/prose.ts';
import { replaceSection } from '../../../markdown/replace-section.ts';
import { editedSection } from '../../../markdown/sections.ts';
import { setProperties } from '../../../markdown/set-properties.ts';

export interface TextEdit {
  edits?: LiteralEdit[] | undefined;
  replaceSection?: { heading: string; text: string } | undefined;
  append?: { text: string; heading?: string | undefined } | undefined;
  properties?: Record<string, unknown> | undefined;
}

interface Setting {
  /** The heading that the client's link named. */
  anchor?: string | undefined;
  logseq: boolean;
  /** Set when the client was given only this much of the page. */
  part?: Range | undefined;
}

const bodyOf = (text: string): Body => readBody(text, bodyStartOf(text));

function assertSectionWasGiven(given: string, text: string, heading: string, isOutline: boolean): void {
  const { start, end } = editedSection(text, bodyOf(text), heading, isOutline);
  if (given.includes(text.slice(start, end).trimEnd())) return;
  throw new AppError(
    'revision_conflict',
    'This revision did not come with the whole of this section, so replacing the section could lose text.',
    'Read the section with get_page. If it comes in parts, change it with edits, or one subsection at a time.',
  );
}

/** A page's visible text after one call of `edit_page`. */
export function editedText(before: string, edit: TextEdit, { anchor, logseq, part }: Setting): string {
  const { edits, replaceSection: section, append, properties } = edit;
  let text = edits ? applyEdits(before, edits) : before;
  const bullet = logseq && /^[ \t]*- /m.test(text);
  if (section) {
    if (part) assertSectionWasGiven(before.slice(part.start, part.end), text, section.heading, bullet);
    text = replaceSection(text, section.heading, section.text, { bullet });
  }
  if (append) {
    const linked = anchor && (headingAt(bodyOf(before).headings, anchor)?.text ?? anchor);
    text = appendText(text, append.text, { heading: append.heading ?? linked, bullet });
  }
  return properties ? setProperties(text, properties, { logseq, refusesInlineFields: true }) : text;
}
