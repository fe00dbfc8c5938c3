import type { CallToolResult } from '@modelcontextprotocol/server';
import type { Caller } from '../access/caller.ts';
import type { Accounts } from '../accounts/accounts.ts';
import type { Audit } from '../audit/audit.ts';
import { failureFacts } from '../audit/failure-facts.ts';
import type { Brain } from '../brain/brain.ts';
import { Proposed } from '../brain/changes/proposed.ts';
import type { UseEvent } from '../contract/calls/activity.ts';
import { AppError } from '../contract/errors.ts';
import { usableTools } from '../contract/permission.ts';
import type { Context } from '../state/context.ts';
import { parseArguments } from './arguments.ts';
import { serverInstructions } from './instructions.ts';
import { listingOf } from './listing.ts';
import { runNamingMissing } from './missing-sources.ts';
import { callerOfTool, refusalError, refusalOf } from './permission.ts';
import type { Offer } from './protocol-server.ts';
import { failure, success } from './results.ts';
import type { Tool } from './tool.ts';
import { TOOLS, toolNamed } from './tools/index.ts';

export interface ToolboxParts {
  context: Context;
  audit: Audit;
  brain: Brain;
  accounts: Accounts;
}

type Ending = Pick<UseEvent, 'outcome' | 'error' | 'count' | 'facts'> & { result: CallToolResult };

export function whoIs({
  clientId,
  clientName,
  connectionId,
}: Caller): Pick<UseEvent, 'clientId' | 'clientName' | 'connectionId'> {
  return { clientId, clientName, connectionId };
}

function countOf(tool: Tool, result: object): number {
  return (
    tool.count?.(result) ?? ('results' in result && Array.isArray(result.results) ? result.results.length : 1)
  );
}

function cutShort(thrown: unknown, tool: Tool): Ending {
  if (thrown instanceof Proposed)
    return { outcome: 'ok', facts: { proposed: true }, result: success(thrown.answer, tool) };
  if (thrown instanceof AppError)
    return { outcome: 'refused', error: thrown.code, result: failure(thrown, tool) };
  const error = new AppError(
    'internal_error',
    'Brainstem failed while running this tool.',
    'Try again, and tell the owner if it keeps failing.',
  );
  return { outcome: 'failed', error: error.code, facts: failureFacts(thrown), result: failure(error, tool) };
}

/** The tools of one caller, over any transport. Every call ends in one event. */
export function toolboxFor(caller: Caller, { context, audit, brain, accounts }: ToolboxParts): Offer {
  return {
    instructions: serverInstructions(context.store.state.settings.guide),

    list() {
      const tools = usableTools(TOOLS, caller);
      audit.record({ event: 'tools_listed', outcome: 'ok', ...whoIs(caller), count: tools.length });
      return tools.map(listingOf);
    },

    async call(name, input, signal) {
      const started = performance.now();
      const tool = toolNamed(name);
      const view = brain.view(tool ? callerOfTool(tool, caller) : caller);

      async function run(): Promise<Ending> {
        const refusal = tool ? refusalOf(tool, caller) : null;
        if (!tool || refusal) {
          const error = refusal ?? 'unknown_operation';
          return { outcome: 'refused', error, result: failure(refusalError(error, caller), tool) };
        }
        try {
          const result = await runNamingMissing(tool, parseArguments(tool, input), {
            caller,
            view,
            accounts,
            guide: context.store.state.settings.guide,
            signal,
          });
          return { outcome: 'ok', count: countOf(tool, result), result: success(result, tool) };
        } catch (thrown) {
          return cutShort(thrown, tool);
        }
      }

      const { result, outcome, ...ending } = await run();
      const durationMs = performance.now() - started;
      audit.record(
        {
          event: 'tool_called',
          outcome: signal.aborted ? 'cancelled' : outcome,
          ...whoIs(caller),
          tool: name,
          durationMs,
          ...ending,
        },
        view.touched(result.content[0]?.type === 'text' ? result.content[0].text : ''),
      );
      return result;
    },
  };
}
