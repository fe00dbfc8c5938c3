import type { Slice } from '../catalog/page-filter.ts';
import type { IndexParts } from './parts.ts';
import type { Sight } from '../gate/sight.ts';
import { subjectStemsOf } from '../catalog/stems.ts';

import type { Fact } from '../../markdown/parsed-page.ts';
import type { PageSummary } from '../gate/shown.ts';

export interface FactRow extends Fact {
  page: PageSummary;
}

export interface FactFilter {
  words?: string | undefined;
  since?: string | undefined;
  includeRetired?: boolean | undefined;
}

const SELECT = `
  SELECT id, fact FROM (
    SELECT f.id, f.rowid AS position, fact, coalesce(valid_from, date, date(updated_at / 1000, 'unixepoch', 'localtime')) AS since, retired,
           (SELECT count(*) FROM json_each(?1) WHERE instr(words, ' ' || value || ' ')) AS matched
    FROM facts f CROSS JOIN files USING (id) WHERE substr(?2, f.id + 1, 1) = x'01'
  )
  WHERE matched >= ?3 AND since >= ?4 AND retired <= ?5
  ORDER BY matched DESC, since DESC, position DESC LIMIT ?6 OFFSET ?7`;

/** Newest first. With `words`, only facts whose claim or entity's name holds one of them, best first. */
export async function facts(
  { sql, catalog }: IndexParts,
  sight: Sight,
  { words = '', since = '', includeRetired = false }: FactFilter,
  { offset, limit }: Slice,
): Promise<FactRow[]> {
  const wanted = JSON.stringify([...new Set(subjectStemsOf(words))]);
  const found = sql.all<{ id: number; fact: string }>(
    SELECT,
    wanted,
    sight.mask('search'),
    Number(words !== ''),
    since,
    Number(includeRetired),
    limit,
    offset,
  );
  const pages = catalog.byIds(found.map(({ id }) => id));
  await sight.confirm([...new Map(pages.map((page) => [page.id, page])).values()]);
  return pages.map((page, at) => {
    const fact = JSON.parse(found[at]?.fact ?? '');
    sight.quote(page, fact.claim);
    return { ...fact, page: sight.summary(page) };
  });
}
