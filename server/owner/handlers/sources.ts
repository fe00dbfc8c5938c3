import { freeBrainFolder, obsidianVaults } from '../../brain/sources/suggest.ts';
import type { sourceCalls } from '../../contract/calls/sources.ts';
import type { Handlers } from '../../contract/owner-calls.ts';
import type { Parts } from '../parts.ts';

export function sourceHandlers({ sources, context: { env, store } }: Parts): Handlers<typeof sourceCalls> {
  return {
    'sources.list': () => sources.list(),
    'sources.add': (source) => sources.add(source),
    'sources.update': ({ id, ...settings }) => sources.update(id, settings),
    'sources.move': ({ id, folder }) => sources.move(id, folder),
    'sources.preview': ({ id, ...places }) => sources.preview(id, places),
    'sources.remove': ({ id }) => sources.remove(id),
    'sources.indexed': () => sources.indexed(),
    'sources.rescan': () => sources.rescan(),
    'sources.formats': ({ id }) => sources.formats(id),
    'sources.folders': ({ id, parent }) => sources.folders(id, parent),
    'sources.withheld': ({ id }) => sources.withheld(id),
    'sources.private': ({ id }) => sources.privatePages(id),
    'sources.release': ({ id, path }) => sources.release(id, path),
    'sources.released': ({ id }) => sources.released(id),
    'sources.withhold': ({ id, path }) => sources.withhold(id, path),
    'sources.suggest': async () => ({
      vaults: (await obsidianVaults(env)).filter(
        ({ folder }) => !store.state.sources.some((source) => source.folder === folder),
      ),
      newFolder: freeBrainFolder(env),
    }),
  };
}
