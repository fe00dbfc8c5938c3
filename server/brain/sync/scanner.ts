import type { Problem, Progress } from '../../contract/calls/sources.ts';
import { SECOND_MS } from '../../contract/limits.ts';
import { isDamage } from '../catalog/damage.ts';
import type { IndexedSource } from '../catalog/config.ts';
import { messageOf, refusalOf, rootIdentityOf } from './disk.ts';
import { createLane } from './lane.ts';
import type { IndexHost, Screening, SyncParts } from './parts.ts';
import { runScan } from './scan.ts';
import { hearEvents } from './walk.ts';
import { createWatcher, type Watcher } from './watcher.ts';

/** One save is several events. */
const GATHER_MS = 25;
/** A program that saves this many files in that time is left to finish, up to a flood, so as not to slow it down. */
const BURST_EVENTS = 50;
/**
 * The system drops events past a few thousand without saying so. Brainstem's own saves come at a pace that it can
 * report, so they count only if this many have piled up unheard.
 */
const FLOOD_EVENTS = 2000;
const ROOT_CHECK_MS = 2 * SECOND_MS;
const TROUBLED_RETRY_MS = 60 * SECOND_MS;

const UNPLUGGED =
  'The folder cannot be found. Plug its drive in or put it back: its pages return by themselves.';
const unwatched = (code: string): string =>
  `Changes cannot be watched (${code}), so search catches up once a minute. On Linux, raise fs.inotify.max_user_watches.`;

/** Keeps the catalog in step with one source for as long as it is one. */
export interface Scanner {
  /** Looks at every file again. */
  rescan(): void;
  /** Resolves when the catalog has every change made so far. A file that never rests does not hold it up. */
  catchUp(): Promise<void>;
  /** Names the files that a large change is writing, in place of any that were named before. */
  expectSaves(paths: string[]): void;
  /** Starts a scan if the source's folder is gone, or is another than it was. */
  checkRoot(): void;
  isBusy(): boolean;
  /** Whether every page has been looked at since the start. */
  hasCaughtUp(): boolean;
  /** Whether it has caught up and would hear of any change. */
  isInStep(): boolean;
  progress(): Progress[];
  /** What is wrong with the source as a whole. */
  problems(): Problem[];
  /** The paths that it could not look into. */
  unread: ReadonlySet<string>;
  stop(): Promise<void>;
}

type Deps = Pick<SyncParts, 'sources' | 'sql' | 'catalog' | 'folders' | 'updater'> & {
  host: IndexHost;
  screening: Screening;
};

export function startScanner(source: IndexedSource, deps: Deps): Scanner {
  const { updater, host } = deps;
  const stopping = new AbortController();
  const underway = new Set<Progress>();
  const unread = new Set<string>();
  const touched = new Set<string>();
  let expected = new Set<string>();
  /** `lately` counts all events of this wait, and `unexpected` the others' since the last scan of changes. */
  const events = { lately: 0, unexpected: 0, isFlood: false };
  let caughtUp = false;
  let trouble: string | null = null;
  let retry: NodeJS.Timeout | undefined;
  let gathering: NodeJS.Timeout | undefined;

  const problems = (): Problem[] => (trouble ? [{ source: source.id, path: '', reason: trouble }] : []);

  function setTrouble(reason: string | null, retryMs = TROUBLED_RETRY_MS): void {
    clearTimeout(retry);
    if (reason) retry = setTimeout(whole.request, retryMs);
    if (reason === trouble) return;
    trouble = reason;
    host.statusChanged();
    if (reason) host.problemsFound(problems());
  }

  async function scan(paths: string[]): Promise<void> {
    const { signal } = stopping;
    if (signal.aborted) return;
    const isWhole = paths.includes('');
    const progress = { done: 0, total: 0 };
    underway.add(progress);
    try {
      if (!updater.isAvailable(source)) {
        caughtUp = false;
        watcher.uncover('');
        return setTrouble(refusalOf(source.folder) ?? UNPLUGGED, ROOT_CHECK_MS);
      }
      if (isWhole) watcher.failure = null;
      if (!caughtUp) deps.screening.recallHidden(source);
      const obstacles = await runScan({ source, paths, watcher, unread, progress, signal }, deps);
      await updater.turnover.report(source.id);
      // What the first scan meets may have been there for long, so no later scan takes it for a new name.
      if (isWhole && !caughtUp) updater.turnover.forget(source.id);
      const found = [...obstacles, ...updater.takeProblems()];
      if (found.length > 0) host.problemsFound(found);
      deps.screening.announce();
      if (isWhole) caughtUp = true;
      if (isWhole || (watcher.failure && !trouble)) setTrouble(watcher.failure && unwatched(watcher.failure));
      if (isWhole || obstacles.length > 0) host.statusChanged();
    } catch (error) {
      if (signal.aborted) return;
      if (isDamage(error)) host.damaged();
      else setTrouble(`Indexing stopped, and will be tried again in a minute: ${messageOf(error)}`);
    } finally {
      underway.delete(progress);
    }
  }

  // Two lanes, so that a saved file does not wait for a long scan.
  const whole = createLane(() => scan(['']));
  const changes = createLane(async () => {
    const paths = events.isFlood ? [''] : [...touched];
    touched.clear();
    events.unexpected = 0;
    events.isFlood = false;
    if (paths.includes('')) whole.request();
    else if (paths.length > 0) await scan(paths);
  });
  const watcher: Watcher = createWatcher(source.folder, (path) => {
    gathering ??= gather();
    if (events.isFlood) return;
    touched.add(path);
    events.lately++;
    if (!expected.has(path)) events.unexpected++;
    events.isFlood = Math.max(events.lately, events.unexpected) >= FLOOD_EVENTS;
  });

  function gather(): NodeJS.Timeout {
    events.lately = 0;
    return setTimeout(() => {
      if (events.lately < BURST_EVENTS) stopGathering();
      else gathering = gather();
    }, GATHER_MS);
  }

  function stopGathering(): void {
    clearTimeout(gathering);
    gathering = undefined;
    changes.request();
  }

  const isBusy = (): boolean => gathering !== undefined || changes.isBusy() || whole.isBusy();

  // No watcher hears that a folder above the root was renamed, or that another folder has taken the root's place.
  let root = rootIdentityOf(source.folder);
  function checkRoot(): void {
    const current = rootIdentityOf(source.folder);
    if (current === root) return;
    root = current;
    caughtUp = false;
    whole.request();
  }
  const checking = setInterval(checkRoot, ROOT_CHECK_MS).unref();

  async function catchUp(): Promise<void> {
    checkRoot();
    await hearEvents();
    stopGathering();
    await changes.caughtUp();
    await whole.caughtUp();
  }

  whole.request();
  return {
    rescan: whole.request,
    expectSaves: (paths) => void (expected = new Set(paths)),
    checkRoot,
    catchUp,
    isBusy,
    hasCaughtUp: () => caughtUp,
    isInStep: () => caughtUp && !trouble && !isBusy(),
    progress: () => [...underway],
    problems,
    unread,
    async stop() {
      stopping.abort();
      await catchUp();
      watcher.uncover('');
      clearTimeout(retry);
      clearTimeout(gathering);
      clearInterval(checking);
    },
  };
}
