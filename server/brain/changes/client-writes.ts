import { hash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { Caller } from '../../access/caller.ts';
import { AppError } from '../../contract/errors.ts';
import { asks } from '../../contract/grant.ts';
import { slugOf } from '../formats/slug.ts';
import { answerIn, type Shown } from '../gate/shown.ts';
import { explainDiskError } from './disk-errors.ts';
import { describeLimit, writesPaused } from './history/write-limit.ts';
import { createLocks } from './locks.ts';
import { type ChangeDeps, OUTDATED } from './pipeline.ts';
import type { WriteName } from './plan/writes.ts';
import { assertNothingInTheWay, beyondGrant, type ClientPlan } from './policy.ts';
import { type Rights, rightsOf } from './rights.ts';
import { isInTrash } from './source-folder.ts';
import { pathsOf } from './step.ts';
import type { Proposal } from '../../contract/calls/proposals.ts';
import type { Proposals } from './proposals.ts';
import { Proposed, WHY_PROPOSED } from './proposed.ts';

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

/** Carries out one client's write, and gives its answer. Throws `Proposed` when the write waits for the owner. */
export type ClientWrite = (request: WriteRequest) => Promise<unknown>;

type Planned = ClientPlan & { rights: Rights; at: number };

function hashOf({ tool, request }: Origin): string {
  const sorted = Object.entries(request ?? {}).sort(([a], [b]) => (a < b ? -1 : 1));
  return hash('sha256', JSON.stringify([tool, sorted]));
}

function requestIdReused(): AppError {
  return new AppError(
    'request_id_reused',
    'This request_id was already used for a different write. Nothing was written.',
    'Use a new request_id for each write, and the same one only to retry it.',
  );
}

function rejected(): AppError {
  return new AppError(
    'proposal_rejected',
    'The owner rejected this write when it was proposed. Nothing was written.',
    'Do not retry, unless the user asks for it again.',
  );
}

export function clientWrites(
  { context, history, planner, pipeline }: ChangeDeps,
  proposals: Proposals,
): ClientWrite {
  const { store, now, emit } = context;
  const { log, limit, held } = history;
  const takeTurn = createLocks();

  const isPaused = ({ connectionId }: Caller): boolean => limit.paused().includes(connectionId);
  const liveRights = (caller: Caller): Rights => rightsOf(caller.current().grant, store.state);

  /** What the same request was told before, or would be told of its proposal by now. */
  function earlierAnswer(request: WriteRequest): { answer: unknown } | undefined {
    const { caller, requestId } = request;
    if (!requestId) return undefined;
    const receipt = log.receipt(caller.connectionId, requestId);
    const asked = held.byRequest(caller.connectionId, requestId);
    const earlierHash = receipt?.hash ?? asked?.requestHash;
    if (earlierHash !== undefined && earlierHash !== hashOf(request)) throw requestIdReused();
    if (receipt || !asked) return receipt;
    const { id, status, reason } = proposals.describe(asked);
    if (status === 'pending') throw new Proposed(id, reason);
    if (status === 'rejected') throw rejected();
    return undefined;
  }

  async function makePlan({ caller, name, input, onShown }: WriteRequest): Promise<Planned> {
    const [rights, at] = [liveRights(caller), now()];
    const seen = await planner.fenced(rights.read, (worker, read) =>
      worker.planWrite({ ...rights, read, now: at }, name, input),
    );
    // What a planner reads on its way is not in its answer.
    for (const page of seen.shown) if (page.depth === 'name') onShown(page);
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

  function pause({ connectionId, clientName }: Caller, plan: Planned): AppError {
    const { settings } = store.state;
    limit.pause(connectionId);
    const title = `${clientName} has been stopped from writing`;
    const body = `It met the limit of ${describeLimit(settings)}. Review its changes, then allow more or undo them.`;
    emit({ type: 'notice', notice: { kind: 'writes_paused', title, body, connectionId } });
    emit({ type: 'changed', topic: 'changes' });
    return writesPaused(settings, plan);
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

  async function propose(
    request: WriteRequest,
    planned: Planned,
    reason: Proposal['reason'],
  ): Promise<Proposed> {
    const { caller, tool, requestId = null } = request;
    const { connectionId, clientName } = caller;
    const { rights, at, ...plan } = planned;
    // Models that retry often make up a new request_id. The page is part of it, since "yesterday" moves on.
    const { source, from, to } = plan.steps[0] ?? {};
    const page = [source, from ?? to];
    const fingerprint = hashOf({
      tool,
      request: { ...(request.request ?? request.input), request_id: null, page },
    });
    const call = { at, connectionId, fingerprint, requestId, requestHash: hashOf(request) };
    const asking = { plan, call, clientName, tool, reason };
    const proposal = await proposals.hold(asking, () => assertNothingInTheWay(rights, plan));
    // An app that asks to change many pages is not told which they are.
    if (plan.summary === undefined)
      request.onShown({ source: proposal.source, slug: proposal.slug, depth: 'name', isCertain: true });
    return new Proposed(proposal.id, proposal.reason);
  }

  function passesLimit(caller: Caller, plan: Planned): boolean {
    return isPaused(caller) || limit.isPassedBy(caller.connectionId, plan, plan.at, store.state.settings);
  }

  /** What `decide` would make of a dry run's plan, unless it would commit it. */
  function warningFor({ caller, tool }: WriteRequest, plan: Planned): string | undefined {
    const reason = beyondGrant(plan.rights, plan, tool, plan.at)?.reason;
    if (!reason && !passesLimit(caller, plan)) return undefined;
    if (plan.rights.ask)
      return `${WHY_PROPOSED[reason ?? 'limit']}, so the real run would wait for the owner.`;
    return `The real run would pass the limit of ${describeLimit(store.state.settings)}. It would be refused, and all writes paused. Choose fewer pages, or ask the user to raise the limit.`;
  }

  async function decide(request: WriteRequest, plan: Planned): Promise<unknown> {
    const { caller, tool, onShown } = request;
    const { rights, at } = plan;
    if (!stillHolds(request, rights)) return OUTDATED;
    if (plan.rehearsed)
      return { ...(plan.answer as object), warning: warningFor(request, { ...plan, steps: plan.rehearsed }) };
    if (plan.steps.length === 0) return plan.answer;
    const beyond = beyondGrant(rights, plan, tool, at);
    const isPastLimit = passesLimit(caller, plan);
    if (rights.ask && (beyond || isPastLimit)) throw await propose(request, plan, beyond?.reason ?? 'limit');
    if (beyond) throw beyond.refusal;
    if (isPastLimit) throw pause(caller, plan);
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
      await pipeline.indexed(connectionId);
      await pipeline.recover();
      const earlier = earlierAnswer(request);
      if (earlier) return earlier.answer;
      if (isPaused(request.caller) && !asks(request.caller.grant)) throw writesPaused(store.state.settings);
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
