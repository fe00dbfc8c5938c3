import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

const HARMLESS = new Set(['zod', 'luxon', 'postal-mime', 'html-to-text', '@exodus/bytes/encoding.js']);
const OUR_OWN =
  /^(?:\.\/|(?:\.\.\/)+(?:accounts\/|brain\/answer-size\.ts|contract\/|tool\.ts|state\/(?:context|store)\.ts|platform\/(?:files|json|secrets|worker)\.ts))/;

/** Every name by which a module could reach the network: a global, or any import not known to be harmless. */
function waysOut(source: string) {
  const globals =
    source.match(
      /\b(?:fetch|WebSocket|EventSource|XMLHttpRequest|require|globalThis|process|eval)\b|\bimport\((?!')/g,
    ) ?? [];
  const imports = [...source.matchAll(/\b(?:from |import |import\()'([^']+)'/g)].map(([, name]) => name);
  return [...new Set([...globals, ...imports.filter((name) => !HARMLESS.has(name) && !OUR_OWN.test(name))])];
}

const sources = Object.fromEntries(
  ['server/accounts', 'server/mcp/tools/accounts'].flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .filter((name) => name.endsWith('.ts'))
      .map((name) => [`${folder}/${name}`, readFileSync(`${folder}/${name}`, 'utf8')]),
  ),
);

test('the account tools reach the network through one GET, and signing in through openid-client', () => {
  const found = Object.entries(sources).map(([path, source]) => [path, waysOut(source)] as const);
  expect(Object.fromEntries(found.filter(([, ways]) => ways.length > 0))).toEqual({
    'server/accounts/decode.worker.ts': ['globalThis'],
    'server/accounts/get.ts': ['fetch'],
    'server/accounts/google-login.ts': ['openid-client'],
    'server/accounts/loopback-redirect.ts': ['node:http', '../platform/listen.ts'],
  });
  expect(sources['server/accounts/get.ts'].match(/\bfetch\b|\bmethod:.*/g)).toEqual([
    'fetch',
    "method: 'GET',",
  ]);
  expect(sources['server/accounts/decode.worker.ts'].match(/.*\bglobalThis\b.*/g)).toEqual([
    'Object.assign(globalThis, { TextDecoder });',
  ]);
  expect(sources['server/accounts/loopback-redirect.ts']).toContain(
    "import { createServer } from 'node:http';",
  );
});

test.for([
  "import { request } from 'node:https';",
  "const { request } = await import('undici');",
  'await import(name);',
  "globalThis['fe' + 'tch'](url);",
  "export { guardedFetch } from '../platform/guarded-fetch.ts';",
])('the scan sees %s', (source) => {
  expect(waysOut(source)).not.toEqual([]);
});
