import { z } from 'zod';
import { AppError } from '../../../contract/errors.ts';
import type { Task } from '../../../markdown/tasks.ts';
import { ALTERS, defineTool } from '../../tool.ts';
import { taskRow } from '../read/list-tasks.ts';
import { day, dayOf } from '../read/params.ts';
import { answerOf, originOf } from './answer.ts';
import { writeInput } from './params.ts';

const NO_DATE = 'none';

export const updateTask = defineTool({
  name: 'update_task',
  title: 'Update a task',
  description:
    'Tick, reopen, cancel or reschedule a task from list_tasks. A recurring one gets its next occurrence.',
  scope: 'write',
  hints: ALTERS,
  input: writeInput({
    task_id: z.string().regex(/^.+#[^#]+$/, 'use a task_id from list_tasks'),
    status: z.enum(['open', 'done', 'cancelled']).optional(),
    due: z
      .string()
      .refine((text) => text === NO_DATE || day.safeParse(text).success, 'use YYYY-MM-DD, today, 7d or none')
      .optional()
      .describe('YYYY-MM-DD, tomorrow, or none'),
  }),
  unlisted: ['source_id'],
  async run(input, { view }) {
    const { task_id: id, status } = input;
    const due = input.due === NO_DATE ? null : dayOf(input.due?.trim(), view.now(), 'ahead');
    if (!status && due === undefined)
      throw new AppError('invalid_params', 'No change was given.', 'Pass status or due.');
    const cut = id.lastIndexOf('#');
    const update = { pageId: id.slice(0, cut), key: id.slice(cut + 1), status, due };
    const page = await view.write('changeTask', update, originOf('update_task', input));
    const { task, next } = page.result;
    if (task ?? next) view.record(page, 'snippet');
    const rowOf = (each: Task): object => taskRow(view, { ...each, page });
    const isLastOccurrence =
      page.changed && status === 'done' && task?.status === 'done' && task.fields.recurrence && !next;
    const isRepeated = status === 'done' && task?.status === 'open';
    return {
      ...answerOf(view, page, 'updated'),
      ...(task && { task: rowOf(task) }),
      ...(next && { next: rowOf(next) }),
      ...(isRepeated && {
        notice: 'It is logged as done. It repeats, so it is open again with its next day.',
      }),
      ...(isLastOccurrence && {
        notice: 'Its rule of recurrence gives no next day, so no occurrence was added.',
      }),
    };
  },
});
