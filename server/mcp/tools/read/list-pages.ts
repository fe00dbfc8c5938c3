import { z } from 'zod';
import { timestamp } from '../../../brain/timestamp.ts';
import { AppError } from '../../../contract/errors.ts';
import { defineTool, READS } from '../../tool.ts';
import { day, folder, limit, offset, sourceId, tag, timeOf } from './params.ts';
import { withFolderHint } from './place.ts';
import { selectedList } from './selected.ts';

const CONDITION = /^(?<key>[^<>=]*?)(?:(?<sign>[<>!=]?=|[<>])(?<value>.*))?$/s;
const EXPRESSION = /&&|\|\||\.\w+\(/;

/** `key`, `key=value` or `key>=7` as an expression. A list has a value if any item has it, in any letter case. */
function expressionFor(condition: string): string {
  const { key = '', sign, value = '' } = CONDITION.exec(condition)?.groups ?? {};
  if (key.trim() === '' || EXPRESSION.test(condition)) {
    const remedy = 'For more, call query with where, such as: rating >= 7 && status == "done"';
    throw new AppError('invalid_params', 'property takes one key, key=value or key>=7.', remedy);
  }
  const name = JSON.stringify(key.trim());
  const text = value.trim().replace(/^(["'])(.*)\1$/s, '$2');
  const wanted = JSON.stringify(text);
  if (sign === undefined) return `note[${name}] != null || file.hasProperty(${name})`;
  if (/[<>]/.test(sign)) return `note[${name}] ${sign} ${wanted}`;
  const isWanted = `value == ${wanted} || value.toString().lower() == ${JSON.stringify(text.toLowerCase())}`;
  return `${sign === '!=' ? '!' : ''}list(note[${name}]).filter(${isWanted})`;
}

export const listPages = defineTool({
  name: 'list_pages',
  title: 'List pages',
  description:
    'The names of the pages in a folder, or of a type or tag, newest first. ' +
    'For their properties or text, or to compare and count, use query.',
  scope: 'read',
  hints: READS,
  input: z.object({
    source_id: sourceId,
    folder,
    type: z.string().optional(),
    tag,
    property: z.string().max(500).optional().describe('key, key=value or key>=7'),
    updated_after: day.describe('YYYY-MM-DD, or a span such as 7d'),
    sort: z.enum(['updated_desc', 'updated_asc', 'created_desc', 'slug']).default('updated_desc'),
    limit: limit(50, 100),
    offset,
  }),
  async run(input, { view }) {
    const slice = { offset: input.offset, limit: input.limit };
    const selected = await view.select({
      filter: {
        source: input.source_id,
        folder: input.folder,
        types: input.type ? [input.type] : undefined,
        tag: input.tag,
        updatedAfter: timeOf(input.updated_after, view.now()),
      },
      where: input.property && expressionFor(input.property),
      now: view.now(),
      order: input.sort,
      slice,
    });
    const list = await selectedList(
      slice,
      selected,
      ({ page: { slug, source, title, type, updatedAt } }) => ({
        slug,
        source_id: source,
        title,
        type,
        updated_at: timestamp(updatedAt),
      }),
      'No page passes. get_overview shows the folders, types, tags and properties in use.',
    );
    return withFolderHint(view, input, list);
  },
});
