import { hash } from 'node:crypto';
import { isBlockProperty } from './blocks.ts';
import { trailReader } from './heading-trails.ts';
import { RULE } from './line-cursor.ts';
import { bomLength, type Line, linesOf, oneLine } from './lines.ts';
import type { Heading, Range } from './parsed-page.ts';
import { splice } from './splice.ts';
import { type TaskFields, writtenFields } from './task-fields.ts';

export type TaskStatus = 'open' | 'done' | 'cancelled';

/** The range holds the fields: from the box or marker to the end of its line, or of Logseq's `SCHEDULED:` lines. */
export interface Task extends Range {
  /** The end of the further lines that its text runs on to, else `end`. */
  paragraphEnd: number;
  /** Names the task within its page for as long as the task itself is unchanged, wherever its line moves. */
  key: string;
  /** Counted from 1. */
  line: number;
  /** As written: a box such as `[x]`, or one of Logseq's markers. */
  mark: string;
  status: TaskStatus;
  /** Without the mark and the fields. */
  text: string;
  /** The nearest one that it stands under. */
  heading: string | undefined;
  /** The list items that it is nested in, as in `Meeting with Acme > Next steps`. */
  parent: string | undefined;
  fields: TaskFields;
}

const MARK = /\[[^\]\r\n\0]\]|TODO|DOING|NOW|LATER|WAITING|WAIT|IN-PROGRESS|STARTED|DONE|CANCELL?ED/u.source;
const BULLETS = /[ \t>]{0,200}(?:(?:[-+*]|\d{1,9}[.)])[ \t][ \t>]{0,9}){1,9}/u.source;
const TASK = new RegExp(`^(${BULLETS})(${MARK})[ \\t\\u00a0]+\\S`, 'u');
const ITEM = new RegExp(`^${BULLETS}`, 'u');
/** Spares most pages the walk through their lines. */
const ANY_TASK = new RegExp(`[-+*.)][ \\t]{1,10}(?:${MARK})`, 'u');
export const LOGSEQ_DETAIL = /^[ \t]+(?:SCHEDULED: |DEADLINE: |[\w-]{1,100}:: )/m;

