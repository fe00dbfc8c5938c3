import { AppError } from '../../../contract/errors.ts';

const PATH_CHARS = 1024;
const NAME_BYTES = 255;

/** Windows opens a device for these, in any folder and with any extension. */
const DEVICE = /^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[\d¹²³]) *(\.|$)/i;

/** Characters that macOS's older disks skip when they compare names, so `\u200c.git` opens `.git`. */
const SKIPPED = /^\p{Default_Ignorable_Code_Point}+/u;

function leadsAstray(name: string): boolean {
  return name === '' || name.replace(SKIPPED, '').startsWith('.') || name.includes('\0');
}

/** Why a name cannot be given to a new file or folder. Notes are synced between systems, so all their rules hold. */
export function faultInName(name: string): string | undefined {
  if (/[<>:"|?*\\\p{Cc}]/u.test(name)) return 'may not hold < > : " | ? * \\ or control characters';
  if (/^\s|[\s.]$/.test(name)) return 'may not start or end with a space, or end with a dot';
  if (DEVICE.test(name)) return 'may not be one that Windows reserves, such as CON or NUL';
  if (Buffer.byteLength(name) > NAME_BYTES) return `may not be longer than ${NAME_BYTES} bytes`;
  return undefined;
}

/** The path must stay inside its source and out of dot-folders. */
export function assertPlainPath(path: string): void {
  if (path.length <= PATH_CHARS && path.isWellFormed() && !path.split(/[\\/]/).some(leadsAstray)) return;
  throw new AppError(
    'invalid_params',
    `A slug is a path of at most ${PATH_CHARS} characters inside its source. No part of it is empty or starts with a dot.`,
    'Use a slug such as "projects/launch plan".',
  );
}

/** Checks the names that a write would add to the disk. */
export function assertPortableNames(names: string[]): void {
  const fault = names.map(faultInName).find(Boolean);
  if (fault)
    throw new AppError('invalid_params', `A new file or folder name ${fault}.`, 'Choose another slug.');
}
