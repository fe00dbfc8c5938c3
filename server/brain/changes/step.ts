import { foldersAbove } from '../paths.ts';

/**
 * What a change does to one file. A create has no `from`, an edit has the same path twice, and a delete is a
 * move into the trash. Paths start at the source's folder; texts are whole files, hidden rows and all.
 */
export interface Step {
  ref: string;
  from: string | null;
  to: string | null;
  before: string | null;
  after: string | null;
}

/** The steps of one change, and the folder of the source that they happen in. */
export interface Plan {
  id: number;
  folder: string;
  steps: Step[];
  /** Those that the steps need and the disk lacked, parents first. */
  newFolders: string[];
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
