import { expect, test } from 'vitest';
import { decodePageId } from '../../server/brain/queries/page-id.ts';

const idOf = (fields: unknown) => `page:v1:${Buffer.from(JSON.stringify(fields)).toString('base64url')}`;

test('a version 1 id has a source, a slug, a ref and perhaps an offset', () => {
  const page = { ref: 'r', atFirst: { source: 's', slug: 'a' } };
  expect(decodePageId(idOf(['s', 'a', 'r']))).toEqual({ ...page, offset: 0 });
  expect(decodePageId(idOf(['s', 'a', 'r', 7]))).toEqual({ ...page, offset: 7 });
  for (const fields of [{}, ['s', 'a'], ['s', 'a', 'r', -1], ['s', 'a', 'r', 7, 'more']])
    expect(() => decodePageId(idOf(fields))).toThrow('malformed');
});
