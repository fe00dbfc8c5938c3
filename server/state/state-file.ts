import { existsSync } from 'node:fs';
import { readFile, rename } from 'node:fs/promises';
import { join } from 'node:path';
import type { Adapter } from 'lowdb';
import { AppError } from '../contract/errors.ts';
import { errorCode, unlessMissing, whenLetGo, writePrivateFile } from '../platform/files.ts';
import { parseJson } from '../platform/json.ts';
import { endSessions } from './clients.ts';
import { migrate } from './migrate.ts';
import { newerFormat } from './newer-format.ts';
import { State, STATE_VERSION } from './schema.ts';

const statePath = (home: string): string => join(home, 'state.json');
const copyPath = (home: string): string => join(home, 'state.last-good.json');

/** TextDecoder drops the byte order mark that an editor may have added. */
async function readText(path: string): Promise<string | null> {
  const bytes = await unlessMissing(readFile(path)).catch((cause: unknown) => {
    const message = `${path} cannot be read (${errorCode(cause)}).`;
    throw new AppError('state_unreadable', message, 'Check the disk, and that the file is yours.', { cause });
  });
  return bytes && new TextDecoder().decode(bytes);
}

function parseState(path: string, text: string): State | null {
  const saved = parseJson(text) as { version?: unknown } | null | undefined;
  if (typeof saved?.version === 'number' && saved.version > STATE_VERSION)
    throw newerFormat(path, saved.version);
  return State.safeParse(migrate(saved)).data ?? null;
}

function damaged(home: string, how: string): AppError {
  const message = `${statePath(home)} is ${how}. Nothing was changed.`;
  return existsSync(copyPath(home))
    ? new AppError(
        'state_damaged',
        message,
        'Start with --restore-state to use the last good copy. Connected apps will have to sign in again.',
      )
    : new AppError(
        'state_lost',
        message,
        'There is no good copy. Repair the file, or move it away to start afresh.',
      );
}

/** lowdb's adapter for `state.json`: synced before it answers, with a last good copy beside it. */
export function stateFile(home: string): Adapter<State> {
  return {
    async read() {
      const text = await readText(statePath(home));
      if (text === null && !existsSync(copyPath(home))) return null;
      if (text === null) throw damaged(home, 'missing');
      const state = parseState(statePath(home), text);
      if (!state) throw damaged(home, 'damaged');
      return state;
    },
    async write(state) {
      const text = `${JSON.stringify(state, null, 2)}\n`;
      try {
        await writePrivateFile(statePath(home), text);
        await writePrivateFile(copyPath(home), text);
      } catch (cause) {
        throw new AppError(
          'state_not_saved',
          `Brainstem could not save its settings (${errorCode(cause)}). Nothing was added or widened. What was revoked, paused or narrowed holds, unless Brainstem stops before it can save.`,
          'Free some disk space, check that the data folder can be written, and try again.',
          { cause },
        );
      }
    },
  };
}

/** Replaces a damaged `state.json`, which is kept beside it. A sound one is left alone. */
export async function restoreLastGoodState(home: string): Promise<void> {
  const text = await readText(statePath(home));
  if (text !== null && parseState(statePath(home), text)) return;
  const copyText = await readText(copyPath(home));
  if (copyText === null) return;
  const copy = parseState(copyPath(home), copyText);
  if (!copy)
    throw new AppError(
      'state_lost',
      `${copyPath(home)} is damaged too.`,
      'Repair either file, or move both away to start afresh.',
    );
  if (text !== null)
    await whenLetGo(() => rename(statePath(home), join(home, `state.damaged-${Date.now()}.json`)));
  // The copy may predate a revocation, so no session outlives the restore.
  endSessions(copy);
  await stateFile(home).write(copy);
}
