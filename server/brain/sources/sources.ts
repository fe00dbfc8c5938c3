import { basename } from 'node:path';
import type {
  FolderCount,
  FormatCount,
  IndexStatus,
  Source,
  SourceSettings,
  PrivatePage,
  WithheldFile,
} from '../../contract/calls/sources.ts';
import { AppError } from '../../contract/errors.ts';
import type { Context } from '../../state/context.ts';
import type { State } from '../../state/schema.ts';
import type { StoredSource } from '../../state/sources.ts';
import type { FileMove } from '../sync/parts.ts';
import { addSource, type NewSource } from './add-source.ts';
import { countFormats, formatNames, offerFormats } from './further-formats.ts';
import { releasesFor } from '../gate/releases.ts';
import type { Withheld } from '../gate/withheld.ts';
import { type LiveIndex, startLiveIndex } from './live-index.ts';

export interface Sources {
  index: LiveIndex;
  add(source: NewSource): Promise<Source>;
  update(id: string, settings: Partial<SourceSettings>): Promise<Source>;
  /** Its files stay as they are. */
  remove(id: string): Promise<void>;
  list(): Promise<Source[]>;
  folders(id: string, parent: string): Promise<FolderCount[]>;
  formats(id: string): Promise<FormatCount[]>;
  /** Starts the one notice of further formats. An offer that fails, or is cut short, is made at the next start. */
  offerFormats(): void;
  privatePages(id: string): Promise<PrivatePage[]>;
  withheld(id: string): Promise<WithheldFile[]>;
  /** Gives the paths of the files that it released. */
  release(id: string, path: string): Promise<string[]>;
  status(): Promise<IndexStatus>;
  /** Starts a scan; `status` says when it has ended. */
  rescan(): Promise<void>;
  /** Resolves when every change made so far has been indexed. */
  indexed(): Promise<void>;
  setOnBattery(onBattery: boolean): void;
  /** Hears of each file that has a new path, whoever moved it. */
  onMoved(listener: (...move: FileMove) => void): void;
  close(): Promise<void>;
}

function sourceIn({ sources }: State, id: string): StoredSource {
  const source = sources.find((each) => each.id === id);
  if (source) return source;
  throw new AppError(
    'source_not_found',
    `There is no source "${id}".`,
    'See the sources with: brainstem sources list',
  );
}

export async function openSources(context: Context): Promise<Sources> {
  const { store } = context;
  const moveListeners: ((...move: FileMove) => void)[] = [];
  const live = startLiveIndex(context, (move) => moveListeners.forEach((listener) => listener(...move)));
  const closing = new AbortController();
  let offering = Promise.resolve();

  async function describe(id: string): Promise<Source> {
    const { released: _released, formatsOffered: _offered, ...source } = sourceIn(store.state, id);
    await live.configured();
    return { ...source, name: basename(source.folder), ...(await live.ask((worker) => worker.counts(id))) };
  }

  async function withheld(id: string): Promise<Withheld[]> {
    await live.configured();
    return live.ask((worker) => worker.withheld(sourceIn(store.state, id).id));
  }

  return {
    index: live,
    add: async (source) => describe(await addSource(context, source)),
    async update(id, settings) {
      const formats = settings.formats && { formats: formatNames(settings.formats) };
      await store.update((draft) => Object.assign(sourceIn(draft, id), settings, formats));
      return describe(id);
    },
    remove: (id) =>
      store.update((draft) => draft.sources.splice(draft.sources.indexOf(sourceIn(draft, id)), 1)),
    list: () => Promise.all(store.state.sources.map(({ id }) => describe(id))),
    folders: async (id, parent) => live.ask((worker) => worker.folders(sourceIn(store.state, id).id, parent)),
    formats: async (id) => countFormats(sourceIn(store.state, id).folder),
    offerFormats() {
      offering = offerFormats(context, closing.signal).catch(() => {});
    },
    privatePages: async (id) => live.ask((worker) => worker.privatePages(sourceIn(store.state, id).id)),
    withheld: async (id) => (await withheld(id)).map(({ causes: _causes, ...file }) => file),
    async release(id, path) {
      const { files, releases } = releasesFor(await withheld(id), path);
      await store.update((draft) => sourceIn(draft, id).released.push(...releases));
      await live.configured();
      return files;
    },
    status: () => live.ask((worker) => worker.status()),
    rescan: () => live.ask((worker) => worker.rescan()),
    indexed: () => live.ask((worker) => worker.catchUp()),
    setOnBattery: live.setOnBattery,
    onMoved: (listener) => void moveListeners.push(listener),
    async close() {
      closing.abort();
      await offering;
      await live.close();
    },
  };
}
