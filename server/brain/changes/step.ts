import type { PageKey } from '../../contract/calls/activity.ts';
import type { Change } from '../../contract/calls/changes.ts';
import { slugOf } from '../formats/slug.ts';
import { foldersAbove } from '../paths.ts';
import type { FileMove } from '../sync/parts.ts';

/**
 * What a change does to one file. A create has no `from`, an edit has the same path twice, and a delete is a
 * move into the trash. Paths start at the source's folder; texts are whole files, hidden rows and all.
 * A file that only moves, such as a large attachment, need not carry any.
 */
export interface Step {
  source: string;
  /** Where the source was, since its id may later be given to another folder. */
  folder: string;
  from: string | null;
  to: string | null;
  before: string | null;
  after: string | null;
  /** The page's ref, where its path does not give it. */
  ref?: string;
  /** The file's modification time when `before` was read. */
  savedAt?: number;
  /** The owner's editor has saved this file lately, and may save it again at any moment. */
  isInEditor?: boolean;
}

/** A link as it is written in one file, and the file that it leads to. */
export interface WrittenLink {
  path: string;
  target: string;
  leadsTo: string;
}

/**
 * A change as plain data, before it is made. The first step is the file that it is about. Only edits may lie in
 * another source than that one.
 */
export interface Plan {
  kind: Change['kind'] | 'undo' | 'fix';
  /** None when all is as asked already. */
  steps: Step[];
  /** The steps of a dry run, which are judged and never made. */
  rehearsed?: Step[];
  /** For the owner, when one slug does not say what a change does. */
  summary?: string;
  /** Pages that the change would have touched if the client could see them. Only the owner is told. */
  unseen?: PageKey[];
  /** The folders that a move of a folder takes away, if it leaves them empty. */
  vacates?: string[];
  /** The links that a move must rewrite, as they are before it. The owner is told of those that no step mends. */
  outdated?: WrittenLink[];
  /** Every link that a move might upset, as it will be written and where it must lead. */
  expected?: WrittenLink[];
}

/** What the writer did with a plan. */
export interface Committed {
  /** The change that the owner sees, which for an undo or a fix is its parent. */
  listedId: number;
  files: Pick<Step, 'source' | 'from' | 'to'>[];
  /** `saveIdOf` each file that was written, so that these saves are not taken for the owner's. */
  saves: string[];
}

/** Indexing more files than this takes longer than writing them. */
export const MANY_FILES = 200;

/** Such a change is answered before it is indexed. A move never is: its pages would seem to be missing meanwhile. */
export function isLargeEdit(steps: Step[]): boolean {
  return steps.length > MANY_FILES && steps.every(({ from, to }) => from === to);
}

/** The steps without their texts. */
export function filesOf(steps: Step[]): Committed['files'] {
  return steps.map(({ source, from, to }) => ({ source, from, to }));
}

export function movesIn(steps: Committed['files']): FileMove[] {
  return steps.flatMap(({ source, from, to }): FileMove[] =>
    from && to && from !== to ? [[source, from, to]] : [],
  );
}

export function pathsOf(steps: Pick<Step, 'from' | 'to'>[]): string[] {
  return [...new Set(steps.flatMap(({ from, to }) => [from, to]))].filter((path) => path !== null);
}

/** The folders above the steps' files, parents first. */
export function foldersOf(steps: Step[]): string[] {
  return [...new Set(pathsOf(steps).flatMap(foldersAbove))];
}

export function bytesWritten(steps: Step[]): number {
  return steps.reduce((sum, { after }) => sum + Buffer.byteLength(after ?? ''), 0);
}

export function groupBy<Item, Key>(items: Item[], keyOf: (item: Item) => Key): Map<Key, [Item, ...Item[]]> {
  const groups = new Map<Key, [Item, ...Item[]]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return groups;
}

/** How the owner's lists name a change or a proposal, from the paths of its first step. */
export function headlineOf(
  kind: Plan['kind'],
  { from, to }: Pick<Step, 'from' | 'to'>,
): Pick<Change, 'kind' | 'slug' | 'to'> {
  return {
    kind: kind as Change['kind'],
    slug: slugOf((kind === 'create' || kind === 'restore' ? to : from) ?? ''),
    to: kind === 'move' ? slugOf(to ?? '') : null,
  };
}
