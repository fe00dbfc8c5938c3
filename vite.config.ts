import { readdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { basename } from 'node:path';
import react from '@vitejs/plugin-react';
import { defineConfig, type Plugin } from 'vitest/config';

/** Native addons cannot be bundled. Everything else is, so that start-up reads few files. */
const external = ['electron', '@photostructure/sqlite', 'onnxruntime-node'];

/** Koa brings two versions of this large table. */
const dedupe = ['mime-db'];

/** Each `NAME.worker.ts` becomes `dist/NAME.worker.js`, where `startWorker` looks for it. */
const workers = readdirSync('server', { recursive: true, encoding: 'utf8' })
  .filter((path) => path.endsWith('.worker.ts'))
  .map((path) => [basename(path, '.ts'), `server/${path}`]);

/** An import of `node:http` also loads Node's WebSocket and `fetch`, which takes 30 ms and 7 MB. */
const httpAlone: Plugin = {
  name: 'http-alone',
  enforce: 'pre',
  apply: 'build',
  resolveId: (id, _importer, { kind }) =>
    kind === 'import-statement' && /^(node:)?http$/.test(id) ? '\0http' : null,
  load: (id) =>
    id === '\0http'
      ? `const http = process.getBuiltinModule('node:http');
         export const { Agent, createServer, request } = http;
         export default http;`
      : null,
};

/**
 * PDF.js drops every U+00AD as invisible, and has no option to keep it. Typst gives that code to the hyphens that it
 * prints, so words and passwords would fall apart. This keeps the ones that have a width.
 */
const printedHyphens: Plugin = {
  name: 'printed-hyphens',
  apply: 'build',
  transform(code, id) {
    if (!id.endsWith('pdfjs.mjs')) return null;
    const skip = /\}=(\w+);if\(\w+\.isInvisibleFormatMark(?=\)continue)/;
    if (!skip.test(code)) this.error('PDF.js skips invisible marks in another way now. Adapt this plugin.');
    return code.replace(skip, String.raw`$&&&!($1.unicode==="\xad"&&$1.width>0)`);
  },
};

const onNode = { consumer: 'server', resolve: { noExternal: true, external, dedupe } } as const;
const intoDist = { outDir: 'dist', target: 'node20', minify: false, copyPublicDir: false };

export default defineConfig(({ command, mode }) => ({
  plugins: [react(), httpAlone, printedHyphens],
  base: '/admin/',
  publicDir: false,
  environments:
    command === 'build'
      ? {
          node: {
            ...onNode,
            build: {
              ...intoDist,
              license: { fileName: 'LICENSES.md' },
              rolldownOptions: {
                input: { cli: 'server/cli/index.ts', main: 'main/index.ts', ...Object.fromEntries(workers) },
                // Koa's `depd` builds its wrappers with `eval`, which is safe in a bundle that is not minified.
                checks: { eval: false },
                output: {
                  entryFileNames: '[name].js',
                  // V8 can build a `const` into the code that uses it, but not the `var` that Vite would make of it.
                  topLevelVar: false,
                  chunkFileNames: 'chunks/[name]-[hash].js',
                  // Each thread reads its code at every start, and keeps the text in memory.
                  comments: { legal: true, annotation: false, jsdoc: false },
                  // One character beyond Latin-1 would double the memory that a file's text takes.
                  minify: {
                    compress: false,
                    mangle: false,
                    codegen: { removeWhitespace: false, asciiOnly: true },
                  },
                },
              },
            },
          },
          preload: {
            ...onNode,
            build: {
              ...intoDist,
              emptyOutDir: false,
              rolldownOptions: {
                input: 'main/preload.ts',
                output: { format: 'cjs', entryFileNames: 'preload.cjs' },
              },
            },
          },
          client: {
            build: {
              outDir: 'dist/window',
              license: { fileName: 'LICENSES.md' },
              // It is read from this computer, so its size costs little.
              chunkSizeWarningLimit: 1000,
              rolldownOptions: { input: 'renderer/index.html' },
            },
          },
        }
      : {},
  builder: {
    async buildApp(builder) {
      // In this order, since the first empties dist/.
      for (const name of ['node', 'preload', 'client']) await builder.build(builder.environments[name]);
    },
  },
  test: {
    // `--mode NAME` runs the long suite in test/NAME. Vitest's own mode is `test`.
    include: [`test/${mode === 'test' ? '{unit,integration}' : mode}/**/*.test.ts`],
    // A test spends much of its time waiting for its server. The long suites each have one rig.
    maxWorkers: mode === 'test' ? availableParallelism() + 1 : 1,
    env: { BRAINSTEM_OFFLINE: '1' },
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 20_000 } },
  },
}));
