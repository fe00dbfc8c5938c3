// Obsidian's Kanban and Excalidraw plugins keep machine data at the foot of a page. Clients do not get it.
import { AppError } from '../contract/errors.ts';
import { bodyStartOf } from './frontmatter-place.ts';
import { lineEndingOf, withLineEnding } from './lines.ts';
import type { Range } from './parsed-page.ts';

const KANBAN_OPENER = /^%% kanban:settings[ \t]*[\r\n]+```\w*[ \t]*$/m;
const DRAWING_OPENER = /^(?:%%[ \t]*[\r\n]{1,4})?##? Drawing[ \t]*[\r\n]+```(?:compressed-)?json[ \t]*$/m;
const FENCE_CLOSER = /^```[ \t]*(?:\r\n?|\n|$)/m;
const COMMENT_CLOSER = /^\s{0,9}%%[ \t]*(?:\r\n?|\n|$)/;
const BLANK_LAST_LINE = /\n\r?\n$/;

function isPageOf(plugin: 'kanban' | 'excalidraw', text: string): boolean {
  return text.slice(0, bodyStartOf(text)).includes(`${plugin}-plugin:`);
}

export const isBoard = (text: string): boolean => isPageOf('kanban', text);
export const isDrawing = (text: string): boolean => isPageOf('excalidraw', text);
export const belongsToPlugin = (text: string): boolean => isBoard(text) || isDrawing(text);

/** A board would show such a section as a lane, and a drawing would take it for the text of a shape. */
export function assertTakesSection(text: string, section: string): void {
  if (!belongsToPlugin(text)) return;
  throw new AppError(
    'protected_text',
    `This page is ${isBoard(text) ? 'a Kanban board' : 'an Excalidraw drawing'}, which has no place for ${section}. Nothing was written.`,
    'Use another page, or append to this one with edit_page.',
  );
}

/** From the opener to the end of its code block, and of the `%%` comment if the opener began one. */
function dataAt(text: string, pattern: RegExp): Range | null {
  const opener = pattern.exec(text);
  if (!opener) return null;
  const dataStart = opener.index + opener[0].length;
  const closer = FENCE_CLOSER.exec(text.slice(dataStart));
  if (!closer) return null;
  const end = dataStart + closer.index + closer[0].length;
  const comment = opener[0].startsWith('%%') ? COMMENT_CLOSER.exec(text.slice(end)) : null;
  return { start: opener.index, end: end + (comment?.[0].length ?? 0) };
}

function pluginData(text: string): Range | null {
  if (isDrawing(text)) return dataAt(text, DRAWING_OPENER);
  const settings = text.includes('%% kanban:settings') ? dataAt(text, KANBAN_OPENER) : null;
  // In the middle of any other page, it is more likely an example.
  return settings && (isBoard(text) || text.slice(settings.end).trim() === '') ? settings : null;
}

export function withoutPluginData(text: string): string {
  const data = pluginData(text);
  return data ? text.slice(0, data.start) + text.slice(data.end) : text;
}

const plain = (data: string): string => withLineEnding(data, '\n').trim();

function holdsData(text: string, data: string): boolean {
  const range = pluginData(text);
  return range !== null && plain(text.slice(range.start, range.end)) === plain(data);
}

/** The data is known by the text around it. Without `excalidraw-plugin`, for one, a scene would be plain text. */
export function assertStillPluginData(oldText: string, newText: string): void {
  const range = pluginData(oldText);
  if (!range || holdsData(newText, oldText.slice(range.start, range.end))) return;
  throw new AppError(
    'protected_text',
    "This change would turn the data of this page's Kanban or Excalidraw plugin into text. Nothing was written.",
    'Keep "kanban-plugin" or "excalidraw-plugin" in the frontmatter as it is, and close every code block.',
  );
}

/** Puts the data of `oldText` back into what a client made of the rest. */
export function withPluginDataKept(oldText: string, newText: string): string {
  const range = pluginData(oldText);
  if (!range) return newText;
  const [above, data, below] = [
    oldText.slice(0, range.start),
    oldText.slice(range.start, range.end),
    oldText.slice(range.end),
  ];
  if (pluginData(newText)) {
    if (holdsData(newText, data)) return newText;
    throw new AppError(
      'protected_text',
      "The data of this page's Kanban or Excalidraw plugin cannot be changed.",
      'Leave it out of your text: it is kept as it is.',
    );
  }

  const tail = newText.endsWith(below) ? below : '';
  const ending = lineEndingOf(oldText);
  let head = newText.slice(0, newText.length - tail.length);
  if (head !== '' && !/[\r\n]$/.test(head)) head += ending;
  if (BLANK_LAST_LINE.test(above) && !BLANK_LAST_LINE.test(head)) head += ending;
  return head + data + tail;
}
