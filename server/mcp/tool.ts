import type { z } from 'zod';
import type { Caller } from '../access/caller.ts';
import type { Accounts } from '../accounts/accounts.ts';
import type { BrainView } from '../brain/view/view.ts';
import type { Account, Scope } from '../contract/grant.ts';

export interface ToolContext {
  caller: Caller;
  /** Already holds the caller's rights. */
  view: BrainView;
  accounts: Accounts;
  /** What the owner wants every client to know of their notes. */
  guide: string;
  /** Aborts when the client gives up. */
  signal: AbortSignal;
}

export interface Hints {
  readOnlyHint: boolean;
  destructiveHint: boolean;
  openWorldHint: boolean;
}

export const READS: Hints = { readOnlyHint: true, destructiveHint: false, openWorldHint: false };
export const ADDS: Hints = { readOnlyHint: false, destructiveHint: false, openWorldHint: false };
export const ALTERS: Hints = { readOnlyHint: false, destructiveHint: true, openWorldHint: false };

export interface Tool<Input extends z.ZodObject = z.ZodObject, Result extends object = object> {
  name: string;
  title: string;
  description: string;
  /** Null for a tool that every connection may call. */
  scope: Scope | null;
  /** Listed only where the owner has ticked this account. */
  account?: Account;
  /** Only over stdio. */
  localOnly?: true;
  /** A write tool that an inbox-only grant can use. */
  forInbox?: true;
  hints: Hints;
  input: Input;
  /** GBrain's parameters that work but are left out of the listed schema, to keep the list small. */
  unlisted?: string[];
  output?: z.ZodObject;
  /** Throws an `AppError` to fail. A list is `{results, next_offset?}`. */
  run(input: z.output<Input>, context: ToolContext): Promise<Result> | Result;
  /** For the record of use; by default the length of `results`, else 1. */
  count?(result: Result): number;
}

/** Put under this key of a result the image or PDF that goes beside its JSON. */
export const MEDIA = Symbol('media');
export interface Media {
  mimeType: string;
  bytes: Buffer;
}

export function defineTool<Input extends z.ZodObject, Result extends object>(
  tool: Tool<Input, Result>,
): Tool {
  return tool;
}
