// Counts the pages that are withheld although they are no copies. Usage: npm run bench:withheld -- [--show] FOLDER...
import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { parseArgs } from 'node:util';
import { serve } from './brainstem.ts';
import { inScratch, pagesIn, writePage } from './files.ts';

const { values, positionals: vaults } = parseArgs({
  options: { show: { type: 'boolean' } },
  allowPositionals: true,
});

const isMarked = (at: number) => at % 20 === 0;
const isAddedLater = (at: number) => at % 2 === 1;

/** Every tenth of the folders that have no other folder in them. */
function foldersToHide(pages: string[]) {
  const folders = [...new Set(pages.map((path) => posix.dirname(path)))].filter((path) => path !== '.');
  const parents = new Set(folders.map((path) => posix.dirname(path)));
  return folders.filter((path) => !parents.has(path)).filter((_, at) => at % 10 === 5);
}

/** Half of the pages come after the hidden ones are known, since a newcomer is judged more strictly. */
async function withheldIn(vault: string, pages: string[], scratch: string) {
  const notes = join(scratch, 'notes');
  function copy(later: boolean) {
    for (const [at, path] of pages.entries()) {
      const mark = isMarked(at) ? '\n\n#private\n' : '';
      if (isAddedLater(at) === later) writePage(notes, path, readFileSync(join(vault, path), 'utf8') + mark);
    }
  }

  copy(false);
  const server = await serve(join(scratch, 'home'), notes);
  const { owner, indexed } = server;
  await indexed();
  const hiddenFolders = foldersToHide(pages.filter((_, at) => !isAddedLater(at)));
  await owner.call('sources.update', { id: 'default', hiddenFolders });
  await owner.call('sources.withheld', { id: 'default' });
  copy(true);
  await indexed();
  const files = await owner.call('sources.withheld', { id: 'default' });
  await server.stop();
  return files.filter(({ secrets }) => !secrets);
}

for (const vault of vaults) {
  const pages = pagesIn(vault);
  const withheld = await inScratch((scratch) => withheldIn(vault, pages, scratch));
  if (values.show) for (const { path, reason } of withheld) console.log(`  ${path}: ${reason}`);
  console.log(`${vault}: withheld ${withheld.length} of ${pages.length}`);
}
