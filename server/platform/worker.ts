import { once } from 'node:events';
import { createRequire } from 'node:module';
import { parentPort, type ResourceLimits, Worker, workerData } from 'node:worker_threads';
import { type BirpcReturn, createBirpc } from 'birpc';
import { AppError, appErrorIn } from '../contract/errors.ts';

const STOP = 'stop';
/** Under its default limits V8 lets a heap grow to four times what is in use. */
const HEAP = { maxYoungGenerationSizeMb: 12, maxOldGenerationSizeMb: 1024 };

export interface WorkerHandle<Calls extends object> {
  calls: BirpcReturn<Calls, object>;
  /** Settles when the thread ends, asked to or not. */
  exited: Promise<void>;
  /** Lets the worker finish and exit. Terminating it inside SQLite or ONNX would abort the process. */
  stop(): Promise<void>;
  /** Ends it in the midst of its work. Only for a worker that runs no native code. */
  terminate(): Promise<void>;
}

interface Message {
  e?: unknown;
}

// Structured cloning drops an error's own fields, so an AppError crosses as its JSON.
const channel = {
  timeout: -1,
  serialize: (message: Message) =>
    message.e instanceof AppError ? { ...message, e: message.e.toJSON() } : message,
  deserialize: (message: Message) =>
    message.e ? { ...message, e: appErrorIn(message.e) ?? message.e } : message,
};

export function distPath(file: string): string {
  return createRequire(import.meta.url).resolve(`#dist/${file}`);
}

/** Starts the built `NAME.worker.ts`. It may call back the functions in `host`. */
export function startWorker<Calls extends object>(
  name: string,
  options: { data?: unknown; host?: object; resourceLimits?: ResourceLimits } = {},
): WorkerHandle<Calls> {
  // ONNX Runtime reports to its maker unless told not to. It reads the process's real environment, which only
  // the main thread can change, so this must come before the first worker and not just before its own.
  process.env.ORT_DISABLE_TELEMETRY = '1';
  const worker = new Worker(distPath(`${name}.worker.js`), {
    workerData: options.data,
    resourceLimits: options.resourceLimits ?? HEAP,
  });
  const calls = createBirpc<Calls, object>(options.host ?? {}, {
    ...channel,
    post: (message) => worker.postMessage(message),
    on: (receive) => worker.on('message', receive),
  });
  const exited = once(worker, 'exit').then(
    () => calls.$close(new Error(`The ${name} worker has stopped.`)),
    (cause: unknown) => calls.$close(new Error(`The ${name} worker failed.`, { cause })),
  );
  return {
    calls,
    exited,
    stop() {
      worker.postMessage(STOP);
      return exited;
    },
    terminate: () => worker.terminate().then(() => exited),
  };
}

/** The worker's side of `startWorker`. `close` must release whatever would keep the thread alive. */
export function serveWorker<Data, Host extends object = object>(
  setUp: (data: Data, host: BirpcReturn<Host, object>) => { calls: object; close?(): void | Promise<void> },
): void {
  const port = parentPort;
  if (!port) throw new Error('This module runs only in a worker.');
  const calls = {};
  const host = createBirpc<Host, object>(calls, {
    ...channel,
    post: (message) => port.postMessage(message),
    on: (receive) => port.on('message', (message) => (message === STOP ? void stop() : receive(message))),
  });
  const served = setUp(workerData, host);
  Object.assign(calls, served.calls);

  async function stop(): Promise<void> {
    await served.close?.();
    port?.close();
  }
}
