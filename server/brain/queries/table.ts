import type { Fence } from '../../access/fence.ts';
import { reaches } from '../gate/reach.ts';
import type { Seen } from '../gate/shown.ts';
import { type Sight, withSight } from '../gate/sight.ts';
import { attachment, attachments } from './attachment.ts';
import { bases } from './bases.ts';
import { embeds } from './embeds.ts';
import { facts } from './facts.ts';
import { findPages } from './find-pages.ts';
import { grep } from './grep.ts';
import { backlinks, links, linksToName } from './links.ts';
import { list, named } from './list.ts';
import { count, overview } from './overview.ts';
import type { IndexParts } from './parts.ts';
import { read } from './read.ts';
import { search } from './search.ts';
import { select } from './select/select.ts';
import { tasks } from './tasks.ts';

/** All that can be asked from behind a fence. A line here gives the worker, the view and their types the query. */
const QUERIES = {
  attachment,
  attachments,
  backlinks,
  bases,
  count,
  embeds,
  facts,
  findPages,
  grep,
  links,
  linksToName,
  list,
  named,
  overview,
  reaches,
  read,
  search,
  select,
  tasks,
};

export type QueryName = keyof typeof QUERIES;

type ArgsOf<Query> = Query extends (parts: IndexParts, sight: Sight, ...args: infer Args) => unknown
  ? Args
  : never;

/** The queries as one caller asks them. */
export type Queries = {
  [Name in QueryName]: (
    ...args: ArgsOf<(typeof QUERIES)[Name]>
  ) => Promise<Awaited<ReturnType<(typeof QUERIES)[Name]>>>;
};

export function runQuery(
  parts: IndexParts,
  fence: Fence,
  name: QueryName,
  args: unknown[],
): Promise<Seen<unknown>> {
  const query = QUERIES[name] as (parts: IndexParts, sight: Sight, ...args: unknown[]) => unknown;
  return withSight(parts, fence, (sight) => query(parts, sight, ...args));
}
