import type { Change, FileDiff, UndoReport } from '../../contract/calls/changes.ts';
import { AppError } from '../../contract/errors.ts';
import type { Context } from '../../state/context.ts';
import { slugOf } from '../formats/file-kind.ts';
import type { Writer } from './writer.ts';
import type { ChangeLog, Entry } from './change-log.ts';
import type { History } from './history.ts';
import type { Owner } from './undo.ts';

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

export function ownerChanges(
  { store, now, emit }: Context,
  { log, refs, limit }: History,
  writer: Writer,
): Changes {
  const owner = (): Owner => ({ sources: store.state.sources, now: now() });

  function describe({
    id,
    at,
    connectionId,
    clientName,
    tool,
    kind,
    source,
    undoneAt,
    ...entry
  }: Entry): Change {
    const stalePaths = entry.staleLinks.flatMap(({ page }) => refs.locate(page)?.path ?? []);
    return {
      id: String(id),
      at,
      connectionId,
      clientName,
      tool,
      kind: kind as Change['kind'],
      source,
      slug: slugOf((kind === 'create' || kind === 'restore' ? entry.to : entry.from) ?? ''),
      to: kind === 'move' ? slugOf(entry.to ?? '') : null,
      undoneAt,
      staleLinks: [...new Set(stalePaths)].map(slugOf),
    };
  }

  async function undo(id: string): Promise<Change> {
    await writer.use((calls) => calls.undo(owner(), id));
    return describe(log.get(id));
  }

  return {
    list: (query) => log.list(query).map(describe),
    diff: (id) => writer.use((calls) => calls.diff(id)),
    undo,
    async undoSince(first) {
      const report: UndoReport = { undone: [], refused: [] };
      for (const { id, slug } of log.since(log.get(first)).map(describe)) {
        try {
          await undo(id);
          report.undone.push(id);
        } catch (error) {
          if (!(error instanceof AppError)) throw error;
          report.refused.push({ id, slug, message: error.message });
        }
      }
      return report;
    },
    async fixLinks(id) {
      await writer.use((calls) => calls.fixLinks(owner(), id));
      return describe(log.get(id));
    },
    paused: () => limit.paused(),
    allowMore(connectionId) {
      limit.allowMore(connectionId);
      emit({ type: 'changed', topic: 'changes' });
    },
  };
}
