import type { Source } from '../../../server/contract/calls/sources.ts';
import type { FolderRule } from '../../../server/contract/grant.ts';

/** A folder by its path, after its source's name when that would leave a doubt. */
export function folderName({ source, path }: FolderRule, sources: Source[]): string {
  const sourceName = sources.find(({ id }) => id === source)?.name ?? source;
  if (path === '') return sourceName ?? 'every source';
  return sourceName && sources.length > 1 ? `${sourceName}/${path}` : path;
}

const folded = (path: string): string => path.normalize().toLowerCase();

/** Whether a rule names this folder or one above it. */
export function covers(rule: FolderRule, folder: FolderRule): boolean {
  if (rule.source !== null && rule.source !== folder.source) return false;
  return rule.path === '' || `${folded(folder.path)}/`.startsWith(`${folded(rule.path)}/`);
}

/** The rules that no other one includes, which is all that a summary need name. */
export function outermost(rules: FolderRule[]): FolderRule[] {
  return rules.filter((rule) => !rules.some((other) => covers(other, rule) && !covers(rule, other)));
}
