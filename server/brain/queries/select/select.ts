import { BODY_BYTES, cutText, evenShare, jsonBytes } from '../../answer-size.ts';
import type { FileRow } from '../../catalog/catalog.ts';
import type { Sort } from '../../catalog/orders.ts';
import type { PageFilter, Slice } from '../../catalog/page-filter.ts';
import type { PageSummary } from '../../gate/shown.ts';
import type { Sight } from '../../gate/sight.ts';
import type { Mask } from '../../search/engine.ts';
import { takingTurns } from '../../sync/walk.ts';
import { filteredMask, readyToFilter, withoutTemplates } from '../filter.ts';
import { withCardsNamed } from '../cards.ts';
import type { IndexParts } from '../parts.ts';
import { type Hit, hitsOf } from '../search.ts';
import { checkedCount, confirmAll, hearChanges } from './counting.ts';
import { idsIn } from './each-page.ts';
import type { Evaluation, Fields } from './evaluation.ts';
import type { Group } from './groups.ts';

/** Which pages. `where` is an expression, and `now` the time that it takes for the present. */
export interface Choice {
  filter: PageFilter;
  where?: string | undefined;
  now: number;
}

/** Which pages, in what order, and what of each. The order is that of `sort`, else of `wordings`, else `order`. */
export interface Selection extends Choice {
  wordings?: string[];
  sort?: string[] | undefined;
  order: Sort;
  slice: Slice;
  fields?: string[] | undefined;
  groupBy?: string | undefined;
  snippetChars?: number | undefined;
  includeContent?: boolean | undefined;
}

export interface Content {
  content?: string;
  truncated?: true;
}

export interface SelectedRow extends Content {
  page: PageSummary | Hit;
  fields?: Record<string, unknown> | undefined;
}

export interface Selected {
  /** Fewer than were asked for, if their fields fill an answer. */
  rows: SelectedRow[];
  total: number;
  grouping: { groups: Group[]; total: number } | undefined;
  hints: string[];
}

/** Less of a page than this is of little use, so the pages that do not fit wait for the next answer. */
const LEAST_CONTENT_BYTES = 2000;
const ROW_FRAME_BYTES = 200;
/** A row's `date` may come from its page's name, as a daily note's does, so a sort by `date` takes that too. */
const ONLY_DATE = /(?<=^\s*-?\s*)date(?=(?: asc| desc)?$)/i;
const ANY_DATE = 'if(date.isType("date") || !file.date, date, file.date)';

async function evaluationFor(parts: IndexParts, sight: Sight, now: number): Promise<Evaluation> {
  const { Evaluation } = await import('./evaluation.ts');
  return new Evaluation(parts, sight, now);
}

/** A template's properties are those of the pages made from it, so it would pass for one of them. */
function wantsTemplates({ where = '', wordings = [], sort, groupBy }: Selection): boolean {
  const isPlainSearch = wordings.length > 0 && !where && !sort?.length && !groupBy;
  return isPlainSearch || /template/i.test(where);
}

/** The pages share the room that their rows leave. Short ones stay whole. */
async function contentsOf(
  parts: IndexParts,
  sight: Sight,
  files: FileRow[],
  rows: SelectedRow[],
): Promise<Content[]> {
  const pause = takingTurns();
  const texts: (string | undefined)[] = [];
  for (const file of files) {
    const [page] = sight.isQuarantined(file) ? [] : await sight.read([file], { willQuote: true });
    const text = page && (await withCardsNamed(parts, sight, page)).text;
    if (text !== undefined) sight.quote(file, text.slice(0, BODY_BYTES), text.length <= BODY_BYTES);
    texts.push(text?.slice(0, BODY_BYTES));
    await pause();
  }
  const room = BODY_BYTES - jsonBytes(rows) - rows.length * ROW_FRAME_BYTES;
  const share = Math.max(evenShare(texts.map(jsonBytes), room), LEAST_CONTENT_BYTES);
  return texts.map((text) => {
    if (text === undefined) return {};
    const content = cutText(text, share);
    return content.length < text.length ? { content, truncated: true } : { content };
  });
}

/** Filters, searches, sorts, groups and counts. `query` and `list_pages` are both this. */
export async function select(parts: IndexParts, sight: Sight, asked: Selection): Promise<Selected> {
  const { filter, wordings = [], slice } = asked;
  const hasExpression = Boolean(asked.where || asked.sort?.length || asked.fields?.length || asked.groupBy);
  const isInStep = await hearChanges(parts, sight);
  const evaluation = hasExpression ? await evaluationFor(parts, sight, asked.now) : undefined;
  const where = asked.where && evaluation?.compile(asked.where);
  const groupBy = asked.groupBy && evaluation?.compile(asked.groupBy);
  const sort =
    asked.sort?.flatMap((source) => evaluation?.compileSort(source.replace(ONLY_DATE, ANY_DATE)) ?? []) ?? [];
  const fields: Fields = evaluation
    ? (asked.fields ?? []).map((each) => [each, evaluation.compile(each)])
    : [];

  await readyToFilter(parts, sight, filter);
  let mask: Mask = filteredMask(parts, sight, filter, wordings.length > 0 ? 'search' : 'list');
  if (!wantsTemplates(asked)) mask = withoutTemplates(parts, sight, mask, filter);
  if (evaluation && where) mask = await evaluation.passing(mask, where);
  const end = slice.offset + slice.limit;
  // Some pages are always near in meaning. They may end a ranking, but would spoil a count or another order.
  const by = groupBy || sort.length > 0 || slice.limit === 0 ? 'words' : 'words and meaning';
  const ranking =
    wordings.length > 0 ? await parts.engine.rank(wordings, mask, end || 1, takingTurns(), by) : undefined;
  if (ranking) mask = ranking.matches();
  const total = await checkedCount(parts, sight, mask, isInStep);
  const grouping = groupBy ? await evaluation?.groups(mask, groupBy) : undefined;

  const sorted = sort.length > 0 ? await evaluation?.sorted(mask, sort, end) : undefined;
  const first = sorted ?? ranking?.pages.map(({ id }) => id);
  const ids = first?.slice(slice.offset, end) ?? parts.orders.slice(asked.order, mask, slice);
  const values = fields.length > 0 ? await evaluation?.fields(ids, fields) : undefined;
  const files = parts.catalog.byIds(ids.slice(0, values?.length));
  await sight.confirm(files);
  const scored = files.map(({ id }) => ranking?.pages.find((page) => page.id === id) ?? { id, score: 0 });
  const pages = ranking
    ? await hitsOf(parts, sight, ranking, scored, asked.snippetChars)
    : files.map((file) => sight.summary(file));
  const rows = pages.map((page, at) => ({ page, fields: values?.[at] }));
  const contents = asked.includeContent ? await contentsOf(parts, sight, files, rows) : [];
  return {
    rows: rows.map((row, at) => ({ ...row, ...contents[at] })),
    total,
    grouping,
    hints: (await evaluation?.hints()) ?? [],
  };
}

/** Every page in sight that passes, templates too, each checked against the disk. None is recorded as shown. */
export async function choosePages(parts: IndexParts, sight: Sight, choice: Choice): Promise<number[]> {
  await hearChanges(parts, sight);
  let mask = filteredMask(parts, sight, choice.filter, 'list');
  if (choice.where) {
    const evaluation = await evaluationFor(parts, sight, choice.now);
    mask = await evaluation.passing(mask, evaluation.compile(choice.where));
  }
  const ids = idsIn(mask);
  await confirmAll(parts, sight, ids);
  return ids;
}
