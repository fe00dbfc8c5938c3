import { type FolderRule, type Grant, spellFolderRule } from '../../../server/contract/grant.ts';
import { choosableTools, type Holder } from '../../../server/contract/permission.ts';
import { call } from '../../owner/calls.ts';

export interface GrantDraft {
  edits: Partial<Grant>;
  /** What was hidden at the last edit. */
  hiddenThen: FolderRule[];
}

/** Only what was edited is sent, and a folder that Brainstem hid meanwhile, after a rename, stays hidden. */
export function editsOf(draft: GrantDraft | undefined, saved: Grant): Partial<Grant> {
  if (!draft) return {};
  const { edits, hiddenThen } = draft;
  if (!edits.hiddenFolders) return edits;
  const known = new Set([...hiddenThen, ...edits.hiddenFolders].map(spellFolderRule));
  const added = saved.hiddenFolders.filter((rule) => !known.has(spellFolderRule(rule)));
  return { ...edits, hiddenFolders: [...edits.hiddenFolders, ...added] };
}

export function withChange(draft: GrantDraft | undefined, saved: Grant, change: Partial<Grant>): GrantDraft {
  return { edits: { ...editsOf(draft, saved), ...change }, hiddenThen: saved.hiddenFolders };
}

/**
 * A draft keeps the tools that its level has no use for, in case the owner goes back. The server refuses such a
 * tool unless it was saved before, so the others are left out here.
 */
export async function editsToSave(draft: GrantDraft | undefined, saved: Holder): Promise<Partial<Grant>> {
  const edits = editsOf(draft, saved.grant);
  if (!edits.tools) return edits;
  const choosable = choosableTools(await call('app.tools'), {
    ...saved,
    grant: { ...saved.grant, ...edits },
  });
  const accepted = [...choosable.map(({ name }) => name), ...(saved.grant.tools ?? [])];
  return { ...edits, tools: edits.tools.filter((name) => accepted.includes(name)) };
}
