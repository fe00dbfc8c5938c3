import { z } from 'zod';
import type { FactRow } from '../../../brain/queries/facts.ts';
import type { Hit } from '../../../brain/queries/search.ts';
import type { PageFilter, Slice } from '../../../brain/catalog/page-filter.ts';
import type { BrainView } from '../../../brain/view/view.ts';
import { defineTool, READS } from '../../tool.ts';
import {
  day,
  dayOf,
  folder,
  limit,
  offset,
  queryText,
  snippetChars,
  sourceId,
  tag,
  types,
} from './params.ts';
import { hitRow, listOf } from './rows.ts';

const FACTS_CONSIDERED = 200;
const FACTS_SHOWN = 5;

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

async function newest(view: BrainView, filter: PageFilter, slice: Slice): Promise<Hit[]> {
  return (await view.list(filter, 'updated_desc', slice)).map((page) => ({
    ...page,
    score: 0,
    snippet: '',
    offset: 0,
  }));
}

export const query = defineTool({
  name: 'query',
  title: 'Search with filters',
  description:
    'Search within a source, folder, type, tag or span of dates, or only pages with open tasks. ' +
    'Without query, the newest pages that pass. Matching facts on those pages follow them.',
  scope: 'read',
  hints: READS,
  input: z.object({
    query: queryText.trim().default(''),
    source_id: sourceId,
    folder,
    type: z.string().optional(),
    types,
    tag,
    since: day.describe('YYYY-MM-DD, or a span such as 7d'),
    until: day,
    open_tasks: z.boolean().optional(),
    limit: limit(20, 100),
    offset,
    snippet_chars: snippetChars,
  }),
  unlisted: ['types', 'snippet_chars'],
  async run(input, { view }) {
    const { query: words, snippet_chars: chars } = input;
    const filter = {
      source: input.source_id,
      folder: input.folder,
      types: input.type ? [input.type] : input.types,
      tag: input.tag,
      since: dayOf(input.since, view.now()),
      until: dayOf(input.until, view.now()),
      openTasks: input.open_tasks || undefined,
    };
    const list = await listOf(
      input,
      (slice) => (words ? view.search(words, filter, slice, chars) : newest(view, filter, slice)),
      (hit) => ({ result_type: 'page', ...hitRow(view, hit), type: hit.type, date: hit.date }),
    );
    const isListed = ({ page }: FactRow): boolean =>
      list.results.some((row) => row.slug === page.slug && row.source_id === page.source);
    const best = (rows: FactRow[]): FactRow[] => rows.filter(isListed).slice(0, FACTS_SHOWN);
    const facts = words ? await view.facts({ words }, { offset: 0, limit: FACTS_CONSIDERED }).then(best) : [];
    return { ...list, results: [...list.results, ...facts.map(factRow)] };
  },
});
