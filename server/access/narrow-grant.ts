import { type FolderRule, type Grant, hasScope, type Scope, spellFolderRule } from '../contract/grant.ts';
import { foldPath, isWithin, liesIn } from './fence.ts';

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

/** Whether one rule reaches all that another does, whichever sources a grant has or is given later. */
const includes = (outer: FolderRule, inner: FolderRule): boolean =>
  (outer.source === null || outer.source === inner.source) && liesIn(outer.path, inner.path);

/** Names each folder once: `Books` stands for `books` and `work:Books` too. */
export function distinct(rules: FolderRule[]): FolderRule[] {
  const repeats = (rule: FolderRule, at: number): boolean =>
    rules.some(
      (other, otherAt) =>
        includes(other, rule) && liesIn(rule.path, other.path) && (otherAt < at || !includes(rule, other)),
    );
  return rules.filter((rule, at) => !repeats(rule, at));
}

/** The rules of `before` whose folders `after` does not hide, and that no source keeps from every client. */
export function noLongerHidden(
  before: Grant,
  after: Grant,
  sources: { id: string; hiddenFolders: string[] }[],
): FolderRule[] {
  const neverShared = sources.flatMap(({ id, hiddenFolders }) =>
    hiddenFolders.map((path) => ({ source: id, path })),
  );
  const hidden = [...after.hiddenFolders, ...neverShared];
  const reached = after.sources.length > 0 ? after.sources : sources.map(({ id }) => id);
  return before.hiddenFolders.filter(
    (rule) => !covers(hidden, [rule], rule.source ? [rule.source] : reached),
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

/**
 * Takes `null` for "no folder is left", which takes away the sources or the right to write. The grant then keeps
 * the list that it has, since an empty one would mean every folder once the owner gives those back.
 */
function withFolders(grant: Grant, read: FolderRule[] | null, write: FolderRule[] | null): Grant {
  return {
    ...(write ? grant : capScopes(grant, ['read'])),
    sources: read ? grant.sources : [],
    readFolders: read ?? grant.readFolders,
    writeFolders: write ?? grant.writeFolders,
  };
}

/** Holds for every source, so that a limit outlasts a time in which the grant lacks its source. */
function commonFolders(one: FolderRule[], other: FolderRule[]): FolderRule[] | null {
  if (speltOut(one).every((inner) => speltOut(other).some((outer) => includes(outer, inner)))) return one;
  const inside = (inners: FolderRule[], outers: FolderRule[]): FolderRule[] =>
    speltOut(inners).flatMap(({ source, path }) =>
      speltOut(outers).flatMap((outer) => {
        const rule = { source: source ?? outer.source, path };
        return includes(outer, rule) ? [rule] : [];
      }),
    );
  const common = distinct([...inside(one, other), ...inside(other, one)]);
  return common.length > 0 ? common : null;
}

/** What both grants allow. */
export function intersect(one: Grant, other: Grant): Grant {
  const common = <Name>(mine: Name[], theirs: Name[]): Name[] => mine.filter((each) => theirs.includes(each));
  // A rule below another one is kept, since the owner may stop hiding the folder above it.
  const hidden = one.hiddenFolders.map(spellFolderRule);
  const alsoHidden = other.hiddenFolders.filter((rule) => !hidden.includes(spellFolderRule(rule)));
  return withFolders(
    {
      ...capScopes(one, other.scopes),
      sources: common(one.sources, other.sources),
      hiddenFolders: [...one.hiddenFolders, ...alsoHidden],
      inboxOnly: one.inboxOnly || other.inboxOnly,
      tools: one.tools && other.tools ? common(one.tools, other.tools) : (one.tools ?? other.tools),
      accounts: common(one.accounts, other.accounts),
      activeContent: one.activeContent && other.activeContent,
      ask: one.ask && other.ask,
      ticksTasks: one.ticksTasks && other.ticksTasks,
      editFolders: [one, other].every(({ editFolders }) => editFolders.length > 0)
        ? (commonFolders(one.editFolders, other.editFolders) ?? [])
        : [],
    },
    commonFolders(one.readFolders, other.readFolders),
    commonFolders(one.writeFolders, other.writeFolders),
  );
}

/** A grant with no rule for a source, and no more rights in the others than it had. */
export function withoutSource(grant: Grant, removed: string): Grant {
  const elsewhere = (rules: FolderRule[]): FolderRule[] => rules.filter(({ source }) => source !== removed);
  const left = (rules: FolderRule[]): FolderRule[] | null =>
    rules.length > 0 && elsewhere(rules).length === 0 ? null : elsewhere(rules);
  // A rule can name only a source that exists, so a limit with no folder left names a dot-folder, which holds no page.
  const nowhere = [{ source: null, path: `.removed source ${removed}` }];
  return withFolders(
    {
      ...grant,
      readFolders: nowhere,
      writeFolders: nowhere,
      sources: grant.sources.filter((source) => source !== removed),
      hiddenFolders: elsewhere(grant.hiddenFolders),
      editFolders: elsewhere(grant.editFolders),
    },
    left(grant.readFolders),
    left(grant.writeFolders),
  );
}
