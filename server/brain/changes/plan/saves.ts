import type { Stats } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { AppError } from '../../../contract/errors.ts';
import { MINUTE_MS, SECOND_MS } from '../../../contract/limits.ts';
import { fileAt, readText, saveIdOf } from '../source-folder.ts';
import type { Step } from '../step.ts';

/**
 * An editor empties a file and then writes it, which on a slow drive takes a second. Nothing tells a save that has
 * paused from one that has ended, except that the file stays as it is for longer than that.
 */
const QUIET_MS = 1150;
/** An empty file is seldom a finished one. */
const EMPTY_QUIET_MS = 2 * SECOND_MS;
/** How far a file's time may lag on a disk that keeps no fractions of a second. */
const COARSE_MS = 2 * SECOND_MS;
const PATIENCE_MS = 5 * SECOND_MS;
const LOOK_EVERY_MS = 20;
const IN_EDITOR_MS = 10 * MINUTE_MS;

export type SavedFile = Required<Pick<Step, 'savedAt' | 'isInEditor'>> & { text: string };

/** Keeps plans off files that are in the middle of being saved. */
export interface Saves {
  /** Null when there is no such file. It must be called within `whenSaved`. */
  read(folder: string, path: string): SavedFile | null;
  /** Runs `plan`, and again after a wait whenever it has met a file that may be half saved. */
  whenSaved<Result>(plan: () => Promise<Result>): Promise<Result>;
  /** Brainstem's own saves are whole from the start, so nothing waits for them. */
  noteOwn(saveIds: string[]): void;
}

class BeingSaved extends Error {
  constructor(
    readonly folder: string,
    readonly path: string,
  ) {
    super('A page is being saved.');
  }
}

export function watchSaves(startedAt: number): Saves {
  const own = new LRUCache<string, true>({ max: 20_000 });
  const inEditor = new LRUCache<string, true>({ max: 1000, ttl: IN_EDITOR_MS });

  function isOwnersWithin(stats: Stats, spanMs: number): boolean {
    const isRecent = stats.mtimeMs >= startedAt && Math.abs(Date.now() - stats.mtimeMs) < spanMs;
    return isRecent && !own.has(saveIdOf(stats));
  }

  function mayBeHalfSaved(stats: Stats | undefined): boolean {
    if (!stats) return false;
    const quietMs = stats.size === 0 ? EMPTY_QUIET_MS : QUIET_MS;
    return isOwnersWithin(stats, quietMs + (stats.mtimeMs % SECOND_MS === 0 ? COARSE_MS : 0));
  }

  async function untilSaved({ folder, path }: BeingSaved, deadline: number): Promise<void> {
    do {
      if (performance.now() > deadline) {
        throw new AppError(
          'revision_conflict',
          "The owner's editor keeps saving this page. Nothing was written.",
          'Retry in a few seconds.',
        );
      }
      await sleep(LOOK_EVERY_MS);
    } while (mayBeHalfSaved(fileAt(folder, path)));
  }

  return {
    noteOwn: (saveIds) => saveIds.forEach((id) => own.set(id, true)),
    read(folder, path) {
      const stats = fileAt(folder, path);
      if (!stats) return null;
      if (mayBeHalfSaved(stats)) throw new BeingSaved(folder, path);
      const text = readText(folder, path);
      if (text === null || fileAt(folder, path)?.mtimeMs !== stats.mtimeMs)
        throw new BeingSaved(folder, path);
      if (isOwnersWithin(stats, IN_EDITOR_MS)) inEditor.set(join(folder, path), true);
      return { text, savedAt: stats.mtimeMs, isInEditor: inEditor.has(join(folder, path)) };
    },
    async whenSaved(plan) {
      let deadline: number | undefined;
      for (;;) {
        try {
          return await plan();
        } catch (error) {
          if (!(error instanceof BeingSaved)) throw error;
          deadline ??= performance.now() + PATIENCE_MS;
          await untilSaved(error, deadline);
        }
      }
    },
  };
}
