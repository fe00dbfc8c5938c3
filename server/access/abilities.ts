import type { Abilities, Verb } from '../contract/calls/pages.ts';
import { asks, type FolderRule, type Grant } from '../contract/grant.ts';
import { type Holder, type ToolNeeds, usableTools } from '../contract/permission.ts';
import type { StoredSource } from '../state/sources.ts';
import { admits, editFence, type Fence, foldPath, isWithin, readFence, writeFence } from './fence.ts';

/** What each write tool does to pages. One that is not named here edits them. */
const VERBS: Record<string, Verb[]> = {
  capture: ['add'],
  file_upload: ['add'],
  remember: ['add'],
  restore_page: ['add'],
  put_page: ['add', 'edit'],
  move_page: ['move'],
  delete_page: ['delete'],
};
const VERB_ORDER: Verb[] = ['add', 'edit', 'move', 'delete'];

const liesIn = (folder: string, path: string): boolean => isWithin(foldPath(folder), foldPath(path));

/** The topmost folders at or below `top` that every fence admits. Any such folder is named in the grant. */
function foldersWithin(top: FolderRule & { source: string }, grant: Grant, fences: Fence[]): FolderRule[] {
  const { source } = top;
  const named = [top, ...grant.readFolders, ...grant.writeFolders, ...grant.editFolders].map(
    ({ path }) => path,
  );
  const admitted = named.filter(
    (path) => liesIn(top.path, path) && fences.every((fence) => admits(fence, source, path)),
  );
  const topmost: string[] = [];
  for (const path of admitted.toSorted((one, other) => one.length - other.length))
    if (!topmost.some((above) => liesIn(above, path))) topmost.push(path);
  return topmost.map((path) => ({ source, path }));
}

function inboxesOf(grant: Grant, sources: StoredSource[], fences: Fence[]): FolderRule[] {
  return sources.flatMap(({ id, inboxFolder }) =>
    // An inbox at the top of a source opens no folder below it.
    foldersWithin({ source: id, path: inboxFolder }, grant, fences).filter(
      ({ path }) => inboxFolder !== '' || path === '',
    ),
  );
}

interface Setting {
  sources: StoredSource[];
  tools: readonly ToolNeeds[];
  dailyNoteOf: (source: StoredSource) => string;
}

/** What a holder's calls can do, from the tool check and the fences that decide those calls. */
export function abilitiesOf(
  holder: Holder,
  { sources, tools, dailyNoteOf }: Setting,
): Omit<Abilities, 'stopped' | 'pages'> {
  const { grant } = holder;
  const usable = usableTools(tools, holder).filter(({ scope }) => scope !== null);
  const writing = usable.filter(({ scope }) => scope === 'write').map(({ name }) => name);
  const reads = usable.some(({ scope, account }) => scope === 'read' && !account);
  const read = readFence(grant, sources);
  const both = [read, writeFence(grant, sources)];
  const everywhere = (fences: Fence[]): FolderRule[] =>
    sources.flatMap(({ id }) => foldersWithin({ source: id, path: '' }, grant, fences));

  const onlyAdds = writing.length > 0 && (grant.inboxOnly || writing.every((name) => name === 'capture'));
  const verbs = writing.flatMap((name) => VERBS[name] ?? ['edit']);
  const takesDailyNote = (source: StoredSource): boolean =>
    both.every((fence) => admits(fence, source.id, dailyNoteOf(source)));
  const isAsking = asks(grant) && writing.length > 0 && everywhere([read]).length > 0;
  return {
    tools: usable.map(({ name }) => name),
    reads: reads ? everywhere([read]) : [],
    writes: onlyAdds
      ? { kind: 'inbox', folders: inboxesOf(grant, sources, both), dailyNote: sources.some(takesDailyNote) }
      : {
          kind: 'pages',
          folders: writing.length > 0 ? everywhere(both) : [],
          verbs: VERB_ORDER.filter((verb) => verbs.includes(verb)),
        },
    asks: isAsking,
    unasked: {
      tasks: isAsking && grant.ticksTasks && writing.includes('update_task'),
      folders: isAsking ? everywhere([read, editFence(grant, sources)]) : [],
    },
    accounts: grant.accounts.filter((account) => usable.some((tool) => tool.account === account)),
  };
}
