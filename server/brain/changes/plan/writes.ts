import { bodyStartOf } from '../../../markdown/frontmatter-place.ts';
import type { Seen } from '../../gate/shown.ts';
import { withSight } from '../../gate/sight.ts';
import type { ClientPlan } from '../policy.ts';
import { isBlocked, isReadOnly } from '../source-folder.ts';
import type { Step } from '../step.ts';
import { editMany } from './edit-many.ts';
import { retireFact, storeFact } from './fact-writes.ts';
import type { Actor, Job, Planned, Workspace } from './job.ts';
import { moveFolder } from './move-folder.ts';
import { move } from './move-page.ts';
import { changeTask } from './task-writes.ts';
import { addToTimeline, capture, edit, put } from './text-writes.ts';
import { restore, trash } from './trash.ts';
import { upload } from './upload.ts';
import { revert } from './versions.ts';
import { filledLines } from './merge.ts';
import { takingTurns } from '../../sync/walk.ts';
import { noteClientText } from './rewrite-page.ts';

/** Every write that a client can ask for. A line here gives `view.write` its name and types. */
const WRITES = {
  addToTimeline,
  capture,
  changeTask,
  edit,
  editMany,
  move,
  moveFolder,
  put,
  restore,
  retireFact,
  revert,
  storeFact,
  trash,
  upload,
};

export type WriteName = keyof typeof WRITES;
export type WriteInput<Name extends WriteName> = Parameters<(typeof WRITES)[Name]>[1];
export type WriteOutput<Name extends WriteName> = Awaited<ReturnType<(typeof WRITES)[Name]>>['answer'];

/** Whether every line is still there, in order, below the same frontmatter. */
function keepsEveryLine({ before, after }: Step): boolean {
  const old = filledLines(before ?? '');
  const head = (text: string): string => text.slice(0, bodyStartOf(text)).trim();
  const kept = filledLines(after ?? '').reduce((count, line) => count + Number(line === old[count]), 0);
  return kept === old.length && head(before ?? '') === head(after ?? '');
}

async function obstacleTo(steps: Step[]): Promise<ClientPlan['obstacle']> {
  const pause = takingTurns();
  for (const step of steps) {
    await pause();
    if (!isBlocked(step.folder, step)) continue;
    return steps.some((each) => isReadOnly(each.folder, each)) ? 'read_only' : 'hidden';
  }
  return null;
}

/** Every plan of a client's passes through here on its way to the policy. */
async function finish(job: Job, { appends, ...plan }: Planned<unknown>): Promise<ClientPlan> {
  const { kind, steps } = plan;
  const onlyAdds =
    job.actor.inboxOnly && (kind === 'create' || (appends === true && steps.every(keepsEveryLine)));
  const obstacle = await obstacleTo(steps);
  if (obstacle === null) await noteClientText(job, steps);
  return { ...plan, onlyAdds, obstacle };
}

/** Runs a client's call behind the gate, on files that nobody is in the middle of saving. */
export function asClient<Answer>(
  workspace: Workspace,
  actor: Actor,
  work: (job: Job) => Promise<Answer>,
): Promise<Seen<Answer>> {
  return workspace.saves.whenSaved(() =>
    withSight(workspace.parts, actor.read, (sight) => work({ ...workspace, sight, actor })),
  );
}

export function planWrite(
  workspace: Workspace,
  actor: Actor,
  name: WriteName,
  input: object,
): Promise<Seen<ClientPlan>> {
  return asClient(workspace, actor, async (job) => {
    const pause = takingTurns();
    const planned = await WRITES[name](job, input as never);
    await pause();
    return finish(job, planned);
  });
}
