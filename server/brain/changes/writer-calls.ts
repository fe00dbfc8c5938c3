import { hash } from 'node:crypto';
import type { FileDiff } from '../../contract/calls/changes.ts';
import { AppError } from '../../contract/errors.ts';
import { fileDiff } from './file-diff.ts';
import { fixLinks, type Owner, undo } from './undo.ts';
import { listVersions, revert, type Versions } from './versions.ts';
import { writesPaused } from './write-limit.ts';
import type { Slice } from '../catalog/page-filter.ts';
import { retireFact, storeFact } from './fact-writes.ts';
import { explainDiskError } from './disk-errors.ts';
import type { Actor, Job, Target, Workspace, Written } from './job.ts';
import { recover } from './journal.ts';
import { move } from './move-page.ts';
import { addToTimeline, capture, edit, put } from './text-writes.ts';
import { restore, trash } from './trash.ts';
import { upload } from './upload.ts';

const WRITES = {
  put,
  edit,
  capture,
  addToTimeline,
  storeFact,
  retireFact,
  move,
  trash,
  restore,
  revert,
  upload,
};

export type WriteName = keyof typeof WRITES;
export type WriteInput<Name extends WriteName> = Parameters<(typeof WRITES)[Name]>[1];
export type WriteOutput<Name extends WriteName> = Awaited<ReturnType<(typeof WRITES)[Name]>>;

/** The tool call that a write comes from. */
export interface Origin {
  tool: string;
  requestId?: string | undefined;
  /** Its arguments, which tell a retry from another request with the same id. */
  request?: object | undefined;
}

export interface WriterCalls {
  write(actor: Actor, origin: Origin, name: WriteName, input: object): Promise<Written<unknown>>;
  versions(actor: Actor, input: Target & Slice): Promise<Versions>;
  undo(owner: Owner, id: string): Promise<void>;
  fixLinks(owner: Owner, id: string): Promise<void>;
  diff(id: string): FileDiff[];
  /** Only what every call does first: recover from a crash, and drop what is too old. */
  tidy(now: number): Promise<void>;
}

/** The first answer to a request that was made before. */
function answerToRetry({ log, actor, request }: Job): Written<unknown> | undefined {
  const receipt = request && log.receipt(actor.connectionId, request.id);
  if (!receipt || receipt.hash === request.hash) return receipt?.answer as Written<unknown> | undefined;
  throw new AppError(
    'request_id_reused',
    'This request_id was already used for a different write. Nothing was written.',
    'Use a new request_id for each write, and the same one only to retry it.',
  );
}

function requestOf({ tool, requestId: id, request }: Origin): Job['request'] {
  const sorted = Object.entries(request ?? {}).sort(([a], [b]) => (a < b ? -1 : 1));
  return id ? { id, hash: hash('sha256', JSON.stringify([tool, sorted])) } : undefined;
}

export function writerCalls(workspace: Workspace): WriterCalls {
  const { log, limit } = workspace;
  let last: Promise<unknown> = Promise.resolve();

  /** One at a time: this queue is the write lock. */
  function inTurn<Result>(now: number, work: () => Promise<Result> | Result): Promise<Result> {
    const turn = last.then(async () => {
      await recover(workspace);
      if (log.hasExpired(now)) log.prune(now);
      return work();
    });
    last = turn.catch(() => undefined);
    return turn.catch((error: unknown) => Promise.reject(explainDiskError(error)));
  }

  return {
    write: (actor, origin, name, input) =>
      inTurn(actor.now, () => {
        const job = { ...workspace, actor, tool: origin.tool, request: requestOf(origin) };
        const answer = answerToRetry(job);
        if (answer) return answer;
        if (limit.paused().includes(actor.connectionId)) throw writesPaused(actor.allowance);
        return WRITES[name](job, input as never);
      }),
    versions: (actor, input) =>
      inTurn(actor.now, () => listVersions({ ...workspace, actor, tool: '', request: undefined }, input)),
    undo: (owner, id) => inTurn(owner.now, () => undo(workspace, owner, id)),
    fixLinks: (owner, id) => inTurn(owner.now, () => fixLinks(workspace, owner, id)),
    diff(id) {
      const entry = log.get(id);
      return [entry, ...log.fixesOf(entry.id)].flatMap((each) => log.stepsOf(each.id).map(fileDiff));
    },
    tidy: (now) => inTurn(now, () => undefined),
  };
}
