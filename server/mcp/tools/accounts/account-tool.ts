import { z } from 'zod';
import type { Listing } from '../../../accounts/compact.ts';
import { framedToFit } from '../../../accounts/frame.ts';
import type { Account } from '../../../contract/grant.ts';
import { LIMITS } from '../../../contract/limits.ts';
import { defineTool, READS, type Tool, type ToolContext } from '../../tool.ts';

export const SearchText = z.string().max(LIMITS.queryChars);

export const NumberedInRepo = z.object({
  repo: z
    .string()
    .regex(/^[\w.-]+\/[\w.-]+$/, 'write it as owner/name')
    .describe('owner/name'),
  number: z.int().positive(),
});

interface AccountTool<Input extends z.ZodObject> extends Pick<
  Tool<Input>,
  'name' | 'title' | 'description' | 'input'
> {
  account: Account;
  /** The result is one issue or pull request, and its list is the comments. */
  single?: true;
  read: (input: z.output<Input>, context: ToolContext) => Promise<Listing>;
}

export function defineAccountTool<Input extends z.ZodObject>({
  read,
  single,
  ...tool
}: AccountTool<Input>): Tool {
  return defineTool({
    ...tool,
    scope: 'read',
    hints: { ...READS, openWorldHint: true },
    async run(input, context) {
      const listing = await read(input, context);
      const { results, ...rest } = listing;
      const { untrusted, isCut } = framedToFit(single ? { ...rest, comments: results } : listing);
      return { count: single ? 1 : results.length, cut_short: listing.cut_short || isCut, untrusted };
    },
    count: ({ count }) => count,
  });
}
