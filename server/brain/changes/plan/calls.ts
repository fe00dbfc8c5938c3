import { SECOND_MS } from '../../../contract/limits.ts';
import type { StoredSource } from '../../../state/sources.ts';
import type { IndexedSource } from '../../catalog/config.ts';
import type { Slice } from '../../catalog/page-filter.ts';
import type { Seen } from '../../gate/shown.ts';
import { isOffLimits } from '../../formats/off-limits.ts';
import type { IndexParts } from '../../queries/parts.ts';
import { stampOf, statOf } from '../../sync/disk.ts';
import { takingTurns } from '../../sync/walk.ts';
import { explainDiskError } from '../disk-errors.ts';
import { followPages } from '../history/follow-pages.ts';
import { type History, historyPlace, openHistory } from '../history/history.ts';
import type { ClientPlan } from '../policy.ts';
import { type Committed, groupBy, MANY_FILES, pathsOf, type Plan, type WrittenLink } from '../step.ts';
import { workerOnDemand } from '../worker-on-demand.ts';
import type { Actor, Target, Workspace } from './job.ts';
import type * as Planners from './planners.ts';
import { watchSaves } from './saves.ts';
import type { TextWork } from './text-work.ts';
import type { Versions } from './versions.ts';
import type { WriteName } from './writes.ts';
import { straysAmong } from './written-links.ts';
import type { PlanWithAnswer } from '../history/held-plans.ts';

const LONG_TEXT_IDLE_MS = 5 * SECOND_MS;

/** What the index worker does for changes. */
export interface PlannerCalls {
  planWrite(actor: Actor, name: WriteName, input: object): Promise<Seen<ClientPlan>>;
  planAccept(actor: Actor, id: string): Promise<Seen<PlanWithAnswer>>;
  planUndo(sources: readonly StoredSource[], id: string): Promise<Plan>;
  planFix(sources: readonly StoredSource[], id: string): Promise<Plan>;
  versions(actor: Actor, input: Target & Slice): Promise<Seen<Versions>>;
  /** Names all the files that a large change is about to write, so that their saves start no scan of a whole source. */
  expectSaves(files: Committed['files']): Promise<void>;
  /** Indexes a change's files, so that the next search finds them, and gives the links that have gone astray. */
  takeIn(committed: Committed, expected: WrittenLink[]): Promise<WrittenLink[]>;
}

/** The watcher has heard of a large change's files by now, and they need not be read twice. */
async function missedByWatcher(
  { scanners, catalog }: IndexParts,
  { id, folder }: IndexedSource,
  paths: string[],
): Promise<string[]> {
  await scanners.get(id)?.catchUp();
  scanners.get(id)?.expectSaves([]);
  const pause = takingTurns();
  const missed: string[] = [];
  for (const path of paths) {
    await pause();
    const stats = statOf(folder, path);
    if (!stats || catalog.at(id, path)?.stamp !== stampOf(stats)) missed.push(path);
  }
  return missed;
}

export function openPlanner(
  parts: IndexParts,
  home: string,
): { calls: PlannerCalls; close: () => Promise<void> } {
  const saves = watchSaves(Date.now());
  const longText = workerOnDemand<TextWork>('long-text', LONG_TEXT_IDLE_MS);
  let planners: typeof Planners | undefined;
  let history: History | undefined;

  async function openedHistory(): Promise<History> {
    if (history) return history;
    const place = await historyPlace(home);
    // Another call may have opened it meanwhile.
    return (history ??= openHistory(place));
  }

  // A history that cannot be opened or written must not stop indexing. The next write reports it.
  parts.updater.turnover.onReport((source, files) =>
    openedHistory()
      .then((opened) => followPages(parts, opened, source, files))
      .catch(() => {}),
  );

  async function using<Result>(
    work: (planners: typeof Planners, workspace: Workspace) => Promise<Result>,
  ): Promise<Result> {
    planners ??= await import('./planners.ts');
    try {
      return await work(planners, { parts, saves, longText, history: await openedHistory() });
    } catch (error) {
      throw explainDiskError(error);
    }
  }

  const calls: PlannerCalls = {
    planWrite: (...args) => using(({ planWrite }, workspace) => planWrite(workspace, ...args)),
    planAccept: (actor, id) =>
      using(({ asClient, planAccept }, workspace) =>
        asClient(workspace, actor, (job) => planAccept(job, id)),
      ),
    planUndo: (...args) =>
      using(({ planUndo }, workspace) => saves.whenSaved(() => planUndo(workspace, ...args))),
    planFix: (...args) =>
      using(({ planFix }, workspace) => saves.whenSaved(() => planFix(workspace, ...args))),
    versions: (actor, input) =>
      using(({ asClient, listVersions }, workspace) =>
        asClient(workspace, actor, (job) => listVersions(job, input)),
      ),
    async expectSaves(files) {
      for (const [id, scanner] of parts.scanners)
        scanner.expectSaves(pathsOf(files.filter(({ source }) => source === id)));
    },
    async takeIn({ files, saves: ownSaves }, expected) {
      saves.noteOwn(ownSaves);
      for (const [id, steps] of groupBy(files, ({ source }) => source)) {
        const source = parts.sources.get(id);
        const paths = pathsOf(steps).filter((path) => !isOffLimits(path));
        if (!source) continue;
        await parts.updater.update(
          source,
          paths.length > MANY_FILES ? await missedByWatcher(parts, source, paths) : paths,
        );
      }
      return straysAmong(parts, files, expected);
    },
  };
  return { calls, close: () => longText.close().finally(() => history?.db.close()) };
}
