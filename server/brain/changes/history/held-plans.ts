import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';
import type { Proposal } from '../../../contract/calls/proposals.ts';
import { AppError } from '../../../contract/errors.ts';
import { type Database, durably } from '../../../platform/sqlite.ts';
import type { Plan } from '../step.ts';
import { KEPT_MS } from './change-log.ts';

type Outcome = Exclude<Proposal['status'], 'pending'>;

/** A proposal as it is stored, apart from its plan. */
export interface HeldPlan {
  id: string;
  at: number;
  connectionId: string;
  /** The same for a call that is repeated. */
  fingerprint: string;
  requestId: string | null;
  requestHash: string;
  bytes: number;
  about: Omit<Proposal, 'id' | 'at' | 'connectionId' | 'status' | 'expiresAt' | 'changeId'>;
  outcome: Outcome | null;
  changeId: number | null;
}

export type NewHeldPlan = Omit<HeldPlan, 'outcome' | 'changeId'>;
export type PlanWithAnswer = Plan & { answer: unknown };

/** The plans that wait for the owner, and what became of earlier ones. */
export interface HeldPlans {
  /** It is on disk when this returns. */
  add(held: NewHeldPlan, plan: PlanWithAnswer): void;
  /** Throws `proposal_not_found`. */
  get(id: string): HeldPlan;
  planOf(id: string): PlanWithAnswer;
  /** Newest first. */
  undecided(): HeldPlan[];
  latest(connectionId: string | undefined, limit: number): HeldPlan[];
  byRequest(connectionId: string, requestId: string): HeldPlan | undefined;
  /** Also drops its texts. */
  settle(id: string, outcome: Outcome, changeId?: number): void;
  prune(now: number): void;
}

export const isProposalId = (id: string): boolean => id.startsWith('proposal_');

const HELD = `SELECT id, at, connection_id AS connectionId, fingerprint, request_id AS requestId,
  request_hash AS requestHash, bytes, about, outcome, change_id AS changeId FROM proposals`;

function notFound(): AppError {
  return new AppError(
    'proposal_not_found',
    'There is no such proposal, or it waits no longer.',
    'Choose one from the list of proposals.',
  );
}

export function heldPlans(db: Database): HeldPlans {
  const insert = db.prepare(`INSERT INTO proposals VALUES (:id, :at, :connectionId, :fingerprint, :requestId,
    :requestHash, :bytes, :about, NULL, NULL, :plan)`);
  const plan = db.prepare('SELECT plan FROM proposals WHERE id = ?');
  const settle = db.prepare('UPDATE proposals SET outcome = ?, change_id = ?, plan = NULL WHERE id = ?');
  const prune = db.prepare('DELETE FROM proposals WHERE at < ?');

  function select(where: string): (...values: (string | number | null)[]) => HeldPlan[] {
    const statement = db.prepare(`${HELD} WHERE ${where}`);
    return (...values) => statement.all(...values).map((row) => ({ ...row, about: JSON.parse(row.about) }));
  }
  const byId = select('id = ?');
  const byRequest = select('connection_id = ? AND request_id = ? ORDER BY rowid DESC LIMIT 1');
  const latest = select('connection_id = coalesce(?, connection_id) ORDER BY rowid DESC LIMIT ?');

  return {
    add(held, made) {
      const params = { [constants.BROTLI_PARAM_QUALITY]: 2, [constants.BROTLI_PARAM_LGWIN]: 24 };
      const packed = brotliCompressSync(JSON.stringify(made), { params });
      durably(db, () => insert.run({ ...held, about: JSON.stringify(held.about), plan: packed }));
    },
    get(id) {
      const [held] = byId(id);
      if (held) return held;
      throw notFound();
    },
    planOf(id) {
      const packed = plan.get(id)?.plan;
      if (packed) return JSON.parse(brotliDecompressSync(packed).toString());
      throw notFound();
    },
    undecided: select('outcome IS NULL ORDER BY rowid DESC'),
    latest: (connectionId, limit) => latest(connectionId ?? null, limit),
    byRequest: (connectionId, requestId) => byRequest(connectionId, requestId)[0],
    settle: (id, outcome, changeId) => void settle.run(outcome, changeId ?? null, id),
    prune: (now) => void prune.run(now - KEPT_MS),
  };
}
