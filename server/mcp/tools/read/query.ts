import { z } from 'zod';
import type { Caller } from '../../../access/caller.ts';
import { fitting } from '../../../brain/answer-size.ts';
import type { FactRow } from '../../../brain/queries/facts.ts';
import type { Selected, SelectedRow } from '../../../brain/queries/select/select.ts';
import type { BrainView } from '../../../brain/view/view.ts';
import { AppError } from '../../../contract/errors.ts';
import { refusalOf } from '../../permission.ts';
import { defineTool, READS } from '../../tool.ts';
import { fetchPage } from './fetch.ts';
import { getPage } from './get-page.ts';
import { day, dayOf, folder, offset, queryText, snippetChars, sourceId, tag, types } from './params.ts';
import { withFolderHint } from './place.ts';
import { hitRow } from './rows.ts';
import { selectedList } from './selected.ts';

const FACTS_CONSIDERED = 200;
const FACTS_SHOWN = 5;
const MOST_SORTED = 20_000;
const GROUP_BYTES = 12_000;
/** The rows of a table are short, so more of them are given. */
const ROWS = { usual: 20, most: 100 };
const TABLE_ROWS = { usual: 100, most: 500 };

/** Models also send plain names as one text, such as `"-rating, title"`. */
function expressions(most: number) {
  const split = (text: string): string[] =>
    /^[-\w. ,]+$/.test(text) && text.includes(',') ? text.split(/ *, */) : [text];
  return z
    .array(z.string())
    .transform((list) => list.flatMap(split))
    .pipe(z.array(z.string()).max(most))
    .optional();
}

const Input = z.object({
  query: queryText.trim().default('').describe('Search words'),
  queries: z.array(queryText.trim()).max(7).optional().describe('Other wordings or languages'),
  where: z.string().trim().optional(),
  fields: expressions(30).describe('["rating", "file.mtime"]'),
  sort: expressions(5).describe('["-rating"] is descending'),
  group_by: z.string().trim().optional().describe('Counts the pages for each value'),
  include_content: z.boolean().optional(),
  source_id: sourceId,
  folder,
  type: z.string().optional(),
  types,
  tag,
  since: day.describe('YYYY-MM-DD, or a span such as 7d'),
  until: day,
  open_tasks: z.boolean().optional(),
  limit: z.number().min(0).transform(Math.floor).optional(),
  offset,
  snippet_chars: snippetChars,
});

function assertMayRead(caller: Caller): void {
  if ([fetchPage, getPage].some((tool) => refusalOf(tool, caller) === null)) return;
  throw new AppError(
    'permission_denied',
    'include_content needs the right to fetch or get_page, which this connection lacks.',
    'Leave it out, or ask the owner to widen this connection under Connections in Brainstem.',
  );
}

function tableRow({ page: { slug, source, title }, ...more }: SelectedRow) {
  return { slug, source_id: source, title, ...more };
}

function citedRow(view: BrainView, { page, ...more }: SelectedRow) {
  const hit = { score: 0, isOnlyNear: false, snippet: '', offset: 0, ...page };
  return { result_type: 'page', ...hitRow(view, hit), type: page.type, date: page.date, ...more };
}

function factRow({ claim, kind, provenance, validFrom, page }: FactRow): object {
  const { slug, source } = page;
  return {
    result_type: 'fact',
    fact: claim,
    kind,
    provenance,
    valid_from: validFrom,
    slug,
    source_id: source,
  };
}

async function factsOn(
  view: BrainView,
  words: string,
  rows: { slug: string; source_id: string }[],
): Promise<object[]> {
  const isListed = ({ page }: FactRow): boolean =>
    rows.some((row) => row.slug === page.slug && row.source_id === page.source);
  const facts = await view.facts({ words }, { offset: 0, limit: FACTS_CONSIDERED });
  return facts.filter(isListed).slice(0, FACTS_SHOWN).map(factRow);
}

function groupsOf({ grouping }: Selected): object | undefined {
  if (!grouping) return undefined;
  const groups = fitting(grouping.groups, GROUP_BYTES);
  return groups.length < grouping.total ? { groups, total_groups: grouping.total } : { groups };
}

function adviceFor(hasWords: boolean, where: string | undefined): string {
  if (hasWords)
    return 'No page matches. Try other words or fewer filters; get_overview shows the languages in use.';
  if (where)
    return 'No page passes. == minds letter case, and contains on a list takes a whole item. group_by shows the values of a property, and get_overview the tags and types.';
  return 'No page passes. get_overview shows the folders, types and tags in use.';
}

export const query = defineTool({
  name: 'query',
  title: 'Filter, sort and count pages',
  description:
    'Answers a question about many pages in one call: filter, sort, count or tabulate them by property, tag, link ' +
    'or date, with or without search words. include_content adds their text. where, fields, sort and group_by take ' +
    'Obsidian Bases expressions over frontmatter and key:: value fields: rating >= 7 && file.hasTag("book"); ' +
    'note["due date"] < today() + "7d"; author.toString().contains("Le Guin"); file.hasLink("Page"); ' +
    'file.backlinks.isEmpty() for orphans; file.unresolved for broken links. Also file.name, folder, tags, links, ' +
    'mtime, ctime and properties (all of them).',
  scope: 'read',
  hints: READS,
  input: Input,
  unlisted: ['types', 'snippet_chars'],
  async run(input, { view, caller }) {
    const { where, fields, sort, group_by: groupBy, include_content: includeContent } = input;
    if (includeContent) assertMayRead(caller);
    if (sort?.length && input.offset > MOST_SORTED) {
      const message = `With sort, offset may be ${MOST_SORTED.toLocaleString('en')} at most.`;
      throw new AppError('too_large', message, 'Sort the other way, or narrow the pages with where.');
    }
    const wordings = [input.query, ...(input.queries ?? [])].filter(Boolean);
    const isTable = wordings.length === 0 && Boolean(where || fields?.length || sort?.length || groupBy);
    const { usual, most } = isTable && !includeContent && !groupBy ? TABLE_ROWS : ROWS;
    const isCount = isTable && groupBy && !fields?.length && !sort?.length && !includeContent;
    const slice = { offset: input.offset, limit: Math.min(input.limit ?? (isCount ? 0 : usual), most) };
    const filter = {
      source: input.source_id,
      folder: input.folder,
      types: input.type ? [input.type, ...(input.types ?? [])] : input.types,
      tag: input.tag,
      since: dayOf(input.since, view.now()),
      until: dayOf(input.until, view.now()),
      openTasks: input.open_tasks || undefined,
    };
    const selected = await view.select({
      filter,
      where,
      wordings,
      sort,
      fields,
      groupBy,
      includeContent,
      slice,
      now: view.now(),
      order: 'updated_desc',
      snippetChars: input.snippet_chars,
    });
    const rowOf = (row: SelectedRow) => (isTable ? tableRow(row) : citedRow(view, row));
    const found = await selectedList(slice, selected, rowOf, adviceFor(wordings.length > 0, where));
    const list = await withFolderHint(view, input, found);
    const facts = wordings.length > 0 ? await factsOn(view, wordings.join(' '), list.results) : [];
    return { ...list, results: [...list.results, ...facts], ...groupsOf(selected) };
  },
});
