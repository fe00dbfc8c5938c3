import { foldPath, isWithin } from '../access/fence.ts';
import { partlyUnread, sourceUnavailable } from '../brain/gate/missing.ts';
import type { BrainView } from '../brain/view/view.ts';
import { AppError } from '../contract/errors.ts';
import type { Tool, ToolContext } from './tool.ts';

type Input = Record<string, unknown>;

const findsNothing = (result: object): boolean =>
  'results' in result && Array.isArray(result.results) && result.results.length === 0;

function overlaps(path: string, folder: unknown): boolean {
  if (typeof folder !== 'string') return true;
  const [one, other] = [foldPath(path), foldPath(folder.replaceAll(/^\/+|\/+$/g, ''))];
  return isWithin(one, other) || isWithin(other, one);
}

/** Why the call could not look everywhere that it was asked to. */
function gapIn(view: BrainView, input: Input): AppError | null {
  const isAsked = (id: string): boolean => id === (input.source_id ?? id);
  const missing = view.missingSources().filter(isAsked);
  if (missing.length > 0) return sourceUnavailable(missing);
  const unread = view
    .unreadPlaces()
    .filter(({ source, path }) => isAsked(source) && overlaps(path, input.folder));
  return unread.length > 0 ? partlyUnread([...new Set(unread.map(({ source }) => source))]) : null;
}

const nothingFound = ({ code, message, remedy }: AppError): AppError =>
  new AppError(code, `${message} Nothing was found elsewhere.`, remedy);

/** Runs a tool so that a folder that is missing, or may not be read, never passes for one with no such notes. */
export async function runNamingMissing(tool: Tool, input: Input, context: ToolContext): Promise<object> {
  try {
    const result = await tool.run(input, context);
    const gap = tool.scope === 'write' ? null : gapIn(context.view, input);
    if (!gap) return result;
    if (findsNothing(result)) throw nothingFound(gap);
    // ChatGPT allows no further key in an answer that has a schema.
    return tool.output ? result : { ...result, warning: `${gap.message} This answer may be incomplete.` };
  } catch (error) {
    const isNotFound = error instanceof AppError && ['page_not_found', 'not_found'].includes(error.code);
    const gap = isNotFound && gapIn(context.view, input);
    throw gap ? nothingFound(gap) : error;
  }
}
