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

/** The refusal for a plan that leaves the inbox limit or the write folders. */
export function beyondGrant(rights: Rights, plan: ClientPlan, now: number): AppError | undefined {
  const outside = plan.steps.find((step) =>
    pathsOf([step]).some((path) => !isInTrash(path) && !mayWrite(rights, { source: step.source, path }, now)),
  );
  if (outside) return mayNotWrite(rights, outside.source);
  return rights.inboxOnly && !plan.onlyAdds ? mayOnlyAdd() : undefined;
}

/** The last refusal of all: a wrong guess at a private page's slug must make a change, which the owner sees. */
export function assertNothingInTheWay(rights: Rights, { obstacle, steps }: ClientPlan): void {
  if (obstacle === 'read_only') throw readOnly();
  if (obstacle === 'hidden') throw mayNotWrite(rights, steps[0]?.source);
}
