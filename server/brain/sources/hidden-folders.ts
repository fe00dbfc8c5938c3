import { type Fence, foldPath, isWithin } from '../../access/fence.ts';
import type { FolderRule, Grant } from '../../contract/grant.ts';
import { grantHolders } from '../../state/clients.ts';
import type { State } from '../../state/schema.ts';
import type { FolderMove } from '../catalog/config.ts';

function grantsIn(state: State): Grant[] {
  return grantHolders(state).map(({ grant }) => grant);
}

const pathsFor = (source: string, rules: FolderRule[]): string[] =>
  rules.filter((rule) => (rule.source ?? source) === source).map(({ path }) => path);

const hiddenFromAll = (state: State, source: string): string[] =>
  state.sources.find(({ id }) => id === source)?.hiddenFolders ?? [];

const covers = (hidden: readonly string[], path: string): boolean =>
  hidden.some((folder) => isWithin(foldPath(folder), foldPath(path)));

/** The folders of a source that are hidden from all, or from any one grant. */
export function hiddenFromAnyone(state: State, source: string): string[] {
  const fromSome = grantsIn(state).flatMap((grant) => pathsFor(source, grant.hiddenFolders));
  return [...new Set([...hiddenFromAll(state, source), ...fromSome])].sort();
}

/** What one party hides in a source. */
type HiddenIn = (source: string) => readonly string[];

/** The new paths of the hidden folders that moved, alone or inside another. */
function movedAlong(hiddenIn: HiddenIn, { from, to }: FolderMove): string[] {
  const depth = from.path.split('/').length;
  return hiddenIn(from.source)
    .filter((folder) => covers([from.path], folder))
    .map((folder) => [to.path, ...folder.split('/').slice(depth)].join('/'));
}

/** What one party must hide as well after a move. */
function newlyExposed(hiddenIn: HiddenIn, move: FolderMove): string[] {
  const { from, to } = move;
  const followed = covers(hiddenIn(from.source), from.path) ? [to.path] : movedAlong(hiddenIn, move);
  return followed.filter((folder) => !covers(hiddenIn(to.source), folder));
}

/** A rule inside another follows too, since the owner may yet take the outer one away. */
function rulesToAdd(hiddenIn: HiddenIn, move: FolderMove): string[] {
  const known = new Set(hiddenIn(move.to.source).map(foldPath));
  const inner = movedAlong(hiddenIn, move).filter((folder) => !known.has(foldPath(folder)));
  return [...new Set([...newlyExposed(hiddenIn, move), ...inner])];
}

/**
 * Hides a moved folder from whoever it was hidden from, and returns the folders that this added.
 * The old name stays hidden too: an editor or a sync program may yet write there.
 */
export function followMove(draft: State, move: FolderMove): string[] {
  const source = draft.sources.find(({ id }) => id === move.to.source);
  if (!source) return [];
  const added = rulesToAdd((id) => hiddenFromAll(draft, id), move);
  source.hiddenFolders.push(...added);
  for (const grant of grantsIn(draft)) {
    const paths = rulesToAdd((id) => pathsFor(id, grant.hiddenFolders), move);
    grant.hiddenFolders.push(...paths.map((path) => ({ source: source.id, path })));
    added.push(...paths);
  }
  return [...new Set(added)];
}

/** False once the owner has chosen to show the folder, at its new place, to someone it is hidden from at the old. */
export function isStillFollowed(state: State, move: FolderMove): boolean {
  return [
    (id: string) => hiddenFromAll(state, id),
    ...grantsIn(state).map((grant) => (id: string) => pathsFor(id, grant.hiddenFolders)),
  ].every((hiddenIn) => newlyExposed(hiddenIn, move).length === 0);
}

/** Brings a fence that was made before these moves up to date. */
export function fenceAfter(
  moves: readonly FolderMove[],
  fence: Fence,
  hiddenIn: (source: string) => string[],
): Fence {
  return moves.reduce<Fence>((sofar, move) => {
    // The fence says nothing of a source that it lacks, so there whatever anyone hides counts.
    const denied = (id: string): readonly string[] =>
      sofar.find(({ source }) => source === id)?.deny ?? hiddenIn(id);
    const deny = newlyExposed(denied, move).map(foldPath);
    return sofar.map((each) =>
      each.source === move.to.source ? { ...each, deny: [...each.deny, ...deny] } : each,
    );
  }, fence);
}
