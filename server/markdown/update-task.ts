import moment from 'moment';
import { lineEndingOf } from './lines.ts';
import { parseText } from './parse-page.ts';
import { splice } from './splice.ts';
import {
  BLOCK_ID,
  blankField,
  datesWritten,
  isLogseqTask,
  rangeOf,
  type Spelling,
  spellingOf,
  type TaskText,
  withDate,
  withoutDate,
} from './task-dates.ts';
import type { DateName } from './task-fields.ts';
import { DAY, daysToNext, repeatsInLogseq, withRepeatsAdvanced } from './task-recurrence.ts';
import type { Task, TaskStatus } from './tasks.ts';

export interface TaskChange {
  status?: TaskStatus | undefined;
  /** YYYY-MM-DD. Null takes the date away. */
  due?: string | null | undefined;
}

/** How the vault writes its tasks. */
export interface TaskHabits {
  /** For a page that has no dates to go by. */
  spelling: Spelling;
  /** The days that are noted on a task. */
  stamps: ('done' | 'cancelled' | 'created')[];
  /** Whether a recurring task's next occurrence goes below the done one. */
  isNextBelow: boolean;
}

export interface UpdatedTask {
  text: string;
  /** The task's line now, and that of its next occurrence if one was added. */
  line: number;
  nextLine?: number;
}

interface Edit {
  text: string;
  task: Task;
  tasks: Task[];
  habits: TaskHabits;
  now: number;
}

const BOXES = { open: '[ ]', done: '[x]', cancelled: '[-]' };
const RESTARTED: Record<string, string> = { DOING: 'TODO', NOW: 'LATER' };
/** The next occurrence is a new task, so it has no id and waits for nothing. */
const DEPENDENCY = /[ \t]+(?:[🆔⛔]\uFE0F? *[\w-]+(?: *, *[\w-]+)*|[[(](?:id|dependsOn):: [^\])]*[\])])/gu;
const OPEN_LOGBOOK = /^\s*:LOGBOOK:[^]*?(?=\r?\n[ \t]*:END:)/;
const MOST_MODELS = 200;

function textOf({ text, task }: Edit): TaskText {
  return text.slice(rangeOf(text, task).start, task.end);
}

function rewritten({ text, task }: Edit, insert: TaskText): string {
  return splice(text, [{ ...rangeOf(text, task), insert }]);
}

function withMark(edit: Edit, mark: string): TaskText {
  const { text, task } = edit;
  const start = task.start - rangeOf(text, task).start;
  return splice(textOf(edit), [{ start, end: start + task.mark.length, insert: mark }]);
}

/** What starts a further line of the task's block. */
function newLine({ text, task }: Edit): string {
  return lineEndingOf(text) + text.slice(rangeOf(text, task).start, task.start).replaceAll(/[^\t>]/g, ' ');
}

/** How this page writes such a date: as the task's own dates are spelled, else as its neighbours' are. */
function modelFor(edit: Edit, name: DateName): string {
  const { text, task, tasks, habits } = edit;
  const dates = datesWritten(text, [task, ...tasks.slice(0, MOST_MODELS)]);
  if (isLogseqTask(task)) return `${newLine(edit)}DEADLINE: <0000-00-00 Day>`;
  const spelling = dates[0] ? spellingOf(dates[0].written) : habits.spelling;
  const alike = dates.find((date) => date.name === name && spellingOf(date.written) === spelling);
  // Another task's time of day is not this one's.
  return alike?.written.replace(/[T ]\d\d?:\d\d[^\])]*/, '') ?? blankField(name, spelling);
}

function rescheduled(edit: Edit, due: string | null): string {
  const old = textOf(edit);
  return rewritten(edit, due ? withDate(old, 'due', due, modelFor(edit, 'due')) : withoutDate(old, 'due'));
}

function stamped(edit: Edit, task: TaskText, name: TaskHabits['stamps'][number]): TaskText {
  if (!edit.habits.stamps.includes(name)) return task;
  return withDate(task, name, moment(edit.now).format(DAY), modelFor(edit, name));
}

const unclosed = (task: TaskText): TaskText => withoutDate(withoutDate(task, 'done'), 'cancelled');

