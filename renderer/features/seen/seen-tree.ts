import type { SeenFile } from '../../../server/contract/calls/activity.ts';
import type { Depth } from '../../../server/contract/depths.ts';

export interface SeenFolder {
  path: string;
  /** Of the pages in it and below it. */
  counts: Record<Depth, number>;
  /** How many of those are images, or are gone. */
  uncounted: number;
  pages: SeenFile[];
  folders: Map<string, SeenFolder>;
}

export function emptyFolder(path: string): SeenFolder {
  return { path, counts: { name: 0, snippet: 0, full: 0 }, uncounted: 0, pages: [], folders: new Map() };
}

export const totalOf = ({ counts }: SeenFolder): number => counts.name + counts.snippet + counts.full;

function folderIn(folders: Map<string, SeenFolder>, key: string, path: string): SeenFolder {
  const folder = folders.get(key) ?? emptyFolder(path);
  folders.set(key, folder);
  return folder;
}

function tally(folder: SeenFolder, { depth, isCounted }: SeenFile): void {
  folder.counts[depth]++;
  if (!isCounted) folder.uncounted++;
}

/** The top folder of each source, by its id. Below it, folders are kept by their paths. */
export function seenTree(pages: SeenFile[]): Map<string, SeenFolder> {
  const sources = new Map<string, SeenFolder>();
  for (const page of pages) {
    let folder = folderIn(sources, page.source, '');
    tally(folder, page);
    for (const name of page.slug.split('/').slice(0, -1)) {
      const path = folder.path === '' ? name : `${folder.path}/${name}`;
      folder = folderIn(folder.folders, path, path);
      tally(folder, page);
    }
    folder.pages.push(page);
  }
  return sources;
}

const folded = (text: string): string => text.normalize().toLowerCase();

/** The pages whose paths hold every word. */
export function matching(pages: SeenFile[], search: string): SeenFile[] {
  const words = folded(search).match(/\S+/g) ?? [];
  return pages.filter(({ slug }) => words.every((word) => folded(slug).includes(word)));
}
