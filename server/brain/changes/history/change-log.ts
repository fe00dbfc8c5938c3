import { setTimeout as sleep } from 'node:timers/promises';
import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';
import type { Change } from '../../../contract/calls/changes.ts';
import { AppError } from '../../../contract/errors.ts';
import { DAY_MS } from '../../../contract/limits.ts';
import { type Database, durably, transaction } from '../../../platform/sqlite.ts';
import { bytesWritten, type Plan, type Step } from '../step.ts';

export const KEPT_MS = 90 * DAY_MS;
/** A transaction holds up every other thread that writes to the file, so a large change is recorded in several. */
const STEPS_AT_ONCE = 250;
const BETWEEN_STEPS_MS = 5;

/** A link that a move left pointing at the old place. Both pages are named by their refs. */
export interface StaleLink {
  page: string;
  target: string;
  meant: string;
}

/** A request that may be retried, and what its retries are told. */
export interface Receipt {
  id: string;
  hash: string;
  answer: unknown;
}

export interface Entry extends Pick<
  Change,
  'at' | 'connectionId' | 'clientName' | 'tool' | 'source' | 'undoneAt' | 'files' | 'summary' | 'unseen'
> {
  id: number;
  kind: Plan['kind'];
  /** The change that an `undo` or a `fix` belongs to. */
  parent: number | null;
  /** Where the source was, since its id may later be given to another folder. */
  folder: string;
  /** The proposal that the owner accepted to make it. */
  proposal?: string | null;
  /** The paths of its first step, which is the page that it is about. */
  from: string | null;
  to: string | null;
  staleLinks: StaleLink[];
}

export interface KeptStep extends Step {
  ref: string;
}

export interface PackedStep extends KeptStep {
  texts: Buffer;
  /** Of a file that goes into the trash, where another may later take its name. */
  identity: string | null;
}

type Texts = Pick<Step, 'before' | 'after'>;

/** What one change, undo or fix did to a page. Its texts are unpacked only when they are asked for. */
export interface PastStep extends Pick<
  Entry,
  'id' | 'parent' | 'kind' | 'at' | 'undoneAt' | 'source' | 'folder' | 'from' | 'to'
> {
  identity: string | null;
  texts(): Texts;
}

export interface NewEntry
  extends Omit<Entry, 'id' | 'undoneAt' | 'from' | 'to' | 'files' | 'summary' | 'unseen'>, Plan {
  steps: PackedStep[];
  receipt?: Receipt | undefined;
}

export interface ChangeLog {
  /** Records a change as pending, with all that `alongside` writes. It is on disk when this resolves. */
  begin(entry: NewEntry, alongside: (id: number) => void): Promise<number>;
  /** Marks it done, in one transaction with `alongside`. */
  finish(entry: Pick<Entry, 'id' | 'kind' | 'parent' | 'at'>, alongside: () => void): void;
  drop(id: number): void;
  setUndone(id: number, at: number): void;
  setStaleLinks(id: number, links: StaleLink[]): void;
  /** Throws `change_not_found`. */
  get(id: string): Entry;
  list(query: { connectionId?: string | undefined; before?: string | undefined; limit: number }): Entry[];
  /** The connection's changes from this one on, newest first. */
  since(entry: Entry): Entry[];
  fixesOf(id: number): Entry[];
  pending(): Entry[];
  /** Deletes of a page at this path that were not undone, newest first. */
  deletesOf(source: string, paths: string[]): Entry[];
  stepsOf(id: number): Iterable<KeptStep>;
  /** What was done to one page, newest first. */
  pastOf(ref: string): PastStep[];
  receipt(connectionId: string, requestId: string): Receipt | undefined;
  dropReceipt(id: number): void;
  hasExpired(now: number): boolean;
  prune(now: number): void;
}

const ENTRIES = `SELECT id, parent, at, connection_id AS connectionId, client_name AS clientName, tool, kind, source,
  folder, undone_at AS undoneAt, stale_links AS staleLinks, from_path AS "from", to_path AS "to", summary, unseen, proposal,
  (SELECT max(step) + 1 FROM change_steps WHERE change_id = id) AS files
  FROM changes JOIN change_steps ON change_id = id AND step = 0`;
const LISTED = 'parent IS NULL AND pending = 0';
const PLACES = `coalesce(other_source, source) AS source, coalesce(other_folder, folder) AS folder,
  from_path AS "from", to_path AS "to" FROM change_steps s JOIN changes ON id = change_id`;

/** Both texts go in one stream with a window wider than a page, so the second costs only what differs. */
export function pack({ before, after }: Texts): Buffer {
  const json = Buffer.from(JSON.stringify([before, after]));
  return brotliCompressSync(json, {
    params: {
      [constants.BROTLI_PARAM_QUALITY]: 2,
      [constants.BROTLI_PARAM_LGWIN]: Math.max(
        constants.BROTLI_MIN_WINDOW_BITS,
        Math.min(24, Math.ceil(Math.log2(json.length))),
      ),
    },
  });
}

export function unpack(texts: Uint8Array): Texts {
  const [before, after] = JSON.parse(brotliDecompressSync(texts).toString());
  return { before, after };
}

