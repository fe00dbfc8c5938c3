import { type Account, type Grant, hasScope, type Scope } from './grant.ts';

/** What a tool asks of whoever calls it. */
export interface ToolNeeds {
  name: string;
  scope: Scope | null;
  account?: Account | null;
  localOnly?: boolean;
  forInbox?: boolean;
}

export type Transport = 'oauth' | 'stdio';

export interface Holder {
  transport: Transport;
  grant: Grant;
}

/** What keeps a tool from a caller. */
export type Obstacle = 'local_only' | 'account' | 'scope' | 'inbox_only' | 'tool_list';

/** Why a caller may not use a tool, or null when it may. Calls, tool lists and the owner's screens all ask this. */
export function obstacleTo(tool: ToolNeeds, { transport, grant }: Holder): Obstacle | null {
  if (tool.localOnly && transport !== 'stdio') return 'local_only';
  if (tool.account && !grant.accounts.includes(tool.account)) return 'account';
  if (tool.scope === null) return null;
  if (!hasScope(grant, tool.scope)) return 'scope';
  if (tool.scope === 'write' && grant.inboxOnly && !grant.ask && !tool.forInbox) return 'inbox_only';
  if (grant.tools && !grant.tools.includes(tool.name)) return 'tool_list';
  return null;
}

export function usableTools<Tool extends ToolNeeds>(tools: readonly Tool[], holder: Holder): Tool[] {
  return tools.filter((tool) => obstacleTo(tool, holder) === null);
}

/** The tools that a grant's list may name: those that its other rights allow, and that can be withheld. */
export function choosableTools<Tool extends ToolNeeds>(tools: readonly Tool[], holder: Holder): Tool[] {
  const unlisted = { ...holder, grant: { ...holder.grant, tools: null } };
  return usableTools(tools, unlisted).filter(({ scope }) => scope !== null);
}

/**
 * The tool list after a change of level or accounts: the tools that the change brings join it. Where the list
 * already names a tool of the same scope and account, the owner has chosen among those, and that choice stands.
 */
export function toolsAfter(
  tools: readonly ToolNeeds[],
  before: Holder,
  change: Partial<Grant>,
): Grant['tools'] {
  const { grant } = before;
  if (!grant.tools) return null;
  const had = choosableTools(tools, before);
  const has = choosableTools(tools, { ...before, grant: { ...grant, ...change } });
  const listed = tools.filter(({ name }) => grant.tools?.includes(name));
  const isChosenAmong = ({ scope, account }: ToolNeeds): boolean =>
    listed.some((tool) => tool.scope === scope && tool.account === account);
  const brought = has.filter((tool) => !had.includes(tool) && !isChosenAmong(tool)).map(({ name }) => name);
  return [...new Set([...grant.tools, ...brought])];
}
