import { randomBytes } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { statusOf } from '../../access/standing.ts';
import type { Allow, Proposal } from '../../contract/calls/proposals.ts';
import { AppError } from '../../contract/errors.ts';
import { hasScope } from '../../contract/grant.ts';
import { DAY_MS, MB, MINUTE_MS } from '../../contract/limits.ts';
import type { StoredConnection } from '../../state/clients.ts';
import { answerIn } from '../gate/shown.ts';
import { folderOf, foldersAbove } from '../paths.ts';
import type { HeldPlan, NewHeldPlan, PlanWithAnswer } from './history/held-plans.ts';
import { createLocks } from './locks.ts';
import { type ChangeDeps, OUTDATED } from './pipeline.ts';
import { TASK_TOOL } from './policy.ts';
import { type Rights, rightsOf } from './rights.ts';
import { bytesWritten, headlineOf, type Plan, type Step } from './step.ts';

const WAITS_MS = 7 * DAY_MS;
const MOST_WAITING = 50;
const MOST_BYTES = 20 * MB;
const MOST_LISTED = 1000;
const NOTICE_EVERY_MS = MINUTE_MS;

/** A client's plan that is to wait, and the call that it came from. */
export interface Asking extends Pick<Proposal, 'clientName' | 'tool' | 'reason'> {
  call: Omit<NewHeldPlan, 'id' | 'bytes' | 'about'>;
  plan: PlanWithAnswer;
}

export interface Proposals {
  /** Holds the plan, unless the same call waits already. `lastCheck` comes after every other refusal. */
  hold(asking: Asking, lastCheck: () => void): Promise<Proposal>;
  describe(held: HeldPlan): Proposal;
  waiting(connectionId?: string): Proposal[];
  /** Whatever became of them, newest first. */
  latest(connectionId: string | undefined, limit?: number): Proposal[];
  accept(id: string): Promise<Proposal>;
  reject(id: string): Promise<Proposal>;
  /** Throws unless it waits, and this can be allowed along with it. */
  assertAllowable(id: string, allow: Allow): void;
  /** Drops the texts of those that have expired, and in time their record. */
  prune(): void;
  close(): void;
}

function commonFolder({ kind, steps }: Plan): string | null {
  const [{ source, to }] = steps as [Step];
  if (kind !== 'edit' && kind !== 'create') return null;
  const holdsAll = (folder: string): boolean =>
    steps.every((step) => step.source === source && `${folderOf(step.to ?? '')}/`.startsWith(`${folder}/`));
  return foldersAbove(to ?? '').findLast(holdsAll) ?? null;
}

function aboutOf({ plan, clientName, tool, reason }: Asking): HeldPlan['about'] {
  const [first] = plan.steps as [Step];
  const folder = commonFolder(plan);
  const lasting: Allow[] = [
    ...(tool === TASK_TOOL ? ['tasks' as const] : []),
    ...(folder ? ['folder' as const] : []),
  ];
  return {
    clientName,
    tool,
    source: first.source,
    ...headlineOf(plan.kind, first),
    files: plan.steps.length,
    summary: plan.summary ?? null,
    unseen: plan.unseen ?? [],
    reason,
    folder,
    allowable: reason === 'limit' ? ['more'] : lasting,
  };
}

function assertHasRoom(waiting: HeldPlan[], bytes: number): void {
  const waitingBytes = waiting.reduce((sum, each) => sum + each.bytes, 0);
  if (waiting.length < MOST_WAITING && waitingBytes + bytes <= MOST_BYTES) return;
  throw new AppError(
    'too_many_proposals',
    `This write needs the owner, and at most ${MOST_WAITING} proposals or ${MOST_BYTES / MB} MB of text can wait for them. Nothing was written or proposed.`,
    'Do not retry. Ask the user to decide on those that wait in Brainstem, or change fewer pages at once.',
  );
}

