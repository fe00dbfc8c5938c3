import type { Change, FileDiff, UndoReport } from '../../contract/calls/changes.ts';
import { AppError } from '../../contract/errors.ts';
import { slugOf } from '../formats/slug.ts';
import type { ChangeLog, Entry } from './history/change-log.ts';
import type { ChangeDeps } from './pipeline.ts';
import { headlineOf } from './step.ts';

/** What the owner can do with the changes that clients made. */
export interface Changes {
  list(query: Parameters<ChangeLog['list']>[0]): Change[];
  diff(id: string): Promise<FileDiff[]>;
  undo(id: string): Promise<Change>;
  undoSince(id: string): Promise<UndoReport>;
  fixLinks(id: string): Promise<Change>;
  paused(): string[];
  allowMore(connectionId: string): void;
}

const isBackMessage = (id: string): string =>
  `It was undone, and is back. Unless you did that, run \`brainstem mcp admin undo ${id}\`, and then this undo again.`;

export function ownerChanges({ context, history, planner, pipeline, caughtUp }: ChangeDeps): Changes {
  const { store, now, emit } = context;
  const { log, refs, limit } = history;

  function describe(entry: Entry): Change {
    const { id, at, connectionId, clientName, tool, source, files, summary, unseen, undoneAt } = entry;
    const stalePaths = entry.staleLinks.flatMap(({ page }) => refs.locate(page)?.path ?? []);
    const staleLinks = [...new Set(stalePaths)].map(slugOf);
    const about = { source, ...headlineOf(entry.kind, entry), files, summary, unseen };
    return { id: String(id), at, connectionId, clientName, tool, ...about, undoneAt, staleLinks };
  }

  /** Plans and commits an undo or a fix, which is recorded below the change that it belongs to. */
  async function amend(id: string, how: 'planUndo' | 'planFix'): Promise<Change> {
    await pipeline.indexed(log.get(id).connectionId);
    await caughtUp();
    await pipeline.withPlan(
      () => planner.ask((worker) => worker[how](store.state.sources, id)),
      async (plan) => {
        const { id: parent, connectionId, clientName, tool } = log.get(id);
        if (plan.steps.length > 0)
          return pipeline.commit({ ...plan, parent, at: now(), connectionId, clientName, tool });
        if (plan.kind === 'undo') log.setUndone(parent, now());
        else log.setStaleLinks(parent, []);
        emit({ type: 'changed', topic: 'changes' });
        return parent;
      },
    );
    return describe(log.get(id));
  }

  /** Whether an undone change is in its pages again. Git may have brought it back, or the owner may have typed it. */
  async function isBack(id: string): Promise<boolean> {
    await caughtUp();
    try {
      await planner.ask((worker) => worker.planUndo(store.state.sources, id));
      return true;
    } catch (error) {
      if (error instanceof AppError) return false;
      throw error;
    }
  }

  return {
    list: (query) => log.list(query).map(describe),
    diff: (id) => pipeline.writer.use((calls) => calls.diff(id)),
    undo: (id) => amend(id, 'planUndo'),
    async undoSince(first) {
      const report: UndoReport = { undone: [], refused: [] };
      for (const { id, slug, summary, undoneAt } of log.since(log.get(first)).map(describe)) {
        if (undoneAt !== null) {
          if (await isBack(id)) report.refused.push({ id, slug, summary, message: isBackMessage(id) });
          continue;
        }
        try {
          await amend(id, 'planUndo');
          report.undone.push(id);
        } catch (error) {
          if (!(error instanceof AppError)) throw error;
          if (error.code !== 'already_undone')
            report.refused.push({ id, slug, summary, message: error.message });
        }
      }
      return report;
    },
    fixLinks: (id) => amend(id, 'planFix'),
    paused: () => limit.paused(),
    allowMore(connectionId) {
      limit.allowMore(connectionId);
      emit({ type: 'changed', topic: 'changes' });
    },
  };
}
