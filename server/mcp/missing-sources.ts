import { sourceUnavailable } from '../brain/gate/missing.ts';
import { AppError } from '../contract/errors.ts';
import type { Tool, ToolContext } from './tool.ts';

const findsNothing = (result: object): boolean =>
  'results' in result && Array.isArray(result.results) && result.results.length === 0;

/** Runs a tool so that a source whose folder is missing never passes for one with no such notes. */
export async function runNamingMissing(
  tool: Tool,
  input: Record<string, unknown>,
  context: ToolContext,
): Promise<object> {
  const missing = (): string[] =>
    context.view.missingSources().filter((id) => id === (input.source_id ?? id));
  try {
    const result = await tool.run(input, context);
    if (missing().length === 0 || tool.scope === 'write') return result;
    const error = sourceUnavailable(missing());
    if (findsNothing(result)) throw error;
    // ChatGPT allows no further key in an answer that has a schema.
    return tool.output ? result : { ...result, warning: `${error.message} Its notes are left out.` };
  } catch (error) {
    const isNotFound = error instanceof AppError && ['page_not_found', 'not_found'].includes(error.code);
    throw isNotFound && missing().length > 0 ? sourceUnavailable(missing()) : error;
  }
}
