import { createHash } from 'node:crypto';
import { mkdir, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { replaceFile } from '../../../platform/files.ts';
import type { Progress } from '../../../contract/calls/sources.ts';
import { AppError } from '../../../contract/errors.ts';
import { unlessMissing } from '../../../platform/files.ts';
import type { Model, ModelFile } from './model.ts';

interface Download {
  hub: string;
  /** Holds a folder for each model. */
  downloads: string;
  signal: AbortSignal;
  onProgress: (bytes: Progress) => void;
}

const REMEDY = 'Turn search by meaning off and on to try again, or choose a folder that holds the model.';

/** Returns the model's folder, having fetched whichever of its files are missing or damaged. */
export async function downloadModel(
  model: Model,
  { hub, downloads, signal, onProgress }: Download,
): Promise<string> {
  const folder = join(downloads, model.name);
  const total = model.files.reduce((sum, { bytes }) => sum + bytes, 0);
  let done = 0;
  for (const file of model.files) {
    const path = join(folder, file.path);
    const saved = await unlessMissing(readFile(path));
    if (!saved || !isIntact(saved, file)) {
      const url = `${hub.replace(/\/$/, '')}/${model.name}/resolve/${model.revision}/${file.path}`;
      const content = await fetchFile(url, file, signal, (bytes) =>
        onProgress({ done: done + bytes, total }),
      );
      if (!isIntact(content, file)) {
        throw new AppError('model_damaged', `${url} is not the expected file: its hash differs.`, REMEDY);
      }
      await mkdir(dirname(path), { recursive: true });
      await replaceFile(path, content);
    }
    done += file.bytes;
  }
  return folder;
}

function isIntact(content: Buffer, file: ModelFile): boolean {
  return createHash('sha256').update(content).digest('hex') === file.sha256;
}

async function fetchFile(
  url: string,
  file: ModelFile,
  signal: AbortSignal,
  onBytes: (bytes: number) => void,
): Promise<Buffer> {
  const pieces: Uint8Array[] = [];
  let bytes = 0;
  try {
    onBytes(0);
    const response = await fetch(url, { signal });
    if (!response.ok || !response.body) throw new Error(`HTTP ${response.status}`);
    for await (const piece of response.body as AsyncIterable<Uint8Array>) {
      pieces.push(piece);
      bytes += piece.length;
      if (bytes > file.bytes) break;
      onBytes(bytes);
    }
  } catch (cause) {
    throw new AppError('model_download_failed', `Could not download ${url}: ${reasonOf(cause)}.`, REMEDY, {
      cause,
    });
  }
  return Buffer.concat(pieces);
}

/** `fetch` says only "fetch failed", and keeps the reason in the cause. */
export function reasonOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return (error.cause instanceof Error && error.cause.message) || error.message;
}
