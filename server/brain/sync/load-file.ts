import { isUtf8 } from 'node:buffer';
import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { LIMITS, MB } from '../../contract/limits.ts';
import {
  attachmentContent,
  type Content,
  likelyEmbeds,
  markdownContent,
  type StoredLink,
} from '../catalog/content.ts';
import {
  digestOf,
  headOf,
  identityOf,
  isNotThere,
  messageOf,
  unreadableReason,
  realPathOf,
  settledStampOf,
} from './disk.ts';
import { kindOf } from '../formats/file-kind.ts';

export interface LoadJob {
  root: string;
  path: string;
  logseq: boolean;
  /** Of the bytes that the catalog already has; the same bytes are not parsed again. */
  digest: string | null;
}

export interface FileFacts {
  stamp: string;
  /** Null for a file whose bytes are not read: an image, or a PDF past the limit. */
  digest: string | null;
  identity: string;
  size: number;
  updatedAt: number;
  createdAt: number;
}

interface Parsed {
  content: Content;
  /** Why a PDF has no text. */
  reason?: string;
}

export type Loaded =
  | { outcome: 'gone' }
  | { outcome: 'problem'; reason: string; stamp: string; embeds?: StoredLink[] }
  | { outcome: 'same'; file: FileFacts }
  | ({ outcome: 'parsed'; file: FileFacts } & Parsed);

const TOO_LARGE = `It is larger than ${LIMITS.pageIndexedBytes / MB} MB, the limit for one page. Split it into smaller files.`;
const NOT_UTF8 = 'It is not UTF-8 text. Save it again with the encoding UTF-8.';
const LIKELY_ENCODINGS = ['utf8', 'latin1', 'utf16le'] as const;

async function parsePdf(path: string, bytes: Buffer): Promise<Parsed> {
  const { extractText, getDocumentProxy } = await import('unpdf');
  try {
    const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0, isEvalSupported: false });
    const { text } = await extractText(pdf).finally(() => pdf.destroy());
    return { content: attachmentContent(path, text.join('\n\n')) };
  } catch (error) {
    return {
      content: attachmentContent(path, null),
      reason: `Its text cannot be searched: ${messageOf(error)}`,
    };
  }
}

async function load({ root, path, logseq, digest }: LoadJob): Promise<Loaded> {
  const kind = kindOf(path);
  const stats = lstatSync(join(root, path));
  // A link, or an old spelling on a disk that ignores case, is not the file.
  if (!kind || !stats.isFile() || realPathOf(root, path) !== path) return { outcome: 'gone' };

  const stamp = settledStampOf(stats);
  const tooLarge = stats.size > LIMITS.pageIndexedBytes;
  if (kind === 'markdown' && tooLarge) {
    const head = await headOf(root, path, LIMITS.pageIndexedBytes);
    return { outcome: 'problem', reason: TOO_LARGE, stamp, embeds: likelyEmbeds(path, [head.toString()]) };
  }
  const bytes = kind === 'image' || tooLarge ? null : readFileSync(join(root, path));
  const file: FileFacts = {
    stamp,
    digest: bytes ? digestOf(bytes) : null,
    identity: identityOf(stats),
    size: stats.size,
    updatedAt: Math.round(stats.mtimeMs),
    createdAt: Math.round(Math.min(stats.birthtimeMs || Infinity, stats.mtimeMs)),
  };
  if (bytes && file.digest === digest) return { outcome: 'same', file };

  if (!bytes) {
    const content = attachmentContent(path, null);
    return { outcome: 'parsed', file, content, ...(kind === 'pdf' && { reason: TOO_LARGE }) };
  }
  if (kind === 'pdf') return { outcome: 'parsed', file, ...(await parsePdf(path, bytes)) };
  // UTF-16 without a byte order mark passes for UTF-8, and would hide `private` between its NULs.
  if (!isUtf8(bytes) || bytes.subarray(0, 4).includes(0)) {
    const readings = LIKELY_ENCODINGS.map((encoding) => bytes.toString(encoding).replaceAll('\0', ''));
    return { outcome: 'problem', reason: NOT_UTF8, stamp, embeds: likelyEmbeds(path, readings) };
  }
  return { outcome: 'parsed', file, content: markdownContent(path, bytes.toString(), { logseq }) };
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
