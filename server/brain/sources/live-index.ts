import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { type Fence, foldPath } from '../../access/fence.ts';
import type { Context } from '../../state/context.ts';
import type { State } from '../../state/schema.ts';
import type { IndexCalls } from '../index/calls.ts';
import type { FolderMove, IndexConfig } from '../catalog/config.ts';
import { type IndexThread, startIndexThread } from '../index/index-thread.ts';
import type { Queries, QueryName } from '../queries/table.ts';
import { answerIn, type Seen } from '../gate/shown.ts';
import type { FileMove } from '../sync/parts.ts';
import { fenceAfter, followMove, hiddenFromAnyone, isStillFollowed } from './hidden-folders.ts';
import { hiddenNotice, problemsNotice, withheldNotice } from './notices.ts';
import { moveReleases } from '../gate/releases.ts';

/** Calls `ask` when the query may start, with the fence that holds then. */
type Admit = (ask: (fence: Fence) => Promise<Seen<unknown>>) => Promise<Seen<unknown>>;

/** The index worker, kept in step with the store in both directions. */
export interface LiveIndex extends IndexThread {
  /** Asks from behind a fence, which is kept up with the hidden folders that move meanwhile. */
  fenced<Answer>(fence: Fence, call: (worker: IndexCalls, fence: Fence) => Promise<Answer>): Promise<Answer>;
  /** `onSeen` hears what passed the gate. */
  queries(admit: Admit, onSeen?: (seen: Seen<unknown>) => void): Queries;
  /** Resolves when the worker has taken in the settings as they now are. */
  configured(): Promise<void>;
  setOnBattery: (onBattery: boolean) => void;
}

function configOf(state: State, home: string, onBattery: boolean): IndexConfig {
  const { semantic, modelFolder, addresses } = state.settings;
  return {
    sources: state.sources.map((source) => ({
      id: source.id,
      folder: source.folder,
      logseq: source.kind === 'logseq',
      formats: source.formats,
      templateFolder: source.templateFolder,
      daily: { dailyFolder: source.dailyFolder, dailyFormat: source.dailyFormat },
      released: source.released,
      hidden: hiddenFromAnyone(state, source.id),
      neverShared: source.hiddenFolders,
    })),
    semantic: {
      enabled: semantic,
      modelFolder,
      hub: addresses.modelHub,
      downloads: join(home, 'models'),
      onBattery,
    },
  };
}

export function startLiveIndex({ store, home, emit }: Context, onMoved: (move: FileMove) => void): LiveIndex {
  let onBattery = false;
  let config = configOf(store.state, home, onBattery);
  let configuring = Promise.resolve();
  /** Calls in flight carry fences from before these. */
  let moves: FolderMove[] = [];

  async function hide(move: FolderMove): Promise<void> {
    let added: string[] = [];
    const saved = store.update((draft) => (added = followMove(draft, move)));
    if (added.length > 0) {
      moves = [...moves, move];
      emit({ type: 'notice', notice: hiddenNotice(move, added) });
    }
    await saved;
  }

  /** A file that is hidden by its own name stays hidden as a folder does. That holds in memory even if it cannot be saved. */
  function followHiddenFiles(files: FileMove[]): void {
    const hidden = new Set(
      config.sources.flatMap(({ id, hidden }) => hidden.map((path) => `${id}/${foldPath(path)}`)),
    );
    for (const [source, from, to] of files) {
      if (hidden.has(`${source}/${foldPath(from)}`))
        hide({ from: { source, path: from }, to: { source, path: to } }).catch(() => {});
    }
  }

  const thread = startIndexThread(home, () => config, {
    hide,
    filesMoved(files) {
      followHiddenFiles(files);
      files.forEach(onMoved);
      // If this cannot be saved, the files are only withheld again.
      store.update((draft) => moveReleases(draft, files)).catch(() => {});
    },
    withheldFound([first, ...others]) {
      if (first) emit({ type: 'notice', notice: withheldNotice([first, ...others]) });
    },
    problemsFound([first, ...others]) {
      if (first) emit({ type: 'notice', notice: problemsNotice([first, ...others]) });
    },
    statusChanged: () => emit({ type: 'changed', topic: 'sources' }),
  });

  function reconfigure(): void {
    const latest = configOf(store.state, home, onBattery);
    if (isDeepStrictEqual(latest, config)) return;
    config = latest;
    configuring = thread.ask((worker) => worker.configure(config));
    // A worker that failed is replaced by one that starts from the latest settings.
    configuring.catch(() => {});
  }

  const stopListening = store.onChange((state) => {
    const followed = moves.filter((move) => isStillFollowed(state, move));
    if (followed.length < moves.length) moves = followed;
    reconfigure();
  });

  /** The call that first meets a renamed hidden folder is asked again, with that folder behind the fence. */
  async function fenced<Answer>(
    fence: Fence,
    call: (worker: IndexCalls, fence: Fence) => Promise<Answer>,
  ): Promise<Answer> {
    for (;;) {
      const known = moves;
      const current = fenceAfter(known, fence, (source) => hiddenFromAnyone(store.state, source));
      const answer = thread.ask((worker) => call(worker, current));
      await answer.catch(() => {});
      if (moves === known) return answer;
    }
  }

  return {
    ask: thread.ask,
    fenced,
    queries(admit, onSeen) {
      async function ask(name: QueryName, ...args: unknown[]): Promise<unknown> {
        const seen = await admit((fence) =>
          fenced(fence, (worker, current) => worker.runQuery(current, name, args)),
        );
        onSeen?.(seen);
        return answerIn(seen);
      }
      // A proxy, so that the main thread need not load the queries' code to learn their names.
      return new Proxy({} as Queries, { get: (_, name: QueryName) => ask.bind(null, name) });
    },
    configured: () => configuring,
    setOnBattery(value) {
      onBattery = value;
      reconfigure();
    },
    async close() {
      stopListening();
      await thread.close();
    },
  };
}