export function changeLog(db: Database): ChangeLog {
  const prepared = new Map<string, ReturnType<Database['prepare']>>();
  function sql(text: string): ReturnType<Database['prepare']> {
    const statement = prepared.get(text) ?? db.prepare(text);
    prepared.set(text, statement);
    return statement;
  }

  const entries = (where: string, ...values: (string | number | null)[]): Entry[] =>
    sql(`${ENTRIES} WHERE ${where}`)
      .all(...values)
      .map((row) => ({ ...row, staleLinks: JSON.parse(row.staleLinks), unseen: JSON.parse(row.unseen) }));

  function insert(entry: NewEntry): number {
    const { parent, at, connectionId, clientName, tool, kind, source, folder, steps, receipt } = entry;
    const { lastInsertRowid } =
      sql(`INSERT INTO changes VALUES (NULL, :parent, 1, :at, :connectionId, :clientName,
      :tool, :kind, :source, :folder, :ref, :bytes, NULL, :staleLinks, :requestId, :requestHash, :answer,
      :summary, :unseen, :proposal)`).run({
        parent,
        at,
        connectionId,
        clientName,
        tool,
        kind,
        source,
        folder,
        ref: steps[0]?.ref,
        bytes: bytesWritten(steps),
        staleLinks: JSON.stringify(entry.staleLinks),
        requestId: receipt?.id ?? null,
        requestHash: receipt?.hash ?? null,
        answer: receipt ? JSON.stringify(receipt.answer) : null,
        proposal: entry.proposal ?? null,
        summary: entry.summary ?? null,
        unseen: JSON.stringify(entry.unseen ?? []),
      });
    return Number(lastInsertRowid);
  }

  function insertSteps(id: number, { source, steps }: NewEntry, start: number): void {
    const insertStep = sql('INSERT INTO change_steps VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)');
    for (const [at, step] of steps.slice(start, start + STEPS_AT_ONCE).entries()) {
      const elsewhere = step.source === source ? [null, null] : [step.source, step.folder];
      insertStep.run(id, start + at, step.ref, step.from, step.to, step.texts, ...elsewhere, step.identity);
    }
  }

  const drop = (id: number): void => void sql('DELETE FROM changes WHERE id = ?').run(id);
  const setUndone = (id: number, at: number): void =>
    void sql("UPDATE changes SET undone_at = ?, stale_links = '[]' WHERE id = ?").run(at, id);

  return {
    setUndone,
    async begin(entry, alongside) {
      let id = 0;
      try {
        for (let start = 0; start < entry.steps.length; start += STEPS_AT_ONCE) {
          if (start > 0) await sleep(BETWEEN_STEPS_MS);
          // Only the last commit needs a sync: recovery works out the rest from the pages themselves.
          const isLast = start + STEPS_AT_ONCE >= entry.steps.length;
          id = (isLast ? durably : transaction)(db, () => {
            const begun = id || insert(entry);
            insertSteps(begun, entry, start);
            if (isLast) alongside(begun);
            return begun;
          });
        }
        return id;
      } catch (error) {
        if (id) drop(id);
        throw error;
      }
    },
    finish: ({ id, kind, parent, at }, alongside) =>
      transaction(db, () => {
        sql('UPDATE changes SET pending = 0 WHERE id = ?').run(id);
        if (kind === 'undo' && parent !== null) setUndone(parent, at);
        if (kind === 'fix') sql("UPDATE changes SET stale_links = '[]' WHERE id = ?").run(parent);
        alongside();
      }),
    drop,
    setStaleLinks: (id, links) =>
      void sql('UPDATE changes SET stale_links = ? WHERE id = ?').run(JSON.stringify(links), id),
    get(id) {
      const [entry] = entries(`id = ? AND ${LISTED}`, id);
      if (entry) return entry;
      throw new AppError(
        'change_not_found',
        `There is no such change. Changes are kept for ${KEPT_MS / DAY_MS} days.`,
        'Choose one from the list of changes.',
      );
    },
    list: ({ connectionId = null, before, limit }) =>
      entries(
        `${LISTED} AND id < ? AND connection_id = coalesce(?, connection_id) ORDER BY id DESC LIMIT ?`,
        before === undefined ? Number.MAX_SAFE_INTEGER : Number(before),
        connectionId,
        limit,
      ),
    since: ({ id, connectionId }) =>
      entries(`${LISTED} AND id >= ? AND connection_id = ? ORDER BY id DESC`, id, connectionId),
    fixesOf: (id) => entries("parent = ? AND kind = 'fix' ORDER BY id", id),
    pending: () => entries('pending = 1'),
    deletesOf: (source, paths) =>
      entries(
        `from_path IN (SELECT value FROM json_each(?)) AND source = ? AND kind = 'delete' AND undone_at IS NULL ORDER BY id DESC`,
        JSON.stringify(paths),
        source,
      ),
    *stepsOf(id) {
      const rows = sql(`SELECT s.ref, texts, ${PLACES} WHERE id = ? ORDER BY step`).all(id);
      for (const { texts, ...step } of rows) yield { ...step, ...unpack(texts) };
    },
    pastOf: (ref) =>
      sql(`SELECT id, step, identity, parent, kind, at, undone_at AS undoneAt, ${PLACES}
        WHERE s.ref = ? AND pending = 0 ORDER BY change_id DESC`)
        .all(ref)
        .map(({ step, ...past }) => ({
          ...past,
          texts: () =>
            unpack(
              sql('SELECT texts FROM change_steps WHERE change_id = ? AND step = ?').get(past.id, step).texts,
            ),
        })),
    receipt(connectionId, id) {
      const row = sql(
        'SELECT request_hash, answer FROM changes WHERE connection_id = ? AND request_id = ? AND pending = 0',
      ).get(connectionId, id);
      return row && { id, hash: row.request_hash, answer: JSON.parse(row.answer) };
    },
    dropReceipt: (id) => void sql('UPDATE changes SET request_id = NULL WHERE id = ?').run(id),
    hasExpired: (now) => Boolean(sql('SELECT 1 FROM changes WHERE at < ? LIMIT 1').get(now - KEPT_MS)),
    prune: (now) => void sql('DELETE FROM changes WHERE at < ?').run(now - KEPT_MS),
  };
}
