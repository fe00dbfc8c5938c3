import { admits } from '../../access/fence.ts';
import type { AppError } from '../../contract/errors.ts';
import { readOnly } from './disk-errors.ts';
import { mayNotWrite, mayOnlyAdd, mayWrite, type Rights } from './rights.ts';
import { isInTrash } from './source-folder.ts';
import { pathsOf, type Plan } from './step.ts';

/** A client's plan, with what the policy must know of its texts and of the disk. */
export interface ClientPlan<Answer = unknown> extends Plan {
  answer: Answer;
  /** It creates a page or appends to one, and nothing else. Worked out only for an inbox writer. */
  onlyAdds: boolean;
  /** Something is where a step would put its file. Pages that the client can see were found before. */
  obstacle: 'hidden' | 'read_only' | null;
}

export const TASK_TOOL = 'update_task';

/** Whether the owner, on accepting an earlier proposal, allowed such writes from then on. */
function isAllowedAnyway(rights: Rights, { kind, steps }: ClientPlan, tool: string): boolean {
  if (!rights.ask || (kind !== 'edit' && kind !== 'create')) return false;
  if (rights.ticksTasks && tool === TASK_TOOL) return true;
  return steps.every(({ source, to }) => admits(rights.edit, source, to ?? ''));
}

/** How a plan leaves the write folders or the inbox limit, and what a client that cannot ask is then told. */
export function beyondGrant(
  rights: Rights,
  plan: ClientPlan,
  tool: string,
  now: number,
): { reason: 'inbox' | 'folders'; refusal: AppError } | undefined {
  if (isAllowedAnyway(rights, plan, tool)) return undefined;
  const reason = rights.inboxOnly ? 'inbox' : 'folders';
  const outside = plan.steps.find((step) =>
    pathsOf([step]).some((path) => !isInTrash(path) && !mayWrite(rights, { source: step.source, path }, now)),
  );
  if (outside) return { reason, refusal: mayNotWrite(rights, outside.source) };
  return rights.inboxOnly && !plan.onlyAdds ? { reason, refusal: mayOnlyAdd() } : undefined;
}

/** The last refusal of all: a wrong guess at a private page's slug must make a change or a proposal, which the owner sees. */
export function assertNothingInTheWay(rights: Rights, { obstacle, steps }: ClientPlan): void {
  if (obstacle === 'read_only') throw readOnly();
  if (obstacle === 'hidden') throw mayNotWrite(rights, steps[0]?.source);
}
