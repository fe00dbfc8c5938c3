import { access, constants, stat } from 'node:fs/promises';
import { delimiter, isAbsolute, join } from 'node:path';

/** An app started from the Dock or at login has a bare PATH, so these are searched after it. */
function installerFolders(env: NodeJS.ProcessEnv): string[] {
  const under = (root: string | undefined, ...folders: string[]): string[] =>
    root ? folders.map((folder) => join(root, folder)) : [];
  if (process.platform !== 'win32') {
    const shared = ['/opt/homebrew/bin', '/usr/local/bin', '/usr/bin', '/snap/bin'];
    return [...shared, '/home/linuxbrew/.linuxbrew/bin', ...under(env.HOME, '.local/bin', 'bin')];
  }
  return [
    ...under(env.ProgramFiles, 'Tailscale', 'cloudflared'),
    ...under(env['ProgramFiles(x86)'], 'cloudflared'),
    ...under(env.LOCALAPPDATA, 'Microsoft/WinGet/Links', 'Microsoft/WindowsApps'),
    ...under(env.ProgramData, 'chocolatey/lib/ngrok/tools'),
  ];
}

async function isRunnable(path: string): Promise<boolean> {
  try {
    await access(path, constants.X_OK);
    // `stat` is refused for the aliases of Microsoft Store apps, which run all the same (nodejs/node#36790).
    const stats = await stat(path).catch(() => null);
    return stats?.isFile() ?? true;
  } catch {
    return false;
  }
}

/** Searches PATH, then `places`, then where installers put programs. The current folder never counts. */
export async function findProgram(
  name: string,
  env: NodeJS.ProcessEnv,
  places: string[] = [],
): Promise<string | null> {
  const file = process.platform === 'win32' ? `${name}.exe` : name;
  const inFolders = (folders: string[]): string[] =>
    folders.filter((folder) => isAbsolute(folder)).map((folder) => join(folder, file));
  const onPath = inFolders((env.PATH ?? env.Path ?? '').split(delimiter));
  for (const path of [...onPath, ...places, ...inFolders(installerFolders(env))]) {
    if (await isRunnable(path)) return path;
  }
  return null;
}
