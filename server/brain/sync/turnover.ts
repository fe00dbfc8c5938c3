import { SECOND_MS } from '../../contract/limits.ts';
import type { FileMove, Update } from './parts.ts';

/** A program that renames by copying and deleting may do the two in different scans. */
const KEPT_MS = 5 * SECOND_MS;

export interface SeenFile {
  path: string;
  digest: string;
  at: number;
}

export interface Turnover {
  /** `isRenamed` when the file is known by its identity, and has been followed by that. */
  arrived: (SeenFile & { isRenamed: boolean })[];
  departed: (SeenFile & { updatedAt: number })[];
}

/** The files that lately entered or left the catalog. */
export interface TurnoverLog {
  note(source: string, updates: Update[], moves: FileMove[]): void;
  /** Before a scan, unless another is under way. */
  forgetOld(source: string): void;
  /** After a scan. */
  report(source: string): Promise<void>;
  onReport(listener: (source: string, turnover: Turnover) => Promise<void>): void;
}

export function turnoverLog(): TurnoverLog {
  const bySource = new Map<string, Turnover>();
  let listener: Parameters<TurnoverLog['onReport']>[0] | undefined;

  return {
    note(source, updates, moves) {
      const turnover = bySource.get(source) ?? { arrived: [], departed: [] };
      const at = performance.now();
      for (const { path, known, loaded } of updates) {
        if (known?.digest && loaded.outcome === 'gone')
          turnover.departed.push({ path, digest: known.digest, at, updatedAt: known.updatedAt });
        else if (!known && loaded.outcome === 'parsed' && loaded.file.digest)
          turnover.arrived.push({
            path,
            digest: loaded.file.digest,
            at,
            isRenamed: moves.some(([, , to]) => to === path),
          });
      }
      bySource.set(source, turnover);
    },
    forgetOld(source) {
      const turnover = bySource.get(source);
      if (!turnover) return;
      const isRecent = ({ at }: SeenFile): boolean => performance.now() - at < KEPT_MS;
      turnover.arrived = turnover.arrived.filter(isRecent);
      turnover.departed = turnover.departed.filter(isRecent);
    },
    async report(source) {
      const turnover = bySource.get(source);
      if (turnover?.arrived.length) await listener?.(source, turnover);
    },
    onReport: (next) => void (listener = next),
  };
}
