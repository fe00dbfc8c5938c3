import { foldPath } from '../../access/fence.ts';
import type { CacheDb } from '../catalog/cache-db.ts';
import type { Place } from '../catalog/config.ts';
import { transaction } from '../../platform/sqlite.ts';
import { sketchOf } from '../catalog/sketch.ts';
import { nameOf } from '../paths.ts';

const SCHEMA = `CREATE TABLE IF NOT EXISTS client_text (
  source TEXT, folded TEXT, is_new INTEGER NOT NULL, runs TEXT NOT NULL, PRIMARY KEY (source, folded)
) WITHOUT ROWID`;

const MOST_RUNS = 256;

/** How much of a file's path a client chose, as `is_new` holds it. */
const CHOSE = { nothing: 0, name: 1, folder: 2 };

/** What a client's change does to one file. A new file has no `from`. */
interface ClientStep {
  source: string;
  from: string | null;
  to: string | null;
  before: string | null;
  after: string | null;
}

/**
 * The names and words that clients chose. They are no evidence that a file is a copy of a hidden one: a client
 * could otherwise write a guess, and learn from its vanishing that the guess was right.
 */
export interface ClientText {
  /** Must come before the files are written. */
  note(steps: ClientStep[]): void;
  /** Whether a client chose its name or its folder. */
  hasNamed(file: Place): boolean;
  hasOnlyMoved(file: Place): boolean;
  /** As hashes in the file's sketch. */
  runsIn(file: Place): number[];
  follow(from: Place, to: Place): void;
  /** The file is gone. Its words are kept, since git or a sync program may bring it back. */
  forgetName(file: Place): void;
}

export function openClientText(sql: CacheDb): ClientText {
  sql.db.exec(SCHEMA);
  const rowAt = ({ source, path }: Place): { chose: number; runs: string } | undefined =>
    sql.get(
      'SELECT is_new AS chose, runs FROM client_text WHERE source = ? AND folded = ?',
      source,
      foldPath(path),
    );
  const runsIn = (file: Place): number[] => JSON.parse(rowAt(file)?.runs ?? '[]');
  const choiceIn = (file: Place): number => rowAt(file)?.chose ?? CHOSE.nothing;

  function put({ source, path }: Place, chose: number, runs: number[]): void {
    sql.run(
      'REPLACE INTO client_text VALUES (?, ?, ?, ?)',
      source,
      foldPath(path),
      chose,
      JSON.stringify([...new Set(runs)].slice(0, MOST_RUNS)),
    );
  }

  function noteStep({ source, from, to, before, after }: ClientStep): void {
    if (to === null) return;
    const old = { source, path: from ?? to };
    const had = new Set(sketchOf(before ?? ''));
    const earlier = runsIn(old);
    const present = sketchOf(after ?? '').filter((run) => !had.has(run) || earlier.includes(run));
    const isRenamed = from === null || nameOf(from) !== nameOf(to);
    const isFirstMove = from !== to && choiceIn(old) === CHOSE.nothing;
    const chose = isRenamed ? CHOSE.name : isFirstMove ? CHOSE.folder : choiceIn(old);
    // Those that are no longer in the text come last, so they are the first to be dropped.
    put({ source, path: to }, chose, [...present, ...earlier]);
  }

  return {
    hasNamed: (file) => choiceIn(file) !== CHOSE.nothing,
    hasOnlyMoved: (file) => choiceIn(file) === CHOSE.folder,
    runsIn,
    note: (steps) => transaction(sql.db, () => steps.forEach(noteStep)),
    follow(from, to) {
      if (rowAt(from)) put(to, choiceIn(to), [...runsIn(from), ...runsIn(to)]);
    },
    forgetName: ({ source, path }) =>
      void sql.run(
        'UPDATE client_text SET is_new = 0 WHERE source = ? AND folded = ?',
        source,
        foldPath(path),
      ),
  };
}