/** A line ending that no blank line, list item or heading follows. */
const WRAP = /(?:\r\n?|\n)(?![ \t>]*(?:[\r\n]|(?:[-+*]|\d+[.)]|#+)\s))/.source;
function enclosed(open: string, close: string): string {
  const inner = `[^${open}${close}\\r\\n]|${WRAP}`;
  return `${open}(?:${inner}|${open}(?:${inner})*${close})*${close}`;
}
const BRACKETED = enclosed('\\[', '\\]');
/** Emphasis or maths. Its marks touch the words inside and no word outside, so `2 * 3` and `$5 or US$6` are neither. */
const MARKED = `(?<![\\w\\\\])(?<mark>\\*\\*?|__?|~~|==|\\$)(?!\\s)(?:(?!\\k<mark>)[^\\r\\n]|${WRAP})+(?<!\\s)\\k<mark>(?!\\w)`;
/** `[[page]]`, `[label](target)`, `[label][name]`, `<a href="">` and `$$`. A stray bracket is none of them. */
const MAY_WRAP = [
  `(?=\\[\\[)${BRACKETED}`,
  `${BRACKETED}(?:${enclosed('\\(', '\\)')}|${BRACKETED})`,
  `(?=<[a-z]+\\s+[a-z-]+=)${enclosed('<', '>')}`,
  `\\$\\$(?:[^$\\r\\n]|${WRAP})+\\$\\$`,
  MARKED,
];
/** A line, and those that one of these wraps onto. Blanked code and comments have no line endings. */
const TASK_TEXT = new RegExp(`(?:${MAY_WRAP.join('|')}|[^\\r\\n])*`);

const MARGIN = /^[ \t>]*/;
const NEW_BLOCK = /^(?:(?:[-+*]|\d{1,9}[.)]|#{1,6})(?:\s|$)|\||```|~~~|%%|<!--|\$\$|---|\*\*\*\s*$|$)/;
const LOGBOOK_ENTRY = /^\* State "/;

/** Any other mark is open, as in the Tasks plugin. */
const CLOSED: Record<string, TaskStatus> = {
  '[x]': 'done',
  '[X]': 'done',
  '[-]': 'cancelled',
  DONE: 'done',
  CANCELED: 'cancelled',
  CANCELLED: 'cancelled',
};

const TEXT_CHARS = 1000;
const WRAPPED_CHARS = 4000;
const KEY_CHARS = 8;
/** Up to 80 characters, in whole words if that leaves 50. */
const PARENT_NAME = /^(?:.{50,80}(?!\S)|.{1,80})/u;
const MOST_PARENTS = 3;

interface Found extends Pick<Task, 'start' | 'end' | 'paragraphEnd' | 'line' | 'mark' | 'parent'> {
  /** The end of its first line, or of the markup that wraps from there. */
  textEnd: number;
  furtherLines: string[];
}

const marginOf = (line: string): string => MARGIN.exec(line)?.[0] ?? '';
const quoteDepthOf = (margin: string): number => margin.split('>').length - 1;

/** What a line is to the task above it. Without an indent, only a line that starts in lower case goes on with it. */
function roleOf(line: string, taskMargin: string): 'text' | 'property' | 'apart' {
  const margin = marginOf(line);
  const rest = line.slice(margin.length);
  if (quoteDepthOf(margin) !== quoteDepthOf(taskMargin)) return 'apart';
  if (isBlockProperty(rest) || LOGBOOK_ENTRY.test(rest)) return 'property';
  const goesOn = margin.length > taskMargin.length ? !NEW_BLOCK.test(rest) : /^\p{Ll}/u.test(rest);
  return goesOn ? 'text' : 'apart';
}

/** Logseq also reads the dates that follow a task's further lines. */
const detailsStart = ({ mark, end, paragraphEnd }: Found): number =>
  mark.startsWith('[') ? end : paragraphEnd;

/** A list item that later lines may be nested in. */
interface OpenItem {
  margin: string;
  text: string;
}

const widthOf = (margin: string): number => margin.replaceAll('\t', '    ').length;

/** Whether a line is indented below an item, within the item's own quotes. It may open further quotes from there. */
function holds(item: OpenItem, margin: string): boolean {
  const quotes = quoteDepthOf(item.margin);
  const indent = margin.split('>', quotes + 1).join('>');
  return quoteDepthOf(indent) === quotes && widthOf(indent) >= widthOf(item.margin) + '- '.length;
}

/** Ends the items that a line is not nested in. A blank line, a comment and the inside of a block of code end none. */
function closeItems(open: OpenItem[], line: string, prose: string): void {
  const margin = marginOf(line);
  const opensCode = /^(?:`|~~~)/.test(line.slice(margin.length));
  if (opensCode || /[^\s>\0]/.test(prose))
    open.length = open.findLastIndex((item) => holds(item, margin)) + 1;
}

function parentIn(open: OpenItem[]): string | undefined {
  const names = open.slice(-MOST_PARENTS).map(({ text }) => oneLine(PARENT_NAME.exec(text)?.[0] ?? ''));
  return names.filter(Boolean).join(' > ') || undefined;
}

function findTasks(text: string, uncommented: string): Found[] {
  const found: Found[] = [];
  const open: OpenItem[] = [];
  let above: Line | undefined;
  let line = 0;
  let wrapsUntil = 0;
  /** That of the last task, while its paragraph lasts. */
  let margin: string | undefined;
  // The lines are those of the text itself, since blanking a block of code also blanks its line endings.
  for (const current of linesOf(text, bomLength(text))) {
    line++;
    const prose = uncommented.slice(current.start, current.end);
    const [, bullets = '', mark] = TASK.exec(prose) ?? [];
    const last = found.at(-1);
    closeItems(open, current.text, prose);
    if (mark) {
      const start = current.start + bullets.length;
      const { end } = current;
      found.push({
        start,
        end,
        textEnd: end,
        paragraphEnd: end,
        furtherLines: [],
        line,
        mark,
        parent: parentIn(open),
      });
      margin = marginOf(bullets);
      wrapsUntil = start + (TASK_TEXT.exec(uncommented.slice(start, start + WRAPPED_CHARS))?.[0].length ?? 0);
    } else if (last && current.start < wrapsUntil) {
      last.end = last.textEnd = last.paragraphEnd = current.end;
    } else if (last && detailsStart(last) === above?.end && LOGSEQ_DETAIL.test(prose)) {
      last.end = last.paragraphEnd = current.end;
    } else if (last && margin !== undefined) {
      const role = roleOf(current.text, margin);
      if (role === 'apart') margin = undefined;
      if (role === 'text') {
        last.furtherLines.push(current.text.replace(MARGIN, ''));
        last.paragraphEnd = current.end;
      }
    }
    const opening = ITEM.exec(prose)?.[0];
    if (opening && !RULE.test(prose.trim()))
      open.push({ margin: marginOf(opening), text: current.text.slice(opening.length) });
    above = current;
  }
  return found;
}

const keyOf = (...parts: unknown[]): string => hash('sha256', JSON.stringify(parts)).slice(0, KEY_CHARS);

/** Twins are told apart by heading and place. Their keys change when a twin comes or goes, so none names another. */
function separateTwins(tasks: Task[]): void {
  const byKey = new Map<string, Task[]>();
  for (const task of tasks) {
    const twins = byKey.get(task.key) ?? [];
    twins.push(task);
    byKey.set(task.key, twins);
  }
  for (const [key, twins] of byKey) {
    if (twins.length === 1) continue;
    for (const [place, twin] of twins.entries()) twin.key = keyOf(key, twin.heading, place, twins.length);
  }
}

/** The tasks in a page's lists, quotes and callouts. `uncommented` is the text with code and comments blanked out. */
export function tasksOf(
  text: string,
  { uncommented, headings }: { uncommented: string; headings: Heading[] },
): Task[] {
  if (!ANY_TASK.test(uncommented)) return [];
  const trailAt = trailReader(headings);
  const tasks = findTasks(text, uncommented).map((found): Task => {
    const { start, end, textEnd, paragraphEnd, furtherLines, line, mark, parent } = found;
    const from = start + mark.length;
    const written = writtenFields(uncommented.slice(from, end));
    const cuts = written
      .filter((field) => from + field.end <= textEnd)
      .map((field) => ({ ...field, insert: '' }));
    const opening = splice(text.slice(from, textEnd), cuts).replaceAll(/\n[ \t>]*/g, ' ');
    const description = oneLine([opening, ...furtherLines].join(' '));
    const fields: TaskFields = Object.fromEntries(written.map(({ name, value }) => [name, value]));
    return {
      key: keyOf(mark, description.normalize(), fields),
      start,
      end,
      paragraphEnd,
      line,
      mark,
      status: CLOSED[mark] ?? 'open',
      text: description.slice(0, TEXT_CHARS),
      heading: trailAt(start).at(-1)?.text,
      parent,
      fields,
    };
  });
  separateTwins(tasks);
  return tasks;
}
