import { AppError } from '../../contract/errors.ts';
import { errorCode, mayBeHeld } from '../../platform/files.ts';

const SQLITE_FULL = 13;
const SQLITE_IOERR = 10;

export function readOnly(cause?: unknown): AppError {
  return new AppError(
    'read_only',
    'The page or its folder is read-only on disk. Nothing was changed.',
    'Tell the owner; only they can make it writable.',
    { cause },
  );
}

export function becameLink(path: string): AppError {
  return new AppError(
    'write_failed',
    `"${path}" has become a symbolic link, which may lead anywhere. Nothing was changed.`,
    'The owner can put the folder or the file back in its place, and then retry.',
  );
}

export function changedMeanwhile(): AppError {
  return new AppError(
    'revision_conflict',
    'The page changed since it was read. Nothing was written.',
    'Read it again, apply your change to the new text, and retry.',
  );
}

function diskFull(disk: string, cause: unknown): AppError {
  return new AppError(
    'disk_full',
    `The disk that holds ${disk} is full. Nothing was changed.`,
    'The owner needs to free some space; then retry.',
    { cause },
  );
}

function writeFailed(reason: string, cause: unknown): AppError {
  return new AppError(
    'write_failed',
    `${reason} Nothing was changed.`,
    'Retry once. If it fails again, the owner should check the disk.',
    { cause },
  );
}

/** Names the cause of a failed write, without the host's paths that the system's own messages hold. */
export function explainDiskError(error: unknown): unknown {
  if (error instanceof AppError || !(error instanceof Error)) return error;
  const sqlite = 'errcode' in error ? Number(error.errcode) & 0xff : undefined;
  if (sqlite === SQLITE_FULL) return diskFull('the undo history', error);
  if (sqlite === SQLITE_IOERR)
    return writeFailed('The undo history cannot be saved; its disk may be full.', error);
  if (!('syscall' in error)) return error;
  const code = errorCode(error) ?? '';
  if (['ENOSPC', 'EDQUOT', 'EFBIG'].includes(code)) return diskFull('the notes', error);
  if (mayBeHeld(error))
    return writeFailed(
      'Another program holds the page open, or Windows does not let Brainstem change it.',
      error,
    );
  if (['EROFS', 'EACCES', 'EPERM'].includes(code)) return readOnly(error);
  return writeFailed(`The disk refused the write (${code}).`, error);
}
