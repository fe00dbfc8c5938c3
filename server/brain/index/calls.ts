import type { IndexParts } from '../queries/parts.ts';
import { withheld } from '../gate/withheld.ts';
import { scansEnded } from '../queries/filter.ts';
import { counts, folders, pageSlugs, privatePages, status } from '../queries/inventory.ts';
import { linkedFiles } from '../queries/linked-files.ts';
import { landmarks } from '../queries/landmarks.ts';
import { runQuery } from '../queries/table.ts';
import type { OpenIndex } from './open-index.ts';
import type { PlannerCalls } from '../changes/plan/calls.ts';

/** Resolves when every change made to a source so far has been indexed. */
const catchUp = (parts: IndexParts): Promise<void> => scansEnded(parts, [...parts.sources.values()]);

/** Starts a scan of every source. */
const rescan = ({ scanners }: IndexParts): void => scanners.forEach((scanner) => scanner.rescan());

/** What the index worker answers. Only `runQuery` takes a fence: the rest is for the owner and for Brainstem itself. */
const CALLS = {
  runQuery,
  catchUp,
  rescan,
  status,
  counts,
  folders,
  pageSlugs,
  privatePages,
  withheld,
  landmarks,
  linkedFiles,
};

type Bound<Call> = Call extends (parts: IndexParts, ...args: infer Args) => infer Answer
  ? (...args: Args) => Promise<Awaited<Answer>>
  : never;

export type IndexCalls = { [Name in keyof typeof CALLS]: Bound<(typeof CALLS)[Name]> } & Pick<
  OpenIndex,
  'configure'
> &
  PlannerCalls;

export function indexCalls({ parts, configure }: OpenIndex, planner: PlannerCalls): IndexCalls {
  const calls = Object.entries(CALLS).map(([name, call]) => [
    name,
    (call as (parts: IndexParts) => unknown).bind(null, parts),
  ]);
  return { ...Object.fromEntries(calls), ...planner, configure };
}
