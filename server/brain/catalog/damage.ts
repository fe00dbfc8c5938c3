import { rmSync } from 'node:fs';
import { AppError } from '../../contract/errors.ts';

/** By the message, since an error that has crossed from a worker has lost SQLite's code. */
export function isDamage(error: unknown): boolean {
  return (
    error instanceof Error &&
    !(error instanceof AppError) &&
    /disk image is malformed|^malformed|not a database|fts5: corrupt|^vtable constructor|^no such (?:table|column)/.test(
      error.message,
    )
  );
}

export function removeDatabase(file: string): void {
  for (const suffix of ['', '-wal', '-shm']) rmSync(file + suffix, { force: true });
}
