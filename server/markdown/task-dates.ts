import moment from 'moment';
import { lineBefore } from './lines.ts';
import type { Range } from './parsed-page.ts';
import { readBody } from './prose.ts';
import { splice } from './splice.ts';
import { type DateName, type WrittenField, writtenFields } from './task-fields.ts';
import { LOGSEQ_DETAIL, type Task } from './tasks.ts';

/** The Tasks plugin's two formats. */
export type Spelling = 'emoji' | 'dataview';

/** A task's text and Logseq's lines below it, from the start of its first line. */
export type TaskText = string;

const EMOJI = { due: '📅', scheduled: '⏳', start: '🛫', created: '➕', done: '✅', cancelled: '❌' };
const NUMERIC_DAY = /\d{4}([-_/.])\d\d?[-_/.]\d\d?(?: \p{L}{2,9}(?=[ >]))?/u;
const FIELD_VALUE = /(?<=:: *(?:\[\[)?)[^\s[][^\])]*/;
/** Obsidian's block id must stay the last thing on its line. */
export const BLOCK_ID = /[ \t]\^[\w-]+(?=[ \t]*$)/;

export const isLogseqTask = ({ mark }: Pick<Task, 'mark'>): boolean => !mark.startsWith('[');

export function rangeOf(text: string, task: Task): Range {
  return { start: lineBefore(text, task.start + 1).start, end: task.end };
}

/** Those outside code. A task's own indent must not make code of it. */
function fieldsIn(task: TaskText): WrittenField[] {
  const margin = task.length - task.trimStart().length;
  return writtenFields(' '.repeat(margin) + readBody(task.trimStart(), 0).prose);
}

/** Each date field of these tasks as it is written, with the space before it. */
export function datesWritten(text: string, tasks: Task[]): { name: string; written: string }[] {
  return tasks.flatMap(({ start, end }) => {
    const task = text.slice(start, end);
    return writtenFields(task)
      .filter(({ name }) => name in EMOJI)
      .map((field) => ({
        name: field.name,
        written: task.slice(task.slice(0, field.start).trimEnd().length, field.end),
      }))
      .filter(({ written }) => /^ +[^\r\n<]+$/.test(written));
  });
}

export function spellingOf(written: string): Spelling {
  return written.includes('::') ? 'dataview' : 'emoji';
}

/** A field that only lacks its day. Dataview's gets two spaces, or Obsidian would take two in a row for a link. */
export function blankField(name: DateName, spelling: Spelling): string {
  const key = name === 'done' ? 'completion' : name;
  return spelling === 'emoji' ? ` ${EMOJI[name]} 0000-00-00` : `  [${key}:: 0000-00-00]`;
}

/** The same field for another day. Its brackets, time and repeater stay. */
function withDay(field: string, day: string): string {
  if (!NUMERIC_DAY.test(field)) return field.replace(FIELD_VALUE, moment(day).format('MMM Do, YYYY'));
  return field.replace(NUMERIC_DAY, (old, separator: string) => {
    const weekday = old.includes(' ') ? moment(day).format(' ddd') : '';
    return day.replaceAll('-', separator) + weekday;
  });
}

const datesIn = (task: TaskText, name: DateName): WrittenField[] =>
  fieldsIn(task).filter((field) => field.name === name);

export function withoutDate(task: TaskText, name: DateName): TaskText {
  const cuts = datesIn(task, name).map(({ start, end }) => ({
    start: task.slice(0, start).trimEnd().length,
    end,
    insert: '',
  }));
  return splice(task, cuts);
}

/** Changes the date where the task has it. Otherwise it is added, written like `model`. */
export function withDate(task: TaskText, name: DateName, day: string, model: string): TaskText {
  const changes = datesIn(task, name).map(({ start, end }) => ({
    start,
    end,
    insert: withDay(task.slice(start, end), day),
  }));
  if (changes.length > 0) return splice(task, changes);
  const [words = ''] = task.split(LOGSEQ_DETAIL, 1);
  const at = words.trimEnd().replace(BLOCK_ID, '').length;
  return splice(task, [{ start: at, end: at, insert: withDay(model, day) }]);
}
