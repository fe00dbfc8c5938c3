import type { Problem } from '../../contract/calls/sources.ts';
import { KB, SECOND_MS } from '../../contract/limits.ts';
import { areAtRest } from './at-rest.ts';
import type { WriteCatalog } from './catalog-writer.ts';
import type { IndexedSource } from '../catalog/config.ts';
import { formerEmbeds } from '../catalog/former-index.ts';
import { outdateSecrets, secretReleasesOf } from '../catalog/secrets.ts';
import { identityOf, isPluggedIn, statOf } from './disk.ts';
import { holdsLinks, isHeavy, isParsed } from '../formats/table.ts';
import type { Loaded, LoadJob } from './load-file.ts';
import { createParsePool, PARSERS } from './parse-pool.ts';
import type { FileMove, IndexHost, Screening, SyncParts, Update } from './parts.ts';
import { foldersAbove } from '../paths.ts';
import type { SearchEngine } from '../search/engine.ts';
import { type TurnoverLog, turnoverLog } from './turnover.ts';
import { takingTurns } from './walk.ts';

/** A batch is one transaction, and no call is answered during it. */
const BATCH = { files: 24, bytes: 96 * KB };
/** The first scan is quicker with few transactions. */
const FIRST_BATCH = { files: 128, bytes: 768 * KB };
/** Up to here, parsing in this thread takes less time than starting another. */
const INLINE_FILES = 200;
const INLINE_BYTES = 256 * KB;

/** A page that does not come to rest in this time stays hidden until its next change. */
const PATIENCE_MS = 5 * SECOND_MS;

export interface Updater {
  /** Makes the catalog agree with the disk about these files, present or gone. */
  update(source: IndexedSource, paths: string[], onBatch?: (files: number) => void): Promise<void>;
  /** Reads again the files whose secrets are not masked as the owner's releases now say. */
  remask(source: IndexedSource): Promise<void>;
  /** Drops all that is known of a source that the owner has removed. */
  purge(source: string): Promise<void>;
  isAvailable(source: IndexedSource): boolean;
  /** The files that have become problems since this was last asked. */
  takeProblems(): Problem[];
  turnover: TurnoverLog;
  close(): Promise<void>;
}

type Deps = Pick<SyncParts, 'sources' | 'sql' | 'catalog' | 'folders' | 'secretKey' | 'scanners'> & {
  engine: Pick<SearchEngine, 'makeRoom'>;
  write: WriteCatalog;
  screening: Screening;
  host: Pick<IndexHost, 'filesMoved' | 'statusChanged'>;
  closing: AbortSignal;
};

type Load = (jobs: LoadJob[]) => Promise<Loaded[]>;

let loadingHere: Promise<Load> | undefined;
/** A start that finds no changed file does without the parsers. */
const inlineLoad = (): Promise<Load> =>
  (loadingHere ??= import('./load-file.ts').then(({ loadFiles }) => loadFiles));

const EARLIER_PATHS = `
  SELECT identity, f.path FROM json_each(?1) CROSS JOIN files f ON identity = value AND +source = ?2
  UNION ALL SELECT identity, d.path FROM json_each(?1) CROSS JOIN departed d ON identity = value AND +source = ?2`;

function newProblemOf({ source, path, known, loaded }: Update): Problem[] {
  const reason = 'reason' in loaded ? loaded.reason : undefined;
  return reason && reason !== known?.problem ? [{ source, path, reason }] : [];
}

const digestIn = ({ loaded }: Update): string | null => ('file' in loaded ? loaded.file.digest : null);
const isEmptied = ({ loaded }: Update): boolean => 'file' in loaded && loaded.file.size === 0;

function* batchesOf(
  root: string,
  formats: readonly string[],
  paths: string[],
  most: typeof BATCH,
): Generator<{ paths: string[]; heavy: boolean }> {
  let batch = { paths: [] as string[], heavy: false };
  let bytes = 0;
  for (const path of paths) {
    const size = isParsed(path, formats) ? (statOf(root, path)?.size ?? 0) : 0;
    batch.paths.push(path);
    bytes += size;
    batch.heavy ||= bytes > INLINE_BYTES || (isHeavy(path) && size > 0);
    if (batch.paths.length < most.files && bytes < most.bytes) continue;
    yield batch;
    [batch, bytes] = [{ paths: [], heavy: false }, 0];
  }
  if (batch.paths.length > 0) yield batch;
}

