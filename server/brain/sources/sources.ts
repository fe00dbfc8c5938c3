import { basename, dirname } from 'node:path';
import type {
  AddedSource,
  FolderCount,
  FormatCount,
  IndexStatus,
  Places,
  SettingsPreview,
  Source,
  SourceSettings,
  PrivatePage,
  WithheldFile,
} from '../../contract/calls/sources.ts';
import type { Context } from '../../state/context.ts';
import { type FormerSource, type Landmarks, sourceIn, type StoredSource } from '../../state/sources.ts';
import type { FileMove } from '../sync/parts.ts';
import { addSource, type NewSource } from './add-source.ts';
import { countFormats, formatNames, offerFormats } from './further-formats.ts';
import { asListed, releasedIn, releasesFor, takeBack } from '../gate/releases.ts';
import type { Withheld } from '../gate/withheld.ts';
import { followHistory } from './follow-history.ts';
import { retire } from './former-sources.ts';
import { type LiveIndex, startLiveIndex } from './live-index.ts';
import { moveSource } from './move-source.ts';
import { checkedSettings, previewSettings } from './source-settings.ts';

export interface Sources {
  index: LiveIndex;
  add(source: NewSource): Promise<AddedSource>;
  move(id: string, folder: string): Promise<Source>;
  preview(id: string, places: Partial<Places>): Promise<SettingsPreview>;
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
  released(id: string): string[];
  /** Takes releases back, and gives their names. */
  withhold(id: string, path: string): Promise<string[]>;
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

/** The folder's own name, and where it lies if another source's folder has that name too. */
function nameOf({ folder }: StoredSource, sources: StoredSource[]): string {
  const name = basename(folder);
  const namesakes = sources.filter((each) => each.folder !== folder && basename(each.folder) === name);
  if (namesakes.length === 0) return name;
  const parent = basename(dirname(folder));
  const isEnough = parent !== '' && namesakes.every((each) => basename(dirname(each.folder)) !== parent);
  return `${name} in ${isEnough ? parent : dirname(folder)}`;
}

export async function openSources(context: Context): Promise<Sources> {
  const { store, now } = context;
  const moveListeners: ((...move: FileMove) => void)[] = [];
  const live = startLiveIndex(context, (move) => moveListeners.forEach((listener) => listener(...move)));
  const lastListed = new Map<string, Withheld[]>();
  const closing = new AbortController();
  let offering = Promise.resolve();
  const stopFollowing = followHistory(context);

  async function describe(id: string): Promise<Source> {
    const stored = sourceIn(store.state, id);
    const { released: _released, formatsOffered: _offered, key: _key, ...source } = stored;
    const name = nameOf(stored, store.state.sources);
    await live.configured();
    return { ...source, name, ...(await live.ask((worker) => worker.counts(id))) };
  }

  const landmarksOf = (id: string): Promise<Landmarks> =>
    live.ask((worker) => worker.landmarks(id, sourceIn(store.state, id).hiddenFolders));

  /** The sources that were removed, and then those whose folders cannot be found. */
  async function absent(): Promise<FormerSource[]> {
    const known = [...store.state.formerSources];
    for (const source of store.state.sources) {
      await live.configured();
      const { available } = await live.ask((worker) => worker.counts(source.id));
      if (!available) known.push({ ...source, landmarks: await landmarksOf(source.id) });
    }
    return known;
  }

  async function withheld(id: string): Promise<Withheld[]> {
    await live.configured();
    return live.ask((worker) => worker.withheld(sourceIn(store.state, id).id));
  }

  return {
    index: live,
    async add(source) {
      const { id, restored } = await addSource(context, source, absent);
      return { ...(await describe(id)), restored };
    },
    async move(id, folder) {
      // A source that was only just added has no landmarks until it has been read.
      await live.ask((worker) => worker.catchUp());
      await moveSource(context, id, folder, await landmarksOf(id));
      return describe(id);
    },
    preview: async (id, places) => previewSettings(sourceIn(store.state, id), places, now()),
    async update(id, typed) {
      const settings = await checkedSettings(sourceIn(store.state, id), typed, now());
      const formats = settings.formats && { formats: formatNames(settings.formats) };
      await store.update((draft) => Object.assign(sourceIn(draft, id), settings, formats));
      return describe(id);
    },
    async remove(id) {
      // Access must end even when the index cannot answer.
      const landmarks = await landmarksOf(id).catch(() => ({
        identity: null,
        notes: [],
        folders: [],
        hidden: [],
      }));
      await store.update((draft) => retire(draft, sourceIn(draft, id), landmarks));
    },
    list: () => Promise.all(store.state.sources.map(({ id }) => describe(id))),
    folders: async (id, parent) => live.ask((worker) => worker.folders(sourceIn(store.state, id).id, parent)),
    formats: async (id) => countFormats(sourceIn(store.state, id).folder),
    offerFormats() {
      offering = offerFormats(context, closing.signal).catch(() => {});
    },
    privatePages: async (id) => live.ask((worker) => worker.privatePages(sourceIn(store.state, id).id)),
    async withheld(id) {
      const listed = await withheld(id);
      lastListed.set(id, listed);
      return listed.map(({ causes: _causes, ...file }) => file);
    },
    async release(id, path) {
      const listed = lastListed.get(id) ?? [];
      const { files, releases } = releasesFor(asListed(await withheld(id), listed), path);
      await store.update((draft) => sourceIn(draft, id).released.push(...releases));
      await live.configured();
      return files;
    },
    released: (id) => releasedIn(sourceIn(store.state, id)),
    async withhold(id, path) {
      let names: string[] = [];
      await store.update((draft) => (names = takeBack(sourceIn(draft, id), path)));
      await live.configured();
      return names;
    },
    status: () => live.ask((worker) => worker.status()),
    rescan: () => live.ask((worker) => worker.rescan()),
    indexed: () => live.ask((worker) => worker.catchUp()),
    setOnBattery: live.setOnBattery,
    onMoved: (listener) => void moveListeners.push(listener),
    async close() {
      stopFollowing();
      closing.abort();
      await offering;
      await live.close();
    },
  };
}
