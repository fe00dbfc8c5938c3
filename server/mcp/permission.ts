import type { Caller } from '../access/caller.ts';
import { AppError } from '../contract/errors.ts';
import { type Obstacle, obstacleTo } from '../contract/permission.ts';
import type { Tool } from './tool.ts';

export type Refusal = 'unknown_operation' | 'insufficient_scope' | 'tool_not_granted';

/** A tool of an account, or of this computer, does not exist for those who lack it. */
const REFUSALS: Record<Obstacle, Refusal> = {
  local_only: 'unknown_operation',
  account: 'unknown_operation',
  scope: 'insufficient_scope',
  inbox_only: 'tool_not_granted',
  tool_list: 'tool_not_granted',
};

export function refusalOf(tool: Tool, caller: Caller): Refusal | null {
  const obstacle = obstacleTo(tool, caller);
  return obstacle && REFUSALS[obstacle];
}

/** What the client is told. The codes are GBrain's. */
export function refusalError(refusal: Refusal, { grant }: Caller): AppError {
  const askOwner = 'Ask the owner to widen this connection under Connections in Brainstem.';
  switch (refusal) {
    case 'unknown_operation':
      return new AppError(refusal, 'There is no such tool.', 'List the tools, and use one of those.');
    case 'insufficient_scope':
      return new AppError(
        refusal,
        `This connection's scopes (${grant.scopes.join(' ') || 'none'}) do not allow this tool.`,
        askOwner,
      );
    case 'tool_not_granted':
      return new AppError(
        'permission_denied',
        'The owner has not given this connection this tool.',
        askOwner,
      );
  }
}

/** A caller of one tool, so that asking for its present rights also asks whether it still has that tool. */
export function callerOfTool(tool: Tool, caller: Caller): Caller {
  return {
    ...caller,
    current() {
      const present = caller.current();
      const refusal = refusalOf(tool, present);
      if (refusal) throw refusalError(refusal, present);
      return callerOfTool(tool, present);
    },
  };
}