export function createUpdater(deps: Deps): Updater {
  const { sources, sql, catalog, folders, scanners, engine, write, screening, host, closing } = deps;
  const pool = createParsePool();
  const problems: Problem[] = [];
  const turnover = turnoverLog((source) => scanners.get(source)?.isBusy() ?? false);
  const isAvailable = ({ id, folder }: IndexedSource): boolean =>
    isPluggedIn(folder, folders.rootIdentity(id));

  /** New paths of files that the catalog knows, or lately knew, by another. */
  function movesAmong(source: IndexedSource, updates: Update[]): FileMove[] {
    const arrivals = new Map(
      updates.flatMap(({ path, known, loaded }) =>
        !known && loaded.outcome === 'parsed' ? [[loaded.file.identity, path]] : [],
      ),
    );
    const earlier = sql.all<{ identity: string; path: string }>(
      EARLIER_PATHS,
      JSON.stringify([...arrivals.keys()]),
      source.id,
    );
    return earlier.flatMap(({ identity, path: from }): FileMove[] => {
      const to = arrivals.get(identity) ?? from;
      const stats = statOf(source.folder, from);
      const isHardLink = stats !== null && identityOf(stats) === identity && stats.nlink > 1;
      return to === from || isHardLink ? [] : [[source.id, from, to]];
    });
  }

  /** A page that cannot be read keeps hiding what it embedded, also through a rebuild. */
  function withFormerEmbeds(update: Update): Update {
    const { known, loaded } = update;
    if (known || loaded.outcome !== 'problem') return update;
    return {
      ...update,
      loaded: { ...loaded, embeds: [...(loaded.embeds ?? []), ...formerEmbeds(sql, update)] },
    };
  }

  /** `overtaken` are the paths that another update changed while these were being read. */
  async function readBatch(
    source: IndexedSource,
    paths: string[],
    load: Load,
  ): Promise<{ updates: Update[]; overtaken: string[] }> {
    const before = catalog.atEach(source.id, paths);
    const jobs = paths.map((path) => ({
      root: source.folder,
      path,
      logseq: source.logseq,
      formats: sources.get(source.id)?.formats ?? [],
      releases: secretReleasesOf(deps, { source: source.id, path }),
      digest: before.get(path)?.digest ?? null,
    }));
    const pause = takingTurns();
    const results = await load(jobs);
    await pause();
    // After the reading, so that a folder renamed meanwhile is not missed.
    await folders.meet(source, new Set(paths.flatMap(foldersAbove)));
    closing.throwIfAborted();
    const current = sources.get(source.id);
    if (current?.folder !== source.folder || !isAvailable(source)) return { updates: [], overtaken: [] };

    const now = catalog.atEach(source.id, paths);
    const overtaken: string[] = [];
    const updates = jobs.flatMap(({ path, digest }, at): Update[] => {
      const [known, loaded] = [now.get(path), results[at]];
      if ((known?.digest ?? null) !== digest) overtaken.push(path);
      else if (loaded && (known || loaded.outcome !== 'gone'))
        return [withFormerEmbeds({ source: source.id, path, known, loaded })];
      return [];
    });
    return { updates, overtaken };
  }

  function store(source: IndexedSource, updates: Update[]): void {
    if (updates.length === 0) return;
    const moves = movesAmong(source, updates);
    write(updates, screening.before(source.id, updates, moves));
    problems.push(...updates.flatMap(newProblemOf));
    turnover.note(source.id, updates, moves);
    if (moves.length > 0) host.filesMoved(moves);
    if (updates.some(({ loaded }) => loaded.outcome !== 'same')) host.statusChanged();
  }

  /** A private page that seems to have lost its mark may be half saved, so it is taken in only once it is at rest. */
  async function updateBatch(source: IndexedSource, paths: string[], load: Load): Promise<void> {
    const deadline = performance.now() + PATIENCE_MS;
    let rested = new Map<string, string | null>();
    const mustWait = (update: Update): boolean =>
      screening.wouldUncover(update) && (isEmptied(update) || rested.get(update.path) !== digestIn(update));

    for (let left = paths; left.length > 0;) {
      const { updates, overtaken } = await readBatch(source, left, load);
      const held = updates.filter(mustWait);
      store(
        source,
        updates.filter((update) => !held.includes(update)),
      );

      const awaited = performance.now() < deadline ? held.filter((update) => !isEmptied(update)) : [];
      const awaitedPaths = awaited.map(({ path }) => path);
      const isAtRest = await areAtRest(source.folder, awaitedPaths, closing);
      rested = new Map(isAtRest ? awaited.map((update) => [update.path, digestIn(update)]) : []);
      left = [...overtaken, ...awaitedPaths];
    }
  }

  async function updateAll(
    source: IndexedSource,
    paths: string[],
    onBatch?: (files: number) => void,
  ): Promise<void> {
    const most = scanners.get(source.id)?.hasCaughtUp() ? BATCH : FIRST_BATCH;
    const batches = batchesOf(source.folder, sources.get(source.id)?.formats ?? [], paths, most);
    const many = paths.length > INLINE_FILES;
    async function lane(): Promise<void> {
      const pause = takingTurns();
      for (const batch of batches) {
        while (engine.makeRoom()) await pause();
        await pause();
        const load = many || batch.heavy ? pool.load : await inlineLoad();
        await updateBatch(source, batch.paths, load);
        onBatch?.(batch.paths.length);
      }
    }
    // Two batches for each parser, so that it has the next while its last is being stored.
    await Promise.all(Array.from({ length: many ? PARSERS * 2 : 1 }, lane));
  }

  return {
    async update(source, paths, onBatch) {
      const unique = [...new Set(paths)];
      // Pages first: a hidden one must be known before the attachments that it embeds.
      await updateAll(
        source,
        unique.filter((path) => holdsLinks(path)),
        onBatch,
      );
      await updateAll(
        source,
        unique.filter((path) => !holdsLinks(path)),
        onBatch,
      );
    },
    remask: (source) => updateAll(source, outdateSecrets(deps, source.id)),
    async purge(source) {
      const pause = takingTurns();
      while (!sources.has(source)) {
        closing.throwIfAborted();
        const rows = catalog.byIds(
          sql.column('SELECT id FROM files WHERE source = ? LIMIT ?', source, BATCH.files),
        );
        if (rows.length === 0) break;
        write(
          rows.map((known) => ({ source, path: known.path, known, loaded: { outcome: 'gone' } })),
          screening.purged,
        );
        await pause();
      }
      for (const table of ['departed', 'obstacles']) sql.run(`DELETE FROM ${table} WHERE source = ?`, source);
    },
    isAvailable,
    takeProblems: () => problems.splice(0),
    turnover,
    close: pool.close,
  };
}
