// What stands at the foot of a section, but belongs to the whole page.
import { RULE } from './line-cursor.ts';
import { type Line, lineBefore, linesOf } from './lines.ts';
import type { Range } from './parsed-page.ts';
import { isBoard, isDrawing } from './plugin-data.ts';
import type { Body } from './prose.ts';

/** Of a footnote or a link. The range ends after its last line ending. */
export interface Definition extends Range {
  /** With its brackets, in lower case. */
  label: string;
}

const FOOTNOTE = /^ {0,3}(\[\^[^\]\s]{1,200}\]):/;
const LINK = /^ {0,3}(\[[^[\]]{1,200}\]):[ \t]*(?:<[^<>]*>|[^\s<]\S*)(?:[ \t]+["'(].*["')])?[ \t]*$/;
const NEW_BLOCK = /^(?:#{1,6}\s|[-+*]\s|\d+[.)]\s|[>|<]|```|~~~|%%|---|\*\*\*)/;
const ARCHIVE = /^\*\*\*[ \t]*[\r\n]+(?=## )/m;
const DRAWING_DATA = /^(?:%%[ \t]*[\r\n]{1,4})?(?:# Excalidraw Data|##? Text Elements)[ \t]*$/m;
/** A link or a tag, with any label, as in `Up: [[Home]]`; or a stamp with a date, or with code for one. */
const SIGNPOST =
  /(?:\p{L}[\p{L} ]{0,20}:[:*_ ]{0,5})?(?:\[\[[^[\]]+\]\]|\[[^[\]]+\]\([^()]+\)|#[\p{L}\d_/-]+)|(?:created|(?:last )?(?:modified|updated)):.{0,30}[\d<{`].*/giu;
/** What is left of an entry without its signposts: words, an embed's mark or a bullet. */
const ENTRY_REMAINS = /[\p{L}\p{N}!]|^\s*[-+*] /mu;
const LONE_LINK = /^\[\[[^[\]]+\]\]$/;
const MOST_FOOTER_CHARS = 1000;

/** `prose` is the text with its code blanked out. */
export function definitionsIn(text: string, prose: string, { start, end }: Range): Definition[] {
  const definitions: Definition[] = [];
  let footnote: Definition | null = null;
  let isAfterBlank = false;
  for (const line of linesOf(text, start, end)) {
    const isProse = prose[line.start + line.text.search(/\S/)] === '[';
    const label = isProse ? (FOOTNOTE.exec(line.text) ?? LINK.exec(line.text))?.[1] : undefined;
    const isBlank = line.text.trim() === '';
    if (label) {
      const definition = { start: line.start, end: line.next, label: label.toLowerCase() };
      definitions.push(definition);
      footnote = label.startsWith('[^') ? definition : null;
    } else if (footnote && !isBlank) {
      const goesOn = /^(?: {2}|\t)/.test(line.text) || (!isAfterBlank && !NEW_BLOCK.test(line.text));
      if (goesOn) footnote.end = line.next;
      else footnote = null;
    }
    isAfterBlank = isBlank;
  }
  return definitions;
}

/** Where the definitions that end the range begin, or else its end. */
export function definitionsStart(text: string, prose: string, range: Range): number {
  let { end } = range;
  for (const definition of definitionsIn(text, prose, range).reverse()) {
    if (text.slice(definition.end, end).trim() !== '') break;
    end = definition.start;
  }
  return end;
}

/** Where the range's own text ends: above a board's archive, a drawing's elements and any definitions. */
export function footerStart(text: string, { prose }: Body, { start, end }: Range): number {
  const marker = isBoard(text) ? ARCHIVE : isDrawing(text) ? DRAWING_DATA : null;
  const found = marker ? prose.search(marker) : -1;
  return definitionsStart(text, prose, { start, end: found >= start ? Math.min(found, end) : end });
}

/** As `[[yesterday]] | [[tomorrow]]` is. One link alone may well be the title of an entry. */
function isFooter(text: string): boolean {
  if (text === '' || text.length > MOST_FOOTER_CHARS || LONE_LINK.test(text)) return false;
  return !ENTRY_REMAINS.test(text.replaceAll(SIGNPOST, ''));
}

function rulesIn(text: string, { uncommented, headings, unclosed }: Body, { start, end }: Range): Line[] {
  const underlineEnds = new Set(headings.map((heading) => heading.end));
  const prose = uncommented.slice(start, Math.min(end, unclosed?.start ?? end));
  return [...prose.matchAll(/(?<![^\r\n])[-*_][-*_ \t]{2,}(?![^\r\n])/g)]
    .map(({ index }) => lineBefore(text, start + index + 1))
    .filter((line) => RULE.test(line.text) && !underlineEnds.has(line.end));
}

/**
 * The rule that closes the range, with a footer below it or nothing. A rule right at the start only adorns the
 * heading, and several rules with no footer part the entries.
 */
export function closingRule(
  text: string,
  body: Body,
  range: Range,
): { start: number; hasFooter: boolean } | null {
  const rules = rulesIn(text, body, range).filter(
    (rule) => rule.start > range.start || isFooter(text.slice(rule.next, range.end).trim()),
  );
  const last = rules.at(-1);
  if (!last) return null;
  const below = text.slice(last.next, range.end).trim();
  if (below === '') return rules.length === 1 ? { start: last.start, hasFooter: false } : null;
  const above = text.slice(rules.at(-2)?.next ?? range.start, last.start).trim();
  return isFooter(below) && !isFooter(above) ? { start: last.start, hasFooter: true } : null;
}
