import { z } from 'zod';
import type { ListedTask } from '../../../brain/catalog/stored-tasks.ts';
import type { PageSummary } from '../../../brain/gate/shown.ts';
import type { BrainView } from '../../../brain/view/view.ts';
import { AppError } from '../../../contract/errors.ts';
import { PRIORITY_ORDER } from '../../../markdown/task-fields.ts';
import { defineTool, READS } from '../../tool.ts';
import { day, dayOf, folder, limit, offset, onePage, queryText, sourceId, tag } from './params.ts';
import { placeOf, withFolderHint } from './place.ts';
import { listOf } from './rows.ts';

const MOST_WORDS = 20;
/** These say no more than the status does. */
const USUAL_MARKS = new Set(['[ ]', '[x]', '[X]', '[-]', 'TODO', 'DONE']);

export function taskRow(
  view: BrainView,
  task: ListedTask & { page: Pick<PageSummary, 'source' | 'path' | 'slug'> },
): object {
  const { page, key, line, text, status, mark, fields, heading, parent } = task;
  return {
    // The page's id comes first, so that it still works after the page has moved.
    task_id: `${view.cite(page).id}#${key}`,
    slug: page.slug,
    source_id: page.source,
    line,
    text,
    status,
    ...(!USUAL_MARKS.has(mark) && { mark }),
    ...fields,
    ...(heading && { heading }),
    ...(parent && { parent }),
  };
}

export const listTasks = defineTool({
  name: 'list_tasks',
  title: 'List tasks',
  description:
    'Checkboxes and Logseq TODOs from all pages, soonest due first, with dates, priority and heading.',
  scope: 'read',
  hints: READS,
  input: z.object({
    status: z.enum(['open', 'done', 'cancelled', 'all']).optional().describe('open if left out'),
    due_after: day.describe('Inclusive: YYYY-MM-DD or today'),
    due_before: day.describe('Inclusive; 7d is a week from now'),
    done_after: day.describe('Inclusive; 7d is a week ago'),
    done_before: day,
    priority: z.enum(PRIORITY_ORDER).optional().describe('This or higher'),
    folder,
    slug: onePage,
    tag,
    query: queryText.optional().describe('Words in the task or its parent items'),
    source_id: sourceId,
    limit: limit(100, 200),
    offset,
  }),
  async run(input, { view }) {
    const filter = {
      ...(await placeOf(view, input)),
      tag: input.tag,
      status: input.status ?? ((input.done_after ?? input.done_before) ? 'done' : 'open'),
      dueAfter: dayOf(input.due_after, view.now()),
      dueBefore: dayOf(input.due_before, view.now(), 'ahead'),
      doneAfter: dayOf(input.done_after, view.now()),
      doneBefore: dayOf(input.done_before, view.now()),
      priority: input.priority,
      words: [...new Set(input.query?.match(/\S+/g))],
    };
    if (filter.words.length > MOST_WORDS)
      throw new AppError(
        'invalid_params',
        `query: the limit is ${MOST_WORDS} words.`,
        'Keep the rarest ones.',
      );
    const list = await listOf(
      input,
      (slice) => view.tasks(filter, slice),
      (task) => taskRow(view, task),
      `No task matches. Today is ${dayOf('today', view.now())}. Try status "all" or fewer filters: a bound on a day leaves out tasks that have no such day.`,
    );
    return withFolderHint(view, input, list);
  },
});
