import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { z } from 'zod';
import { jsonIn } from '../editor-config.ts';

const VaultList = z.object({
  vaults: z.record(z.string(), z.object({ path: z.string(), ts: z.number().default(0) })),
});

const homeOf = (env: NodeJS.ProcessEnv): string => env.HOME ?? homedir();

/** Where Obsidian keeps its list of vaults: on macOS, Windows and Linux, and as a Flatpak or a Snap. */
function vaultLists(env: NodeJS.ProcessEnv): string[] {
  const home = homeOf(env);
  return [
    join(home, 'Library', 'Application Support'),
    env.APPDATA ?? join(home, 'AppData', 'Roaming'),
    env.XDG_CONFIG_HOME ?? join(home, '.config'),
    join(home, '.var', 'app', 'md.obsidian.Obsidian', 'config'),
    join(home, 'snap', 'obsidian', 'current', '.config'),
  ].map((folder) => join(folder, 'obsidian', 'obsidian.json'));
}

/** The last opened comes first. */
export async function obsidianVaults(env: NodeJS.ProcessEnv): Promise<{ name: string; folder: string }[]> {
  const lists = await Promise.all(vaultLists(env).map(jsonIn));
  const folders = lists
    .flatMap((list) => Object.values(VaultList.safeParse(list).data?.vaults ?? {}))
    .sort((a, b) => b.ts - a.ts)
    .map(({ path }) => path);
  return [...new Set(folders)]
    .filter((folder) => existsSync(folder))
    .map((folder) => ({ name: basename(folder), folder }));
}

export function freeBrainFolder(env: NodeJS.ProcessEnv): string {
  for (let number = 1; ; number++) {
    const folder = join(homeOf(env), number === 1 ? 'Brain' : `Brain ${number}`);
    if (!existsSync(folder)) return folder;
  }
}
