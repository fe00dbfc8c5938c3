import type { Depth, SeenPage } from '../../../server/contract/calls/activity.ts';

export interface SeenFolder {
  path: string;
  /** Of the pages in it and below it. */
  counts: Record<Depth, number>;
  pages: SeenPage[];
  folders: Map<string, SeenFolder>;
}

export function emptyFolder(path: string): SeenFolder {
  return { path, counts: { name: 0, snippet: 0, full: 0 }, pages: [], folders: new Map() };
}

export const totalOf = ({ counts }: SeenFolder): number => counts.name + counts.snippet + counts.full;

function folderIn(folders: Map<string, SeenFolder>, key: string, path: string): SeenFolder {
  const folder = folders.get(key) ?? emptyFolder(path);
  folders.set(key, folder);
  return folder;
}

/** The top folder of each source, by its id. Below it, folders are kept by their paths. */
export function seenTree(pages: SeenPage[]): Map<string, SeenFolder> {
  const sources = new Map<string, SeenFolder>();
  for (const page of pages) {
    let folder = folderIn(sources, page.source, '');
    folder.counts[page.depth]++;
    for (const name of page.slug.split('/').slice(0, -1)) {
      const path = folder.path === '' ? name : `${folder.path}/${name}`;
      folder = folderIn(folder.folders, path, path);
      folder.counts[page.depth]++;
    }
    folder.pages.push(page);
  }
  return sources;
}

const folded = (text: string): string => text.normalize().toLowerCase();

/** The pages whose paths hold every word. */
export function matching(pages: SeenPage[], search: string): SeenPage[] {
  const words = folded(search).match(/\S+/g) ?? [];
  return pages.filter(({ slug }) => words.every((word) => folded(slug).includes(word)));
}
