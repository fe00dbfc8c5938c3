import { hash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { Caller } from '../../access/caller.ts';
import { AppError } from '../../contract/errors.ts';
import type { Context } from '../../state/context.ts';
import { slugOf } from '../formats/file-kind.ts';
import { answerIn, type Shown } from '../gate/shown.ts';
import { rightsOf } from './grant-rights.ts';
import { explainDiskError } from './disk-errors.ts';
import type { Receipt } from './history/change-log.ts';
import type { History } from './history/history.ts';
import { describeLimit, writesPaused } from './history/write-limit.ts';
import { createLocks } from './locks.ts';
import { OUTDATED, type Pipeline, type Planner } from './pipeline.ts';
import type { WriteName } from './plan/writes.ts';
import { assertNothingInTheWay, beyondGrant, type ClientPlan } from './policy.ts';
import type { Rights } from './rights.ts';
import { isInTrash } from './source-folder.ts';
import { pathsOf } from './step.ts';

/** The tool call that a write comes from. */
export interface Origin {
  tool: string;
  requestId?: string | undefined;
  /** Its arguments, which tell a retry from another request with the same id. */
  request?: object | undefined;
}

export interface WriteRequest extends Origin {
  caller: Caller;
  name: WriteName;
  input: object;
  /** Hears of each page that the write changes, or that its refusal names. */
  onShown: (page: Shown) => void;
}

/** Carries out one client's write, and gives its answer. */
export type ClientWrite = (request: WriteRequest) => Promise<unknown>;

interface Deps {
  context: Context;
  history: History;
  planner: Planner;
  pipeline: Pipeline;
}

type Planned = ClientPlan & { rights: Rights; at: number };

function hashOf({ tool, request }: Origin): string {
  const sorted = Object.entries(request ?? {}).sort(([a], [b]) => (a < b ? -1 : 1));
  return hash('sha256', JSON.stringify([tool, sorted]));
}

export function clientWrites({ context, history, planner, pipeline }: Deps): ClientWrite {
  const { store, now, emit } = context;
  const { log, limit } = history;
  const takeTurn = createLocks();

  const liveRights = (caller: Caller): Rights => rightsOf(caller.current().grant, store.state);

  /** What the same request was told before. */
  function receiptFor(request: WriteRequest): Receipt | undefined {
    const receipt = request.requestId
      ? log.receipt(request.caller.connectionId, request.requestId)
      : undefined;
    if (!receipt || receipt.hash === hashOf(request)) return receipt;
    throw new AppError(
      'request_id_reused',
      'This request_id was already used for a different write. Nothing was written.',
      'Use a new request_id for each write, and the same one only to retry it.',
    );
  }

  async function makePlan({ caller, name, input, onShown }: WriteRequest): Promise<Planned> {
    const [rights, at] = [liveRights(caller), now()];
    const seen = await planner.fenced(rights.read, (worker, read) =>
      worker.planWrite({ ...rights, read, now: at }, name, input),
    );
    for (const page of seen.shown) onShown({ ...page, depth: 'name' });
    return { ...answerIn(seen), rights, at };
  }

  function stillHolds({ caller }: WriteRequest, rights: Rights): boolean {
    try {
      return isDeepStrictEqual(liveRights(caller), rights);
    } catch {
      // Planning again gives the reason.
      return false;
    }
  }

  function pause({ connectionId, clientName }: Caller): AppError {
    const { settings } = store.state;
    limit.pause(connectionId);
    const title = `${clientName} has been stopped from writing`;
    const body = `It met the limit of ${describeLimit(settings)}. Review its changes, then allow more or undo them.`;
    emit({ type: 'notice', notice: { kind: 'writes_paused', title, body, connectionId } });
    emit({ type: 'changed', topic: 'changes' });
    return writesPaused(settings);
  }

  async function commit(request: WriteRequest, planned: Planned): Promise<unknown> {
    const { caller, tool, requestId } = request;
    const { rights, answer, ...plan } = planned;
    // The writer looks at this just before it touches the first page, which in a large change is seconds from now.
    const calledOff = new Uint8Array(new SharedArrayBuffer(1));
    const stopWatching = store.onChange(() =>
      Atomics.store(calledOff, 0, Number(!stillHolds(request, rights))),
    );
    const { connectionId, clientName } = caller;
    const receipt = requestId ? { id: requestId, hash: hashOf(request), answer } : undefined;
    const id = await pipeline
      .commit({ ...plan, parent: null, connectionId, clientName, tool, receipt, calledOff })
      .finally(stopWatching);
    return id === OUTDATED ? id : answer;
  }

  async function decide(request: WriteRequest, plan: Planned): Promise<unknown> {
    const { caller, onShown } = request;
    const { rights, at } = plan;
    if (!stillHolds(request, rights)) return OUTDATED;
    if (plan.steps.length === 0) return plan.answer;
    const refusal = beyondGrant(rights, plan, at);
    if (refusal) throw refusal;
    if (limit.isPassedBy(caller.connectionId, plan, at, store.state.settings)) throw pause(caller);
    assertNothingInTheWay(rights, plan);
    const answer = await commit(request, plan);
    for (const step of answer === OUTDATED ? [] : plan.steps) {
      const path = pathsOf([step]).findLast((each) => !isInTrash(each)) ?? '';
      onShown({ source: step.source, slug: slugOf(path), depth: 'name', isCertain: true });
    }
    return answer;
  }

  return async (request) => {
    const { connectionId } = request.caller;
    // One at a time for each connection, so that neither a retry nor the write limit can be outrun.
    const turn = await takeTurn([connectionId]);
    try {
      await pipeline.recover();
      const receipt = receiptFor(request);
      if (receipt) return receipt.answer;
      if (limit.paused().includes(connectionId)) throw writesPaused(store.state.settings);
      return await pipeline.withPlan(
        () => makePlan(request),
        (plan) => decide(request, plan),
      );
    } catch (error) {
      throw explainDiskError(error);
    } finally {
      turn.release();
    }
  };
}
