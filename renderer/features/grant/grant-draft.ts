import { type FolderRule, type Grant, spellFolderRule } from '../../../server/contract/grant.ts';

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
