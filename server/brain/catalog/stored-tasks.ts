import { scanInline } from '../../markdown/inline.ts';
import type { ParsedPage } from '../../markdown/parsed-page.ts';
import { namesOf } from '../../markdown/property-values.ts';
import type { Task, TaskStatus } from '../../markdown/tasks.ts';
import { foldName } from '../paths.ts';

/** A status is stored as its place here, which is also the order of a list. */
export const STATUSES: TaskStatus[] = ['open', 'done', 'cancelled'];
/** Sorts after every day. */
export const NOT_DUE = 'none';

export type ListedTask = Omit<Task, 'start' | 'end'>;

/** Found in a task's stored tags when it has this tag, or one below it. */
export const tagKey = (tag: string): string => `\n${foldName(tag)}/`;

/** The tags of a page as a whole, which count for each of its tasks: all but those that only tasks have. */
export function wholePageTags({ tasks, tags, properties }: ParsedPage): string[] {
  if (tasks.length === 0) return [];
  const onTasks = new Set(tasks.flatMap(ownTags).map(tagKey));
  return [...namesOf(properties, 'tags', 'tag'), ...tags.filter((tag) => !onTasks.has(tagKey(tag)))];
}

function ownTags({ text }: Pick<Task, 'text'>): string[] {
  return text.includes('#') ? scanInline(text).tags : [];
}

/** The rows of the `tasks` table. */
export function tasksJsonOf(tasks: Task[]): string | null {
  if (tasks.length === 0) return null;
  return JSON.stringify(
    tasks.map(({ start: _start, end: _end, ...task }) => [
      STATUSES.indexOf(task.status),
      task.fields.due ?? NOT_DUE,
      ownTags(task).map(tagKey).join(''),
      foldName(task.text),
      task,
    ]),
  );
}
