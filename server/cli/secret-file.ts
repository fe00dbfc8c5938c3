import { readFile } from 'node:fs/promises';

/** The text of a file that the owner saved a secret in. Windows PowerShell's `>` writes UTF-16, with a byte order mark. */
export async function readSecretFile(path: string): Promise<string> {
  const { legacyHookDecode } = await import('@exodus/bytes/encoding-lite.js');
  return legacyHookDecode(await readFile(path)).trim();
}