/** As the Tasks plugin makes it: every date keeps its distance from the due, else scheduled, else start date. */
function nextOccurrence(edit: Edit): TaskText | undefined {
  const { recurrence, due, scheduled, start } = edit.task.fields;
  const today = moment(edit.now).format(DAY);
  const days = recurrence && daysToNext(recurrence, due ?? scheduled ?? start ?? today, today);
  if (typeof days !== 'number') return undefined;
  let next = withoutDate(unclosed(withMark(edit, BOXES.open)), 'created');
  for (const name of ['due', 'scheduled', 'start'] as const) {
    const day = edit.task.fields[name];
    if (day) next = withDate(next, name, moment(day).add(days, 'days').format(DAY), '');
  }
  return stamped(edit, next.replace(BLOCK_ID, '').replaceAll(DEPENDENCY, ''), 'created');
}

function withBoxSet(edit: Edit, status: TaskStatus): UpdatedTask {
  const { text, task, habits } = edit;
  const marked = unclosed(withMark(edit, BOXES[status]));
  const updated = status === 'open' ? marked : stamped(edit, marked, status);
  const next = status === 'done' ? nextOccurrence(edit) : undefined;
  if (next === undefined) return { text: rewritten(edit, updated), line: task.line };
  const ending = lineEndingOf(text);
  const further = text.slice(task.end, task.paragraphEnd);
  const [done, again] = [updated + further, next + further.replace(BLOCK_ID, '')];
  const [upper, lower] = habits.isNextBelow ? [done, again] : [again, done];
  const lowerLine = task.line + upper.split(ending).length;
  const [line, nextLine] = habits.isNextBelow ? [task.line, lowerLine] : [lowerLine, task.line];
  const both = { start: rangeOf(text, task).start, end: task.paragraphEnd, insert: upper + ending + lower };
  return { text: splice(text, [both]), line, nextLine };
}

/** Logseq leaves a repeating task open, moves its date on, and notes in the block's logbook that it was done. */
function repeated(edit: Edit): string {
  const { text, task, now } = edit;
  const advanced = withRepeatsAdvanced(withMark(edit, RESTARTED[task.mark] ?? task.mark), now);
  const entry = `* State "DONE" from "${task.mark}" [${moment(now).format(`${DAY} ddd HH:mm`)}]`;
  const logbook = OPEN_LOGBOOK.exec(text.slice(task.end))?.[0] ?? '';
  const lines = logbook ? [logbook, entry] : ['', ':LOGBOOK:', entry, ':END:'];
  const { start } = rangeOf(text, task);
  return splice(text, [
    { start, end: task.end + logbook.length, insert: advanced + lines.join(newLine(edit)) },
  ]);
}

function withMarkerSet(edit: Edit, status: TaskStatus): string {
  const isRepeating = edit.task.status === 'open' && repeatsInLogseq(textOf(edit));
  if (status === 'done' && isRepeating) return repeated(edit);
  const used = (...marks: string[]): string | undefined =>
    edit.tasks.find(({ mark }) => marks.includes(mark))?.mark;
  const markers = {
    open: used('LATER', 'NOW') && !used('TODO') ? 'LATER' : 'TODO',
    done: 'DONE',
    cancelled: used('CANCELLED') ?? 'CANCELED',
  };
  return rewritten(edit, withMark(edit, markers[status]));
}

/** Changes the task on a line, in the page's own spelling. */
export function updateTask(
  page: string,
  line: number,
  { status, due }: TaskChange,
  { habits, now }: Pick<Edit, 'habits' | 'now'>,
): UpdatedTask {
  function editOf(text: string): Edit | undefined {
    const { tasks } = parseText(text, '');
    const task = tasks.find((each) => each.line === line);
    return task && { text, task, tasks, habits, now };
  }
  const first = editOf(page);
  const text = first && due !== undefined ? rescheduled(first, due) : page;
  const edit = text === page ? first : editOf(text);
  if (!edit || !status || status === edit.task.status) return { text, line };
  return isLogseqTask(edit.task) ? { text: withMarkerSet(edit, status), line } : withBoxSet(edit, status);
}
