import { open } from 'node:fs/promises';
import { AppError } from '../../contract/errors.ts';
import { MB } from '../../contract/limits.ts';
import { unlessMissing } from '../../platform/files.ts';
import type { Place } from '../catalog/config.ts';

const ATTACHMENT_BYTES = 10 * MB;

/** An image or a PDF that the caller may have. */
export interface Attachment extends Place {
  /** The absolute path, which only a caller on this computer is told. Null if the file holds a masked secret. */
  file: string | null;
  mimeType: string;
}

/** The one answer for a file that is missing, hidden or of another kind. */
export function attachmentNotFound(): AppError {
  return new AppError(
    'not_found',
    'There is no such image or PDF.',
    'Pass the name or path that the page links to, such as "diagram.png". Read any other kind of file with get_page.',
  );
}

export function locationOf({ file }: Pick<Attachment, 'file'>): string {
  if (file !== null) return file;
  throw new AppError(
    'permission_denied',
    'This file holds a secret, such as a password, so the file itself is not given.',
    "A PDF's text can be read with fetch. The owner can release the secret under Sources.",
  );
}

export async function bytesOf(attachment: Pick<Attachment, 'file'>): Promise<Buffer> {
  const handle = await unlessMissing(open(locationOf(attachment)));
  if (!handle) throw attachmentNotFound();
  try {
    if ((await handle.stat()).size <= ATTACHMENT_BYTES) return await handle.readFile();
    throw new AppError(
      'attachment_too_large',
      `The file is over the limit of ${ATTACHMENT_BYTES / MB} MB for one answer.`,
      "A PDF's text can be read with fetch. Otherwise ask the user to attach the file.",
    );
  } finally {
    await handle.close();
  }
}
