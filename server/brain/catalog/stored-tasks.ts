import { scanInline } from '../../markdown/inline.ts';
import type { ParsedPage } from '../../markdown/parsed-page.ts';
import { namesOf } from '../../markdown/property-values.ts';
import type { Task, TaskStatus } from '../../markdown/tasks.ts';
import { foldName } from '../paths.ts';

/** A status is stored as its place here, which is also the order of a list. */
export const STATUSES: TaskStatus[] = ['open', 'done', 'cancelled'];
/** Sorts after every day. */
export const NOT_DUE = 'none';

export type ListedTask = Omit<Task, 'start' | 'end' | 'paragraphEnd'>;

/** Found in a task's stored tags when it has this tag, or one below it. */
export const tagKey = (tag: string): string => `\n${foldName(tag)}/`;

const LIST_ITEM = /^[ \t>]*(?:[-+*]|\d{1,9}[.)])[ \t].*/gm;

/** The tags of a page as a whole, which count for each of its tasks. A tag in a list is about its own item only. */
export function wholePageTags({ text, tasks, tags, properties }: ParsedPage): string[] {
  if (tasks.length === 0 || tags.length === 0) return [];
  const outsideLists = new Set(scanInline(text.replaceAll(LIST_ITEM, '')).tags.map(tagKey));
  return [...namesOf(properties, 'tags', 'tag'), ...tags.filter((tag) => outsideLists.has(tagKey(tag)))];
}

function ownTags({ text }: Pick<Task, 'text'>): string[] {
  return text.includes('#') ? scanInline(text).tags : [];
}

/** The rows of the `tasks` table. */
export function tasksJsonOf(tasks: Task[]): string | null {
  if (tasks.length === 0) return null;
  return JSON.stringify(
    tasks.map(({ start: _start, end: _end, paragraphEnd: _paragraphEnd, ...task }) => [
      STATUSES.indexOf(task.status),
      task.fields.due ?? NOT_DUE,
      ownTags(task).map(tagKey).join(''),
      foldName(`${task.text} ${task.parent ?? ''}`),
      task,
    ]),
  );
}
