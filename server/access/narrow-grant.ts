import { type FolderRule, type Grant, hasScope, type Scope, spellFolderRule } from '../contract/grant.ts';
import { foldPath, isWithin } from './fence.ts';

const EVERYWHERE: FolderRule[] = [{ source: null, path: '' }];

/** In a grant, no rules means every folder. Here it means none, so each list is spelt out first. */
const speltOut = (rules: FolderRule[]): FolderRule[] => (rules.length > 0 ? rules : EVERYWHERE);

function reaches(rules: FolderRule[], source: string, path: string): boolean {
  return rules.some(
    (rule) => (rule.source ?? source) === source && isWithin(foldPath(rule.path), foldPath(path)),
  );
}

/** Whether `outer` reaches every folder that `inner` does, in these sources. */
function covers(outer: FolderRule[], inner: FolderRule[], sources: string[]): boolean {
  return sources.every((source) =>
    inner.every((rule) => (rule.source ?? source) !== source || reaches(outer, source, rule.path)),
  );
}

/** Whether `after` allows anything that `before` does not. */
export function widens(before: Grant, after: Grant): boolean {
  const adds = (held: string[], wanted: string[]): boolean => wanted.some((each) => !held.includes(each));
  const widensWrites =
    (before.inboxOnly && !after.inboxOnly) ||
    (after.ask && (!before.ask || (after.ticksTasks && !before.ticksTasks))) ||
    (after.ask && !covers(before.editFolders, after.editFolders, after.sources)) ||
    (!before.activeContent && after.activeContent) ||
    !covers(speltOut(before.writeFolders), speltOut(after.writeFolders), after.sources);
  return (
    after.scopes.some((scope) => !hasScope(before, scope)) ||
    adds(before.sources, after.sources) ||
    adds(before.accounts, after.accounts) ||
    (before.tools !== null && (after.tools === null || adds(before.tools, after.tools))) ||
    !covers(speltOut(before.readFolders), speltOut(after.readFolders), after.sources) ||
    !covers(after.hiddenFolders, before.hiddenFolders, after.sources) ||
    (hasScope(after, 'write') && widensWrites)
  );
}

export function capScopes(grant: Grant, scopes: Scope[]): Grant {
  return { ...grant, scopes: grant.scopes.filter((scope) => hasScope({ scopes }, scope)) };
}

/** Takes `null` for "no folder is left", which an empty list would turn into "every folder". */
function withFolders(grant: Grant, read: FolderRule[] | null, write: FolderRule[] | null): Grant {
  return {
    ...(write ? grant : capScopes(grant, ['read'])),
    sources: read ? grant.sources : [],
    readFolders: read ?? [],
    writeFolders: write ?? [],
  };
}

function commonFolders(one: FolderRule[], other: FolderRule[], sources: string[]): FolderRule[] | null {
  if (covers(speltOut(other), speltOut(one), sources)) return one;
  const inside = (inner: FolderRule[], outer: FolderRule[]): FolderRule[] =>
    sources.flatMap((source) =>
      speltOut(inner)
        .filter((rule) => (rule.source ?? source) === source && reaches(speltOut(outer), source, rule.path))
        .map(({ path }) => ({ source, path })),
    );
  const common = [...inside(one, other), ...inside(other, one)];
  return common.length > 0 ? common : null;
}

/** What both grants allow. */
export function intersect(one: Grant, other: Grant): Grant {
  const common = <Name>(mine: Name[], theirs: Name[]): Name[] => mine.filter((each) => theirs.includes(each));
  const sources = common(one.sources, other.sources);
  // A rule below another one is kept, since the owner may stop hiding the folder above it.
  const hidden = one.hiddenFolders.map(spellFolderRule);
  const alsoHidden = other.hiddenFolders.filter((rule) => !hidden.includes(spellFolderRule(rule)));
  return withFolders(
    {
      ...capScopes(one, other.scopes),
      sources,
      hiddenFolders: [...one.hiddenFolders, ...alsoHidden],
      inboxOnly: one.inboxOnly || other.inboxOnly,
      tools: one.tools && other.tools ? common(one.tools, other.tools) : (one.tools ?? other.tools),
      accounts: common(one.accounts, other.accounts),
      activeContent: one.activeContent && other.activeContent,
      ask: one.ask && other.ask,
      ticksTasks: one.ticksTasks && other.ticksTasks,
      editFolders: [one, other].every(({ editFolders }) => editFolders.length > 0)
        ? (commonFolders(one.editFolders, other.editFolders, sources) ?? [])
        : [],
    },
    commonFolders(one.readFolders, other.readFolders, sources),
    commonFolders(one.writeFolders, other.writeFolders, sources),
  );
}

/** A grant with no trace of a source, and no more rights in the others than it had. */
export function withoutSource(grant: Grant, removed: string): Grant {
  const elsewhere = (rules: FolderRule[]): FolderRule[] => rules.filter(({ source }) => source !== removed);
  const left = (rules: FolderRule[]): FolderRule[] | null =>
    rules.length > 0 && elsewhere(rules).length === 0 ? null : elsewhere(rules);
  return withFolders(
    {
      ...grant,
      sources: grant.sources.filter((source) => source !== removed),
      hiddenFolders: elsewhere(grant.hiddenFolders),
      editFolders: elsewhere(grant.editFolders),
    },
    left(grant.readFolders),
    left(grant.writeFolders),
  );
}
