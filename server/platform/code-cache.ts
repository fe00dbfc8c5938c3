import { existsSync } from 'node:fs';
import module from 'node:module';
import { join } from 'node:path';

/** From Node 22, keeps the compiled code of all that loads from now on. Node's own place for it is open to other users. */
export function cacheCodeIn(home: string): void {
  if (!existsSync(home)) return;
  const folder = join(home, 'code-cache');
  (module as { enableCompileCache?: (folder: string) => void }).enableCompileCache?.(folder);
  // Workers take it from here.
  process.env.NODE_COMPILE_CACHE = folder;
}
