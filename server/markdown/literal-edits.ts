import { AppError } from '../contract/errors.ts';
import { bomLength, lineEndingOf, withLineEnding } from './lines.ts';
import { splice } from './splice.ts';

export interface LiteralEdit {
  old_text: string;
  new_text: string;
}

const MOST_QUOTED_CHARS = 2000;

/** Applies each edit to the result of the one before. Any line ending in an edit stands for the page's own. */
export function applyEdits(text: string, edits: LiteralEdit[]): string {
  return edits.reduce((edited, edit, index) => {
    const plain = withLineEnding(edited, '\n');
    let oldText = withLineEnding(edit.old_text, '\n');
    let newText = withLineEnding(edit.new_text, '\n');
    // Text from a Mac may have each accent apart from its letter, which a model can neither see nor copy.
    if (!plain.includes(oldText) && plain.includes(oldText.normalize('NFD')))
      [oldText, newText] = [oldText.normalize('NFD'), newText.normalize('NFD')];
    const at = onlyMatch(plain, oldText, `edits[${index}].old_text`);
    return replaceDifference(edited, at, oldText, newText);
  }, text);
}

/** Models send `\n` and drop a BOM, which is no request to convert the file. */
export function replaceWhole(text: string, content: string): string {
  if (text === '') return content;
  const plain = (whole: string): string => withLineEnding(whole.slice(bomLength(whole)), '\n');
  return replaceDifference(text, bomLength(text), plain(text), plain(content));
}

/** Models type straight quotes and plain spaces where a page has curly and no-break ones. The length stays the same. */
function asTyped(text: string): string {
  return text
    .replaceAll(/[‘’]/g, "'")
    .replaceAll(/[“”]/g, '"')
    .replaceAll(/[\u00a0\u202f]/g, ' ');
}

function remedyFor(sought: string, text: string): string {
  const at = sought === '' ? -1 : asTyped(text).indexOf(asTyped(sought));
  if (at === -1) return 'Read the page again and copy the text exactly, spaces included.';
  const written = text
    .slice(at, at + sought.length)
    .replaceAll('\u00a0', '\\u00a0')
    .replaceAll('\u202f', '\\u202f');
  return `Its quotes or no-break spaces differ. The page has: ${written.slice(0, MOST_QUOTED_CHARS).toWellFormed()}`;
}

function onlyMatch(text: string, sought: string, name: string): number {
  const at = sought === '' ? -1 : text.indexOf(sought);
  if (at === -1) throw new AppError('edit_no_match', `${name} is not in the page.`, remedyFor(sought, text));
  if (text.includes(sought, at + 1)) {
    const remedy = 'Include more of the text around it, so that it matches once.';
    throw new AppError('edit_ambiguous', `${name} is in the page more than once.`, remedy);
  }
  return at;
}

/** Leaves what both texts start and end with alone, so that mixed line endings survive. */
function replaceDifference(text: string, at: number, oldText: string, newText: string): string {
  const shortest = Math.min(oldText.length, newText.length);
  let head = 0;
  while (head < shortest && oldText[head] === newText[head]) head++;
  let tail = 0;
  while (head + tail < shortest && oldText.at(-1 - tail) === newText.at(-1 - tail)) tail++;
  const start = advance(text, 0, at + head);
  const end = advance(text, start, oldText.length - head - tail);
  const insert = withLineEnding(newText.slice(head, newText.length - tail), lineEndingOf(text));
  return splice(text, [{ start, end, insert }]);
}

/** Moves on by so many characters, counting `\r\n` as one. */
function advance(text: string, from: number, characters: number): number {
  let to = from + characters;
  for (let at = text.indexOf('\r\n', from); at !== -1 && at < to; at = text.indexOf('\r\n', at + 2)) to++;
  return to;
}
