import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { LIMITS, MB } from '../../contract/limits.ts';
import { maskSecrets } from '../../markdown/secrets/mask.ts';
import { isReleasedBy, type SecretReleases, type StoredSecret, storedSecrets } from '../catalog/secrets.ts';
import { type Content, contentOf, namedContent, type StoredLink, unseenLinks } from '../catalog/content.ts';
import {
  digestOf,
  headOf,
  identityOf,
  isNotThere,
  unreadableReason,
  realPathOf,
  settledStampOf,
} from './disk.ts';
import { journalTitles } from '../editor-config.ts';
import { type Origin, Unreadable } from '../formats/format.ts';
import { maskedDocument } from '../formats/masked-document.ts';
import {
  followsItsPages,
  formatOf,
  isAttachment,
  isParsed,
  mediaTypeOf,
  readerOf,
} from '../formats/table.ts';

export interface LoadJob {
  root: string;
  path: string;
  logseq: boolean;
  /** The further formats that its source shares. */
  formats: readonly string[];
  releases: SecretReleases;
  /** Of the bytes that the catalog already has; the same bytes are not parsed again. */
  digest: string | null;
}

export interface FileFacts {
  stamp: string;
  /** Null for a file whose bytes are not read: an image, or an attachment that is past the limit or not shared. */
  digest: string | null;
  identity: string;
  size: number;
  updatedAt: number;
  createdAt: number;
}

interface Parsed {
  content: Content;
  secrets?: StoredSecret[];
  /** What the owner should mend, though the file is indexed. */
  reason?: string;
}

export type Loaded =
  | { outcome: 'gone' }
  | { outcome: 'problem'; reason: string; stamp: string; embeds?: StoredLink[] }
  | { outcome: 'same'; file: FileFacts }
  | ({ outcome: 'parsed'; file: FileFacts } & Parsed);

const TOO_LARGE = `It is larger than ${LIMITS.pageIndexedBytes / MB} MB, the limit for one page. Split it into smaller files.`;

async function load({ root, path, logseq, formats, releases, digest }: LoadJob): Promise<Loaded> {
  const format = formatOf(path);
  const stats = lstatSync(join(root, path));
  // A link, or an old spelling on a disk that ignores case, is not the file.
  if (!format || !stats.isFile() || realPathOf(root, path) !== path) return { outcome: 'gone' };

  const origin: Origin = { path, logseq, isReleased: isReleasedBy(releases) };
  const file: FileFacts = {
    stamp: settledStampOf(stats),
    digest: null,
    identity: identityOf(stats),
    size: stats.size,
    updatedAt: Math.round(stats.mtimeMs),
    createdAt: Math.round(Math.min(stats.birthtimeMs || Infinity, stats.mtimeMs)),
  };

  /** An attachment without its text is still an attachment. Any other file is left out. */
  async function unreadable(reason: string): Promise<Loaded> {
    if (isAttachment(path)) return { outcome: 'parsed', file, content: namedContent(path), reason };
    const targets =
      (await readerOf(path))?.guessTargets?.(await headOf(root, path, LIMITS.pageIndexedBytes), origin) ?? [];
    const embeds = unseenLinks(path, targets.filter(followsItsPages));
    return { outcome: 'problem', reason, stamp: file.stamp, embeds };
  }

  // An SVG is no page, but it is text, and clients get all of it.
  if (mediaTypeOf(path) === 'image/svg+xml' && stats.size <= LIMITS.pageIndexedBytes) {
    const { secrets } = maskSecrets(readFileSync(join(root, path), 'utf8'), origin.isReleased);
    return {
      outcome: 'parsed',
      file,
      content: namedContent(path),
      secrets: storedSecrets(secrets, releases),
    };
  }
  const reader = isParsed(path, formats) ? await readerOf(path) : undefined;
  if (!reader) return { outcome: 'parsed', file, content: namedContent(path) };
  if (stats.size > LIMITS.pageIndexedBytes) return unreadable(TOO_LARGE);
  const bytes = readFileSync(join(root, path));
  file.digest = digestOf(bytes);
  if (file.digest === digest) return { outcome: 'same', file };

  try {
    const read = await reader.read(bytes, origin);
    const document = format.isEditable ? read : maskedDocument(read, origin);
    const secrets = storedSecrets(document.secrets, releases);
    if (logseq) document.aliases.push(...(await journalTitles(root, path)));
    const content = contentOf(path, document);
    return {
      outcome: 'parsed',
      file,
      content,
      secrets,
      ...(document.problem && { reason: document.problem }),
    };
  } catch (error) {
    if (error instanceof Unreadable) return unreadable(error.message);
    throw error;
  }
}

/** Reads and parses files. A failure leaves no stamp, so the next scan tries again. */
export async function loadFiles(jobs: LoadJob[]): Promise<Loaded[]> {
  const loaded: Loaded[] = [];
  for (const job of jobs) {
    try {
      loaded.push(await load(job));
    } catch (error) {
      loaded.push(
        isNotThere(error)
          ? { outcome: 'gone' }
          : { outcome: 'problem', reason: unreadableReason(error), stamp: '' },
      );
    }
  }
  return loaded;
}
