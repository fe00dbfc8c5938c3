import { SECOND_MS } from '../../contract/limits.ts';
import type { FileMove, Update } from './parts.ts';

/** A program that renames by copying and deleting may do the two in different scans. */
const KEPT_MS = 5 * SECOND_MS;
/** So many are a first index or an import, and are not worth keeping or comparing. */
const MOST_FILES = 20_000;

/** A file that lately entered or left the catalog. */
export interface SeenFile {
  path: string;
  digest: string;
  /** A `moved` file was known by its identity at another path, and has been followed by that. */
  event: 'arrived' | 'left' | 'moved';
  /** Of a file that has left, when it was last saved. */
  updatedAt?: number;
}

type Listener = (source: string, files: SeenFile[]) => Promise<void>;

export interface TurnoverLog {
  note(source: string, updates: Update[], moves: FileMove[]): void;
  /** Gives the listener the files noted since the last report, and the recent ones with the same bytes. */
  report(source: string): Promise<void>;
  forget(source: string): void;
  onReport(listener: Listener): void;
}

interface Turnover {
  /** The last event at each path. */
  recent: Map<string, SeenFile>;
  unreported: SeenFile[];
}

export function turnoverLog(isScanning: (source: string) => boolean): TurnoverLog {
  const bySource = new Map<string, Turnover>();
  let listener: Listener | undefined;

  function forgetLater(source: string, files: SeenFile[]): void {
    const timer = setTimeout(() => {
      if (isScanning(source)) return void timer.refresh();
      const recent = bySource.get(source)?.recent;
      for (const file of files) if (recent?.get(file.path) === file) recent.delete(file.path);
    }, KEPT_MS).unref();
  }

  return {
    note(source, updates, moves) {
      const turnover: Turnover = bySource.get(source) ?? { recent: new Map(), unreported: [] };
      bySource.set(source, turnover);
      const { recent, unreported } = turnover;
      if (recent.size >= MOST_FILES) return;
      function add(file: SeenFile): void {
        recent.set(file.path, file);
        unreported.push(file);
      }
      for (const { path, known, loaded } of updates) {
        // In a rebase, a file arrives with an older text first.
        const isNew = !known || recent.get(path)?.event === 'arrived';
        if (isNew && loaded.outcome === 'parsed' && loaded.file.digest)
          add({ path, digest: loaded.file.digest, event: 'arrived' });
        else if (known?.digest && loaded.outcome === 'gone' && recent.get(path)?.event !== 'moved')
          add({ path, digest: known.digest, event: 'left', updatedAt: known.updatedAt });
      }
      for (const [, from, to] of moves) {
        add({ path: from, digest: '', event: 'moved' });
        recent.delete(to);
      }
    },
    async report(source) {
      const turnover = bySource.get(source);
      if (!turnover?.unreported.length) return;
      if (turnover.recent.size >= MOST_FILES) return void bySource.delete(source);
      const news = turnover.unreported.splice(0);
      forgetLater(source, news);
      const digests = new Set(news.map(({ digest }) => digest));
      const files = [...turnover.recent.values()].filter(({ digest }) => digests.has(digest));
      if (files.some(({ event }) => event === 'arrived')) await listener?.(source, files);
    },
    forget: (source) => void bySource.delete(source),
    onReport: (next) => void (listener = next),
  };
}
