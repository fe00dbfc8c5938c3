import { type FSWatcher, watch } from 'node:fs';
import { join, sep } from 'node:path';
import { isWithin } from '../../access/fence.ts';
import { errorCode } from '../../platform/files.ts';
import { identityOf, isNotThere, statOf } from './disk.ts';
import { formatOf } from '../formats/table.ts';
import { isOffLimits } from '../formats/off-limits.ts';
import { pathIn } from '../paths.ts';

// macOS and Windows watch a tree natively. On Linux Node imitates that with a watch on every file,
// at eight times the memory, so there each folder gets its own.
const WATCHES_TREES = process.platform === 'darwin' || process.platform === 'win32';

export interface Watcher {
  /** Makes sure that changes in this folder are heard. */
  cover: (folder: string) => void;
  /** Lets go of the folders at or below a path that is no longer a folder. */
  uncover(path: string): void;
  /** The system's error, while some change may go unheard. */
  failure: string | null;
}

type Watch = FSWatcher & { folder: string; identity: string };

export function createWatcher(root: string, onChange: (path: string) => void): Watcher {
  const watches = new Map<string, Watch>();

  function close(folder: string): void {
    watches.get(folder)?.close();
    watches.delete(folder);
  }

  // All watches share these two: closures of their own would nearly double the memory of each.
  function heard(this: Watch, event: string, name: string | null): void {
    if (!name) return onChange(this.folder);
    const path = pathIn(this.folder, name.replaceAll(sep, '/'));
    if (!isOffLimits(path) && (event === 'rename' || formatOf(path))) onChange(path);
  }

  function failed(this: Watch): void {
    close(this.folder);
    onChange(this.folder);
  }

  const watcher: Watcher = {
    failure: null,
    cover(folder) {
      const stats = WATCHES_TREES && folder !== '' ? null : statOf(root, folder);
      if (!stats || watches.get(folder)?.identity === identityOf(stats)) return;
      // A watch follows its folder through a rename, so those of a folder that was replaced are astray.
      watcher.uncover(folder);
      try {
        const handle = watch(join(root, folder), { recursive: WATCHES_TREES }, heard).on('error', failed);
        watches.set(folder, Object.assign(handle, { folder, identity: identityOf(stats) }));
      } catch (error) {
        // The scan names a folder that it may not read.
        if (!isNotThere(error) && errorCode(error) !== 'EACCES')
          watcher.failure = errorCode(error) ?? String(error);
      }
    },
    uncover(path) {
      if (path !== '' && !watches.has(path)) return;
      for (const folder of watches.keys()) if (isWithin(path, folder)) close(folder);
    },
  };
  return watcher;
}
