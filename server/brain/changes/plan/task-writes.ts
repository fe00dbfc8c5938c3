import { AppError } from '../../../contract/errors.ts';
import { datesWritten, isLogseqTask, spellingOf } from '../../../markdown/task-dates.ts';
import { LOGSEQ_DETAIL, type Task } from '../../../markdown/tasks.ts';
import type { TaskChange, TaskHabits } from '../../../markdown/update-task.ts';
import { obsidianConfig } from '../../editor-config.ts';
import { tasks } from '../../queries/tasks.ts';
import type { Job, Planned, Written } from './job.ts';
import { type OpenPage, openPage } from './open-page.ts';
import { rewritePage, workOn } from './rewrite-page.ts';

export interface TaskUpdate extends TaskChange {
  pageId: string;
  key: string;
}

/** The task as it is now, and its next occurrence if one was added. */
export interface TaskAnswer {
  task: Task | undefined;
  next: Task | undefined;
}

const TASKS_PLUGIN = 'plugins/obsidian-tasks-plugin';
const SAMPLED_TASKS = 200;
/** A vault has the habit when this share of its done tasks have a date. Checklists seldom have any. */
const DATED_SHARE = 0.25;

/** The Tasks plugin's settings, with its own defaults. */
async function pluginHabits(folder: string): Promise<TaskHabits | undefined> {
  const [manifest, saved] = await Promise.all(
    ['manifest', 'data'].map((name) => obsidianConfig(folder, `${TASKS_PLUGIN}/${name}`)),
  );
  if (!manifest && !saved) return undefined;
  const {
    setDoneDate = true,
    setCancelledDate = true,
    setCreatedDate,
    taskFormat,
    recurrenceOnNextLine,
  } = saved ?? {};
  const isSet = { done: setDoneDate, cancelled: setCancelledDate, created: setCreatedDate };
  return {
    spelling: taskFormat === 'dataview' ? 'dataview' : 'emoji',
    stamps: (['done', 'cancelled', 'created'] as const).filter((name) => isSet[name]),
    isNextBelow: recurrenceOnNextLine === true,
  };
}

/** What the page shows, else the done tasks that the caller can see. */
async function observedHabits(job: Job, { source }: OpenPage, own: Task[]): Promise<TaskHabits> {
  const { parts, sight } = job;
  const filter = { source: source.id, status: 'done' as const, words: [] };
  const { rows } = await tasks(parts, sight, filter, { offset: 0, limit: SAMPLED_TASKS });
  const dated = rows.filter(({ fields }) => fields.done);
  const file = dated[0] && parts.catalog.at(source.id, dated[0].page.path);
  const [example] = file ? await sight.read([file]) : [];
  const [date] = example
    ? datesWritten(example.text, await workOn(job, example.text.length, 'tasksIn', example.text))
    : [];
  const isStamped =
    own.some(({ fields }) => fields.done) || (dated.length > 0 && dated.length >= rows.length * DATED_SHARE);
  return {
    spelling: spellingOf(date?.written ?? ''),
    stamps: isStamped ? ['done', 'cancelled'] : [],
    isNextBelow: false,
  };
}

/** The Tasks plugin reads dates only at the end of a task's first line, and there one would break what wraps. */
function assertHasRoomForDue({ text }: OpenPage, task: Task): void {
  const [words = ''] = text.slice(task.start, task.end).split(LOGSEQ_DETAIL, 1);
  if (task.fields.due || isLogseqTask(task) || !/[\r\n]/.test(words.trimEnd())) return;
  throw new AppError(
    'invalid_params',
    "A link or other markup in this task runs over a line break, and Obsidian's Tasks plugin reads a date only on the first line. Nothing was written.",
    'Put the task on one line with edit_page, then set its date.',
  );
}

export async function changeTask(
  job: Job,
  { pageId, key, ...change }: TaskUpdate,
): Promise<Planned<Written<TaskAnswer>>> {
  const page = await openPage(job, { slug: pageId });
  const tasksIn = (text: string): Promise<Task[]> => workOn(job, text.length, 'tasksIn', text);
  const own = await tasksIn(page.text);
  const ofPlugin = await pluginHabits(page.source.folder);
  const habits = ofPlugin ?? (await observedHabits(job, page, own));
  return rewritePage(job, page, async () => {
    const old = own.find((task) => task.key === key);
    if (!old) {
      throw new AppError(
        'revision_conflict',
        'This task has changed since it was listed, or is gone. Nothing was written.',
        'Call list_tasks again, with status "all", and use the new task_id.',
      );
    }
    if (ofPlugin && change.due) assertHasRoomForDue(page, old);
    const setting = { habits, now: job.actor.now };
    const { text, line, nextLine } = await workOn(
      job,
      page.text.length,
      'updateTask',
      page.text,
      old.line,
      change,
      setting,
    );
    const now = await tasksIn(text);
    const [task, next] = [line, nextLine].map((at) => now.find((each) => each.line === at));
    return { text, result: { task, next } };
  });
}
