import { TextDecoder } from '@exodus/bytes/encoding.js';
import { serveWorker } from '../platform/worker.ts';
import { htmlAsText } from './html.ts';
import { decodeMail, decodeParts } from './mail.ts';

// Node's own reads Windows-1252 as Latin-1 in many releases, which loses €, curly quotes and dashes.
Object.assign(globalThis, { TextDecoder });

const calls = { decodeMail, decodeParts, htmlAsText };
export type DecodeCalls = typeof calls;

serveWorker(() => ({ calls }));
