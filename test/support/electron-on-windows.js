// Loaded before the command, it leaves what Electron's lib/common/init.ts does on Windows: an input that has ended.
import { Readable } from 'node:stream';

Object.defineProperty(process, 'stdin', { value: Readable.from([]) });
process.versions.electron = '45.0.0';
