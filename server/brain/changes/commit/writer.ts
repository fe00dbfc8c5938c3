import { MINUTE_MS } from '../../../contract/limits.ts';
import type { HistoryPlace } from '../history/history.ts';
import type { FileDiff } from '../../../contract/calls/changes.ts';
import type { Committed, WrittenLink } from '../step.ts';
import { type WorkerOnDemand, workerOnDemand } from '../worker-on-demand.ts';
import type { Order } from './journal.ts';
import type { NewHeldPlan, PlanWithAnswer } from '../history/held-plans.ts';

const IDLE_MS = 10 * MINUTE_MS;

export interface WriterCalls {
  commit(order: Order): Promise<Committed | null>;
  recover(): Promise<Committed[]>;
  addStaleLinks(id: number, links: WrittenLink[]): Promise<void>;
  hold(held: NewHeldPlan, plan: PlanWithAnswer): Promise<void>;
  prune(now: number): void;
  /** Of a change or a proposal. */
  diff(id: string): Promise<FileDiff[]>;
}

/** Compressing, syncing and diffing happen in a worker. */
export type Writer = WorkerOnDemand<WriterCalls>;

export const createWriter = (place: HistoryPlace): Writer => workerOnDemand('writer', IDLE_MS, place);
