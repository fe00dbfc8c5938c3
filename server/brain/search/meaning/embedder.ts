import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { Tokenizer } from '@huggingface/tokenizers';
import type * as Runtime from 'onnxruntime-node';
import { AppError } from '../../../contract/errors.ts';
import { reasonOf } from './download.ts';
import { meanDirection } from './mean-direction.ts';
import { FOLDER_REMEDY, modelFilesIn } from './model-folder.ts';

export interface Embedder {
  /** The same for the same files: vectors of different models cannot be compared. */
  fingerprint: string;
  /** A vector of length 1. */
  embed(text: string): Promise<Float32Array>;
  close(): Promise<void>;
}

/** What the model was trained on; it reads longer texts worse, and slowly. */
const MAX_TOKENS = 256;
const MAX_THREADS = 4;

export async function openEmbedder(folder: string): Promise<Embedder> {
  const files = modelFilesIn(folder);
  const runtime = await importRuntime();
  try {
    const weights = await readFile(files.weights);
    const tokenizerJson = await readFile(files.tokenizer, 'utf8');
    const tokenizer = new Tokenizer(JSON.parse(tokenizerJson) as object, {});
    const session = await runtime.InferenceSession.create(weights, {
      // Half of the cores at most, and none spinning between texts: this is background work.
      intraOpNumThreads: Math.max(1, Math.min(MAX_THREADS, availableParallelism() >> 1)),
      extra: { session: { intra_op: { allow_spinning: '0' } } },
    });
    return {
      fingerprint: createHash('sha256').update(weights).update(tokenizerJson).digest('hex'),
      embed: (text) => embed(runtime, session, tokenizer.encode(text).ids),
      close: () => session.release(),
    };
  } catch (cause) {
    throw new AppError(
      'model_unreadable',
      `The model in ${folder} cannot be read: ${reasonOf(cause)}`,
      FOLDER_REMEDY,
      { cause },
    );
  }
}

/** What the runtime's own binaries need. */
function runtimeRemedy(): string {
  if (process.platform === 'darwin')
    return 'It needs macOS 14 or later, on Apple silicon. On any other Mac, only keyword search is available.';
  if (process.platform === 'win32')
    return 'Install the latest Microsoft Visual C++ Redistributable, which it needs, and restart Brainstem.';
  return 'Install Brainstem again with ONNXRUNTIME_NODE_INSTALL=skip set.';
}

async function importRuntime(): Promise<typeof Runtime> {
  try {
    return (await import('onnxruntime-node')).default;
  } catch (cause) {
    throw new AppError(
      'model_runtime_missing',
      'Search by meaning needs ONNX Runtime, which is not installed or cannot run on this computer.',
      runtimeRemedy(),
      { cause },
    );
  }
}

async function embed(
  { Tensor }: typeof Runtime,
  session: Runtime.InferenceSession,
  allIds: number[],
): Promise<Float32Array> {
  // The last token marks the end, and stays.
  const ids = allIds.toSpliced(MAX_TOKENS - 1, Math.max(0, allIds.length - MAX_TOKENS));
  const inputs = session.inputNames.map((name) => {
    const values = name === 'input_ids' ? ids : ids.map(() => (name === 'attention_mask' ? 1 : 0));
    return [name, new Tensor('int64', BigInt64Array.from(values, BigInt), [1, ids.length])] as const;
  });
  const [output] = Object.values(await session.run(Object.fromEntries(inputs)));
  if (!(output?.data instanceof Float32Array)) throw new Error('The model gives no embeddings');
  const tokens = output.data;
  const width = output.dims.at(-1) ?? 0;
  return meanDirection(
    Array.from({ length: tokens.length / width }, (_, at) => tokens.subarray(at * width, (at + 1) * width)),
  );
}
