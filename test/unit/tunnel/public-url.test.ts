import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseOrigin } from '../../../server/tunnel/public-url.ts';

test.each([
  ['brain.example.com', 'https://brain.example.com'],
  ['\uFEFF HTTPS://Brain.Example.COM:443/ \r\n', 'https://brain.example.com'],
  ['https://brain.example.com./mcp', 'https://brain.example.com'],
  ['brain.example.com:8443/mcp/', 'https://brain.example.com:8443'],
  ['https://bücher.example', 'https://xn--bcher-kva.example'],
  ['http://localhost:7000', 'http://localhost:7000'],
  ['http://[::1]:7000/mcp', 'http://[::1]:7000'],
])('%j is %s', (typed, origin) => {
  expect(parseOrigin(typed)).toBe(origin);
});

test.each([
  ['', 'is not a web address'],
  ['my brain', 'is not a web address'],
  ['2abcDEF_pastedToken', 'has no domain'],
  ['http://brain.example.com', 'must start with https://'],
  ['ftp://brain.example.com', 'must start with https://'],
  ['https://ann:hunter2@brain.example.com', 'must not hold a user name or password'],
  ['https://brain.example.com/?key=1', 'must not have a query or a fragment'],
  ['https://example.com/brain', 'must have no path but /mcp'],
  ['https://a"b.example.com', 'has no valid host'],
  ['https://*.example.com', 'has no valid host'],
])('%j is refused: it %s', (typed, fault) => {
  expect(() => parseOrigin(typed)).toThrow(`The public URL ${fault}.`);
});

test('normalising twice changes nothing', () => {
  fc.assert(
    fc.property(
      fc.domain(),
      fc.constantFrom('', '.', ':443', ':8443'),
      fc.constantFrom('', '/', '/mcp'),
      (host, port, path) => {
        const origin = parseOrigin(host.toUpperCase() + port + path);
        expect(parseOrigin(origin)).toBe(origin);
      },
    ),
    { seed: 1 },
  );
});