export function openProposals({ context, history, planner, pipeline, caughtUp }: ChangeDeps): Proposals {
  const { store, now, emit } = context;
  const { held: plans } = history;
  const takeLock = createLocks();
  const noticedAt = new Map<string, number>();
  const announce = (): void => emit({ type: 'changed', topic: 'proposals' });

  function connectionOf({ connectionId }: HeldPlan): StoredConnection | undefined {
    const connection = store.state.connections.find(({ id }) => id === connectionId);
    return connection && statusOf(connection, store.state, now()) !== 'ended' ? connection : undefined;
  }

  /** Expiry is worked out afresh each time, so a clock that was wrong for a while loses nothing. */
  const waits = (held: HeldPlan): boolean =>
    held.outcome === null && now() < held.at + WAITS_MS && connectionOf(held) !== undefined;

  function describe(held: HeldPlan): Proposal {
    const { id, at, connectionId, about, outcome, changeId } = held;
    const status = outcome ?? (waits(held) ? 'pending' : 'expired');
    const made = changeId ? String(changeId) : null;
    return { id, at, connectionId, ...about, status, expiresAt: at + WAITS_MS, changeId: made };
  }

  const waitingOf = (connectionId?: string): HeldPlan[] =>
    plans
      .undecided()
      .filter((each) => waits(each) && each.connectionId === (connectionId ?? each.connectionId));

  function stillWaiting(id: string): HeldPlan {
    const held = plans.get(id);
    if (waits(held)) return held;
    const what =
      held.outcome && held.outcome !== 'expired'
        ? `was already ${held.outcome}`
        : 'has expired, or its connection has ended';
    throw new AppError(
      'proposal_settled',
      `This proposal ${what}.`,
      'Choose one from the list of proposals.',
    );
  }

  function notify({ connectionId, clientName, summary, kind, slug }: Proposal, isFirst: boolean): void {
    if (!isFirst && Math.abs(now() - (noticedAt.get(connectionId) ?? 0)) < NOTICE_EVERY_MS) return;
    noticedAt.set(connectionId, now());
    const title = summary ? `${clientName} proposes a change` : `${clientName} asks to ${kind} ${slug}`;
    const body = 'Nothing has changed yet. See what it would do, then accept or reject it.';
    emit({ type: 'notice', notice: { kind: 'proposal', title, body, connectionId } });
  }

  function rightsFor(id: string): Rights {
    const grant = connectionOf(stillWaiting(id))?.grant;
    if (grant && hasScope(grant, 'write')) return rightsOf(grant, store.state);
    throw new AppError(
      'proposal_conflict',
      'Its connection may no longer write. Nothing was changed.',
      'Reject it.',
    );
  }

  async function apply(id: string): Promise<void> {
    const { connectionId, requestId, requestHash, about } = stillWaiting(id);
    await pipeline.indexed(connectionId);
    await caughtUp();
    await pipeline.withPlan(
      async () => {
        const rights = rightsFor(id);
        const seen = await planner.fenced(rights.read, (worker, read) =>
          worker.planAccept({ ...rights, read, now: now() }, id),
        );
        return { ...answerIn(seen), rights };
      },
      async ({ rights, answer, ...plan }) => {
        if (!isDeepStrictEqual(rights, rightsFor(id))) return OUTDATED;
        if (plan.steps.length === 0) return plans.settle(id, 'accepted');
        const author = { connectionId, clientName: about.clientName, tool: about.tool };
        const receipt = requestId ? { id: requestId, hash: requestHash, answer } : undefined;
        return pipeline.commit({ ...plan, ...author, parent: null, at: now(), receipt, proposal: id });
      },
    );
  }

  async function decide(id: string, act: () => unknown): Promise<Proposal> {
    const turn = await takeLock([id]);
    try {
      await pipeline.recover();
      await act();
      announce();
      return describe(plans.get(id));
    } finally {
      turn.release();
    }
  }

  const stopListening = store.onChange((state, before) => {
    if (state.connections.length < before.connections.length) announce();
  });

  return {
    describe,
    async hold(asking, lastCheck) {
      const { plan, call } = asking;
      const waiting = waitingOf(call.connectionId);
      const same = waiting.find((each) => each.fingerprint === call.fingerprint);
      if (same) return describe(same);
      const bytes = bytesWritten(plan.steps);
      assertHasRoom(waiting, bytes);
      lastCheck();
      const id = `proposal_${randomBytes(6).toString('hex')}`;
      const held = { ...call, id, bytes, about: aboutOf(asking) };
      await pipeline.writer.use((calls) => calls.hold(held, plan));
      const proposal = describe(plans.get(id));
      notify(proposal, waiting.length === 0);
      announce();
      return proposal;
    },
    waiting: (connectionId) => waitingOf(connectionId).map(describe),
    latest: (connectionId, limit = MOST_LISTED) => plans.latest(connectionId, limit).map(describe),
    accept: (id) => decide(id, () => apply(id)),
    reject: (id) => decide(id, () => plans.settle(stillWaiting(id).id, 'rejected')),
    assertAllowable(id, allow) {
      const { allowable } = stillWaiting(id).about;
      if (allowable.includes(allow)) return;
      throw new AppError(
        'invalid_params',
        `"${allow}" cannot be allowed along with this proposal. Nothing was changed.`,
        allowable.length > 0 ? `Choose from: ${allowable.join(', ')}.` : 'Accept it by itself.',
      );
    },
    prune() {
      const expired = plans.undecided().filter((each) => !waits(each));
      for (const { id } of expired) plans.settle(id, 'expired');
      plans.prune(now());
      if (expired.length > 0) announce();
    },
    close: stopListening,
  };
}
