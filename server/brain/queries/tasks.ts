import type { TaskStatus } from '../../markdown/tasks.ts';
import type { PageFilter, Slice } from '../catalog/page-filter.ts';
import { type ListedTask, NOT_DUE, STATUSES, tagKey } from '../catalog/stored-tasks.ts';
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
  /** Each must be in the task's text. */
  words: string[];
}

export interface TaskRow extends ListedTask {
  page: PageSummary;
}

/** In a mask, 1 is a page whose tasks all count, and 2 one whose tasks count if they have the tag themselves. */
const TAGGED_TASKS_ONLY = 2;

// ?1 the statuses, ?2 and ?3 the days, ?4 the mask, ?5 the tag, ?6 the words. The index alone answers the first four.
const MATCHING = `
  FROM tasks t INDEXED BY tasks_in_order
  WHERE status IN (SELECT value FROM json_each(?1)) AND due BETWEEN ?2 AND ?3
    AND CASE substr(?4, t.id + 1, 1) WHEN x'01' THEN 1 WHEN x'02' THEN instr(tags, ?5) END
    AND (?6 = '[]' OR NOT EXISTS (SELECT 1 FROM json_each(?6) WHERE NOT instr(words, value)))`;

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
  const { status, dueAfter, dueBefore } = filter;
  const params = [
    JSON.stringify(status === 'all' ? [...STATUSES.keys()] : [STATUSES.indexOf(status)]),
    dueAfter ?? '',
    dueBefore ?? (dueAfter ? '9999-12-31' : NOT_DUE),
    maskFor(parts, sight, filter),
    tagKey(filter.tag ?? ''),
    JSON.stringify(filter.words.map(foldName)),
  ];
  const found = sql.all<{ id: number; task: string }>(
    `SELECT t.id, task ${MATCHING} ORDER BY status, due, place, t.id, t.rowid LIMIT ?7 OFFSET ?8`,
    ...params,
    limit,
    offset,
  );
  const isAll = offset === 0 && found.length < limit;
  const total = isAll
    ? found.length
    : sql.get<{ total: number }>(`SELECT count(*) AS total ${MATCHING}`, ...params)?.total;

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
