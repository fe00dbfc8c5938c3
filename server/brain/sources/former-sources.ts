import { join, sep } from 'node:path';
import { pathBelow } from '../../platform/path-below.ts';
import type { State } from '../../state/schema.ts';
import type { FormerSource, Landmarks, StoredSource } from '../../state/sources.ts';
import { nameOf } from '../paths.ts';
import { walk } from '../sync/walk.ts';
import { hasDigest, holdsSameNotes } from './same-notes.ts';

const REMEMBERED = 50;

export function retire(draft: State, source: StoredSource, landmarks: Landmarks): void {
  const before = draft.formerSources.find(({ id, key }) => id === source.id && key === source.key);
  const others = draft.formerSources.filter((former) => former !== before);
  // A source that was added again has no landmarks of its own until it has been read.
  const kept = landmarks.notes.length === 0 && before ? before.landmarks : landmarks;
  draft.formerSources = [...others, { ...source, landmarks: kept }].slice(-REMEMBERED);
  draft.sources = draft.sources.filter(({ id }) => id !== source.id);
}

/** The latest of these sources whose notes the folder holds. */
export async function earlierSelf(folder: string, known: FormerSource[]): Promise<FormerSource | undefined> {
  for (const source of known.toReversed())
    if ((await holdsSameNotes(folder, source.landmarks)) === 'yes') return source;
  return undefined;
}

/** The folders that hold a file of a never-shared one, whatever their name or depth is now. */
async function holdersOf(folder: string, hidden: Landmarks['hidden']): Promise<string[]> {
  if (hidden.length === 0) return [];
  const names = new Set(hidden.map(({ path }) => nameOf(path)));
  const namesakes: string[] = [];
  await walk(folder, '', {
    file(path) {
      if (names.has(nameOf(path))) namesakes.push(path);
    },
  });
  const holders: string[] = [];
  for (const { path, digest } of hidden) {
    for (const found of namesakes.filter((each) => each.endsWith(`/${path}`)))
      if (await hasDigest(join(folder, found), digest)) holders.push(found.slice(0, -path.length - 1));
  }
  return holders;
}

/** What these sources hid that lies in the folder: at its old place on the disk or among the same folders, or with its old files. */
export async function hiddenBefore(folder: string, known: FormerSource[]): Promise<string[]> {
  const inPlace = known
    .flatMap((source) => source.hiddenFolders.map((path) => join(source.folder, path)))
    .flatMap((hidden) => pathBelow(folder, hidden)?.replaceAll(sep, '/') || []);
  const byName: string[] = [];
  for (const { landmarks, hiddenFolders } of known)
    if ((await holdsSameNotes(folder, landmarks)) === 'maybe') byName.push(...hiddenFolders);
  const files = known.flatMap(({ landmarks }) => landmarks.hidden);
  return [...inPlace, ...byName, ...(await holdersOf(folder, files))];
}
