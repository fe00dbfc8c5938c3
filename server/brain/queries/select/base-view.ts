import { fitting } from '../../answer-size.ts';
import { FILE_FIELDS } from '../../expressions/fields.ts';
import type { Evaluate } from '../../expressions/run.ts';
import { isTruthy } from '../../expressions/values.ts';
import type { Base, Filter, View } from '../../formats/base.ts';
import type { Sight } from '../../gate/sight.ts';
import type { Mask } from '../../search/engine.ts';
import type { IndexParts } from '../parts.ts';
import { checkedCount } from './counting.ts';
import type { Evaluation, Fields } from './evaluation.ts';

export interface ViewRows {
  /** The headings that the base gives its columns. */
  labels?: Record<string, string>;
  /** The column that the rows are ordered by first. */
  grouped_by?: string;
  results: { slug: string; fields: Record<string, unknown> | undefined }[];
  total: number;
  truncated?: true;
}

export interface Running {
  parts: IndexParts;
  sight: Sight;
  evaluation: Evaluation;
  /** The files that the base chooses from. */
  among: Mask;
  isInStep: boolean;
}

const MOST_ROWS = 500;

/** A column is named by a plain property, which may have spaces, and not by an expression. */
function expressionFor(column: string): string {
  const [, owner = 'note', name = column] = /^(note|file|formula)\.(.*)$/s.exec(column) ?? [];
  return owner === 'file' && !FILE_FIELDS.has(name) ? 'null' : `${owner}[${JSON.stringify(name)}]`;
}

function compileFilter(evaluation: Evaluation, filter: Filter): Evaluate {
  if (typeof filter === 'string') return evaluation.compile(filter.trim() || 'true');
  const compileAll = (filters: Filter[] = []): Evaluate[] =>
    filters.map((each) => compileFilter(evaluation, each));
  const [all, any, none] = [compileAll(filter.and), compileAll(filter.or), compileAll(filter.not)];
  return (run) => {
    run.spend(1);
    const passes = (test: Evaluate): boolean => isTruthy(test(run));
    return all.every(passes) && (any.length === 0 || any.some(passes)) && !none.some(passes);
  };
}

function labelsOf({ properties }: Base, columns: string[]): Record<string, string> | undefined {
  const labels = columns.flatMap((column) => {
    const label = (properties?.[column] ?? properties?.[`note.${column}`])?.displayName;
    return label && label.toLowerCase() !== column.toLowerCase() ? [[column, label]] : [];
  });
  return labels.length > 0 ? Object.fromEntries(labels) : undefined;
}

/** The rows of one view that fit in `bytes`. */
export async function viewRows(running: Running, base: Base, view: View, bytes: number): Promise<ViewRows> {
  const { parts, sight, evaluation, among, isInStep } = running;
  const grouping = view.groupBy ? [view.groupBy] : [];
  const columns = [...new Set([...view.order, ...grouping.map(({ column }) => column)])];
  const fields: Fields = columns.map((column) => [column, evaluation.compile(expressionFor(column))]);
  const sort = [...grouping, ...view.sort, { column: 'file.name', isDescending: false }].map((order) => ({
    key: evaluation.compile(expressionFor(order.column)),
    isDescending: order.isDescending,
  }));
  const test = compileFilter(evaluation, { and: [base.filters ?? '', view.filters ?? ''] });

  const mask = await evaluation.passing(among, test);
  const count = await checkedCount(parts, sight, mask, isInStep);
  const total = view.limit && view.limit >= 1 ? Math.min(Math.floor(view.limit), count) : count;
  const ids = await evaluation.sorted(mask, sort, Math.min(total, MOST_ROWS));
  const values = await evaluation.fields(ids, fields, bytes);
  const files = parts.catalog.byIds(ids.slice(0, values.length));
  await sight.confirm(files);
  const rows = files.map((file, at) => ({ slug: sight.summary(file).slug, fields: values[at] }));
  const results = fitting(rows, bytes, 0);
  const labels = labelsOf(base, columns);
  return {
    ...(labels && { labels }),
    ...(view.groupBy && { grouped_by: view.groupBy.column }),
    results,
    total,
    ...(results.length < total && { truncated: true }),
  };
}
