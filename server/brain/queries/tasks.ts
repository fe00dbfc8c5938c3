import { type Priority, PRIORITY_ORDER } from '../../markdown/task-fields.ts';
import type { TaskStatus } from '../../markdown/tasks.ts';
import type { PageFilter, Slice } from '../catalog/page-filter.ts';
import { type ListedTask, NOT_DUE, STATUSES, tagKey } from '../catalog/stored-tasks.ts';
import { TASK_DONE, TASK_PRIORITY } from '../catalog/tables.ts';
import { wholePageTagTerm } from '../catalog/terms.ts';
import type { PageSummary } from '../gate/shown.ts';
import type { Sight } from '../gate/sight.ts';
import { foldName } from '../paths.ts';
import { filteredMask, withoutTemplates } from './filter.ts';
import type { IndexParts } from './parts.ts';
import { hearChanges } from './select/counting.ts';

export interface TaskFilter extends Pick<PageFilter, 'source' | 'folder' | 'tag'> {
  status: TaskStatus | 'all';
  /** YYYY-MM-DD; both ends count. */
  dueAfter?: string | undefined;
  dueBefore?: string | undefined;
  doneAfter?: string | undefined;
  doneBefore?: string | undefined;
  /** This one or a higher. */
  priority?: Priority | undefined;
  /** Each must be in the task's text, or in that of its parent. */
  words: string[];
}

export interface TaskRow extends ListedTask {
  page: PageSummary;
}

/** In a mask, 1 is a page whose tasks all count, and 2 one whose tasks count if they have the tag themselves. */
const TAGGED_TASKS_ONLY = 2;

const LAST_DAY = '9999-12-31';

// The index alone answers this. Looking up each task's row would take ten times as long.
const MATCHING = `
  FROM tasks t INDEXED BY tasks_in_order
  WHERE status IN (SELECT value FROM json_each(:statuses)) AND due BETWEEN :dueAfter AND :dueBefore
    AND instr(words, :firstWord)
    AND CASE substr(:mask, t.id + 1, 1) WHEN x'01' THEN 1 WHEN x'02' THEN instr(tags, :tag) END
    AND (:otherWords = '[]' OR NOT EXISTS (SELECT 1 FROM json_each(:otherWords) WHERE NOT instr(words, value)))
    AND (:priorities = '[]' OR ${TASK_PRIORITY} IN (SELECT value FROM json_each(:priorities)))
    AND (:doneBefore IS NULL OR ${TASK_DONE} BETWEEN :doneAfter AND :doneBefore)`;

function maskFor(parts: IndexParts, sight: Sight, { source, folder, tag }: TaskFilter): Uint8Array {
  const filter = { source, folder, tag };
  const pages = withoutTemplates(parts, sight, filteredMask(parts, sight, filter, 'search'), filter);
  if (!tag) return pages;
  const mask = pages.map((isIn) => isIn * TAGGED_TASKS_ONLY);
  for (const id of parts.catalog.idsMatching(wholePageTagTerm(tag))) if (mask[id]) mask[id] = 1;
  return mask;
}

/** Open tasks first, each status by due day, and then by page and line. */
export async function tasks(
  parts: IndexParts,
  sight: Sight,
  filter: TaskFilter,
  { offset, limit }: Slice,
): Promise<{ rows: TaskRow[]; total: number }> {
  const { sql, catalog } = parts;
  await hearChanges(parts, sight);
  const { status, dueAfter, dueBefore, doneAfter, doneBefore, priority } = filter;
  const [firstWord = '', ...otherWords] = filter.words.map(foldName);
  const params = {
    statuses: JSON.stringify(status === 'all' ? [...STATUSES.keys()] : [STATUSES.indexOf(status)]),
    dueAfter: dueAfter ?? '',
    dueBefore: dueBefore ?? (dueAfter ? LAST_DAY : NOT_DUE),
    doneAfter: doneAfter ?? '',
    doneBefore: doneBefore ?? (doneAfter ? LAST_DAY : null),
    priorities: JSON.stringify(priority ? PRIORITY_ORDER.slice(0, PRIORITY_ORDER.indexOf(priority) + 1) : []),
    mask: maskFor(parts, sight, filter),
    tag: tagKey(filter.tag ?? ''),
    // The first is tested by itself, which is several times quicker and rules out most tasks.
    firstWord,
    otherWords: JSON.stringify(otherWords),
  };
  const found = sql.all<{ id: number; task: string }>(
    `SELECT t.id, task ${MATCHING} ORDER BY status, due, place, t.id, t.rowid LIMIT :limit OFFSET :offset`,
    { ...params, limit, offset },
  );
  const isAll = offset === 0 && found.length < limit;
  const total = isAll
    ? found.length
    : sql.get<{ total: number }>(`SELECT count(*) AS total ${MATCHING}`, params)?.total;

  const files = catalog.byIds([...new Set(found.map(({ id }) => id))]);
  await sight.confirm(files);
  const byId = new Map(files.map((file) => [file.id, file]));
  const rows = found.flatMap(({ id, task: json }) => {
    const [file, task] = [byId.get(id), JSON.parse(json)];
    if (!file) return [];
    sight.quote(file, task.text);
    return { ...task, page: sight.summary(file) };
  });
  return {
    rows,
    total: total ?? 0,
  };
}
