import { createReadStream, fstatSync } from 'node:fs';
import { Socket } from 'node:net';
import type { Readable } from 'node:stream';
import { isatty, ReadStream } from 'node:tty';

const STDIN = 0;

let reopened: Readable | undefined;

/** As Node itself would open it. */
function reopen(): Readable {
  if (isatty(STDIN)) return new ReadStream(STDIN);
  const stats = fstatSync(STDIN);
  // Read as a file, a pipe would hold up the exit until its other end closed.
  if (stats.isFIFO() || stats.isSocket()) return new Socket({ fd: STDIN, writable: false });
  return createReadStream('', { fd: STDIN });
}

/** On Windows, Electron's lib/common/init.ts replaces `process.stdin` with a stream that has already ended. */
export function standardInput(): Readable {
  if (process.platform !== 'win32' || !process.versions.electron) return process.stdin;
  reopened ??= reopen();
  return reopened;
}
