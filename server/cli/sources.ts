import type { Command } from 'commander';
import { AppError } from '../contract/errors.ts';
import { typedPath, unquoted } from '../platform/typed-path.ts';
import { type Common, onRun, repeated, subcommand } from './command.ts';
import { withOwner } from './connect.ts';
import { print, table, tell } from './output.ts';
import { belowRoot, mayHold, noSuchFolder, withDotsResolved } from './typed-folder.ts';
import type { OwnerClient } from '../contract/owner-client.ts';

async function hiddenFolder(folder: string, typed: string): Promise<string> {
  const named = await withDotsResolved([folder], typed);
  const path = (await belowRoot(folder, named)) ?? named;
  if (/^[\\/]*$/.test(path))
    throw new AppError(
      'usage',
      `--hide-folder "${typed}" would hide the whole source from every app.`,
      'Name a folder inside it.',
    );
  if (!(await mayHold(folder, path))) tell(noSuchFolder(typed));
  // The server takes off quotes itself, unless they are part of a folder's name.
  return named === unquoted(typed) ? typed : named;
}

async function add(options: Common & { hideFolder?: string[] }, id: string, typed: string): Promise<void> {
  const folder = typedPath(typed);
  const hiddenFolders = await Promise.all(
    (options.hideFolder ?? []).filter(unquoted).map((each) => hiddenFolder(folder, each)),
  );
  const source = await withOwner(options, (owner) =>
    owner.call('sources.add', { id, folder, hiddenFolders }),
  );
  if (source.restored) tell('These notes were a source before, and have their settings back.');
  const hidden = source.hiddenFolders.map((path) => path || 'every folder').join(', ');
  if (hidden || source.restored) tell(`Never shared: ${hidden || 'none'}.`);
  print(
    options,
    source,
    () =>
      `Added ${source.folder} as "${source.id}". Apps that are already connected do not get it until you rescope them.`,
  );
}

async function move(options: Common, id: string, typed: string): Promise<void> {
  const source = await withOwner(options, (owner) =>
    owner.call('sources.move', { id, folder: typedPath(typed) }),
  );
  print(
    options,
    source,
    () => `"${id}" is now ${source.folder}, with the same settings, grants and history.`,
  );
}

async function list(options: Common): Promise<void> {
  const { indexing, sources } = await withOwner(options, async (owner) => ({
    indexing: (await owner.call('app.status')).indexing,
    sources: await owner.call('sources.list'),
  }));
  const rows = sources.map(({ id, kind, pages, folder, available }) => ({
    id,
    kind,
    pages: !available ? 'not found or read' : indexing ? `${pages} so far` : pages,
    folder,
  }));
  print(options, sources, () => table(rows, 'No sources yet. Add one with: brainstem sources add ID FOLDER'));
}

async function remove(options: Common, id: string): Promise<void> {
  await withOwner(options, (owner) => owner.call('sources.remove', { id }));
  print(
    options,
    { removed: id },
    () =>
      `Removed "${id}". Its files were not touched. Every app has lost it, with the folders chosen for that app, and its changes cannot be undone unless it is added again under this id.`,
  );
}

async function ofEachSource<Row>(owner: OwnerClient, rowsOf: (id: string) => Promise<Row[]>): Promise<Row[]> {
  const sources = await owner.call('sources.list');
  return (await Promise.all(sources.map(({ id }) => rowsOf(id)))).flat();
}

async function withheld(options: Common): Promise<void> {
  const files = await withOwner(options, async (owner) => {
    await owner.call('sources.indexed');
    return ofEachSource(owner, (id) => owner.call('sources.withheld', { id }));
  });
  const rows = files.map(({ source, path, reason }) => ({ source, path, reason }));
  print(options, rows, () => table(rows, 'Nothing is withheld.'));
}

async function released(options: Common): Promise<void> {
  const rows = await withOwner(options, (owner) =>
    ofEachSource(owner, async (id) => {
      const paths = await owner.call('sources.released', { id });
      return paths.map((path) => ({ source: id, path }));
    }),
  );
  print(options, rows, () => table(rows, 'Nothing was released.'));
}

async function pathIn(owner: OwnerClient, id: string, typed: string): Promise<string> {
  const folder = (await owner.call('sources.list')).find((source) => source.id === id)?.folder;
  if (!folder) return typed;
  const isInSource = (await belowRoot(folder, process.cwd())) !== null;
  const named = isInSource ? await withDotsResolved([folder], typed) : unquoted(typed);
  return (await belowRoot(folder, named)) ?? named;
}

async function release(options: Common, id: string, typed: string): Promise<void> {
  const paths = await withOwner(options, async (owner) => {
    await owner.call('sources.indexed');
    return owner.call('sources.release', { id, path: await pathIn(owner, id, typed) });
  });
  const rows = paths.map((path) => ({ released: path }));
  print(options, { released: paths }, () => table(rows, ''));
}

async function withhold(options: Common, id: string, typed: string): Promise<void> {
  const paths = await withOwner(options, async (owner) =>
    owner.call('sources.withhold', { id, path: await pathIn(owner, id, typed) }),
  );
  const rows = paths.map((path) => ({ 'release taken back': path }));
  print(options, { withheld: paths }, () => table(rows, ''));
}

async function formats(options: Common, id: string, typed: string | undefined): Promise<void> {
  const { shared, counts } = await withOwner(options, async (owner) => {
    const names = typed?.split(/[\s,]+/).filter((name) => name !== '' && name !== 'none');
    if (names) await owner.call('sources.update', { id, formats: names });
    return {
      counts: await owner.call('sources.formats', { id }),
      shared: (await owner.call('sources.list')).find((source) => source.id === id)?.formats ?? [],
    };
  });
  const rows = counts.map(({ name, files }) => ({
    format: name,
    files,
    shared: shared.includes(name) ? 'yes' : 'no',
  }));
  print(options, shared, () => table(rows, ''));
}

export function addSources(program: Command): void {
  const sources = subcommand(program, 'sources', 'Manage the folders of notes', 'sources list');
  onRun(
    subcommand(sources, 'add <id> <folder>', 'Add a folder of Markdown', 'sources add work ~/Work').option(
      '--hide-folder <folder>',
      'never share this folder',
      repeated,
    ),
    add,
  );
  onRun(
    subcommand(
      sources,
      'move <id> <folder>',
      'Point a source at its new place',
      'sources move work ~/Documents/Work',
    ),
    move,
  );
  onRun(
    subcommand(
      sources,
      'withheld',
      'List the files that may be private or hold secrets, and why',
      'sources withheld --json',
    ),
    withheld,
  );
  onRun(
    subcommand(
      sources,
      'release <id> <path>',
      "Share a withheld file, those in a folder, or a page's secrets",
      'sources release work "plan 2.md"',
    ),
    release,
  );
  onRun(
    subcommand(
      sources,
      'released',
      'List the files and folders that you released',
      'sources released --json',
    ),
    released,
  );
  onRun(
    subcommand(sources, 'withhold <id> <path>', 'Take a release back', 'sources withhold work "plan 2.md"'),
    withhold,
  );
  onRun(
    subcommand(
      sources,
      'formats <id> [list]',
      'Show or set the further formats that a source shares: names with commas, all or none',
      'sources formats work canvas,base,docx',
    ),
    formats,
  );
  onRun(subcommand(sources, 'list', 'List the sources', 'sources list --json'), list);
  onRun(
    subcommand(sources, 'remove <id>', 'Stop using a folder; its files stay', 'sources remove work'),
    remove,
  );
}
