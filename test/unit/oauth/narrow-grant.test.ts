import fc from 'fast-check';
import { expect, test } from 'vitest';
import { defaultGrant } from '../../../server/access/edit-grant.ts';
import { admits, editFence, readFence, writeFence } from '../../../server/access/fence.ts';
import { intersect, widens, withoutSource } from '../../../server/access/narrow-grant.ts';
import { asks, type Grant, hasScope } from '../../../server/contract/grant.ts';

const SEEDED = { seed: 26, numRuns: 1000 };
const SOURCES = ['a', 'b'].map((id) => ({ id, hiddenFolders: [] }));
const PAGES = SOURCES.flatMap(({ id }) =>
  ['p', 'work/p', 'work/plans/p', 'workshop/p'].map((path) => [id, path]),
);

const rules = fc.array(
  fc.record({
    source: fc.constantFrom(null, 'a', 'b'),
    path: fc.constantFrom('', 'Work', 'work/Plans', 'Workshop'),
  }),
  { maxLength: 2 },
);
const grants = fc.record({
  scopes: fc.constantFrom([], ['read'], ['read', 'write'], ['read', 'write', 'admin']),
  sources: fc.subarray(['a', 'b']),
  readFolders: rules,
  writeFolders: rules,
  hiddenFolders: rules,
  inboxOnly: fc.boolean(),
  tools: fc.option(fc.subarray(['search', 'fetch'])),
  accounts: fc.subarray(['gmail', 'github']),
  activeContent: fc.boolean(),
  ask: fc.boolean(),
  ticksTasks: fc.boolean(),
  editFolders: rules,
});

/** All that a grant allows, by the fences that the tools use. */
function rightsOf(grant: Grant) {
  const reads = PAGES.filter(
    ([source, path]) => hasScope(grant, 'read') && admits(readFence(grant, SOURCES), source, path),
  );
  const writes = reads.filter(
    ([source, path]) => hasScope(grant, 'write') && admits(writeFence(grant, SOURCES), source, path),
  );
  const ways = ['add', !grant.inboxOnly && 'change', grant.activeContent && 'embed'].filter(Boolean);
  // What it may do by asking, and without, is counted where it may write: an intersection with no such place reads only.
  const asking = (asks(grant) ? writes : []).flatMap(([source, path]) =>
    ['ask', grant.ticksTasks && 'tick', admits(editFence(grant, SOURCES), source, path) && 'edit']
      .filter(Boolean)
      .map((way) => `${way} ${source}:${path}`),
  );
  return [
    ...asking,
    ...reads.map((page) => `read ${page.join(':')}`),
    ...writes.flatMap((page) => ways.map((way) => `${way} ${page.join(':')}`)),
    ...(grant.tools ?? ['search', 'fetch', 'other']),
    ...grant.accounts,
  ];
}

test('an intersection allows exactly what both grants allow', () => {
  fc.assert(
    fc.property(grants, grants, (one, other) => {
      const both = rightsOf(one).filter((right) => rightsOf(other).includes(right));
      expect(new Set(rightsOf(intersect(one, other)))).toEqual(new Set(both));
    }),
    SEEDED,
  );
});

test('an edit that gains any right counts as widening, and no edit does not', () => {
  fc.assert(
    fc.property(grants, grants, fc.nat(8), (before, other, field) => {
      const after = { ...before, ...Object.fromEntries([Object.entries(other)[field]]) };
      const gains = rightsOf(after).some((right) => !rightsOf(before).includes(right));
      expect(!gains || widens(before, after)).toBe(true);
      expect(widens(before, before)).toBe(false);
    }),
    SEEDED,
  );
});

test('removing a source leaves no trace of it, and the rights in the other as they were', () => {
  fc.assert(
    fc.property(grants, (grant) => {
      const left = withoutSource(grant, 'a');
      expect(JSON.stringify(left)).not.toContain('"a"');
      expect(rightsOf(left)).toEqual(rightsOf(grant).filter((right) => !right.includes(' a:')));
    }),
    SEEDED,
  );
});

test('a grant cut to itself keeps its folder rules as the owner wrote them', () => {
  fc.assert(
    fc.property(grants, (grant) => {
      const { readFolders, writeFolders, hiddenFolders } = grant;
      expect(intersect(grant, grant)).toMatchObject({ readFolders, writeFolders, hiddenFolders });
    }),
    SEEDED,
  );
});

test('an intersection keeps a hidden folder that lies inside another', () => {
  const [outer, inner] = ['Work', 'Work/Plans'].map((path) => ({ source: 'a', path }));
  const hiding = (...hiddenFolders) => ({ ...defaultGrant(['a']), hiddenFolders });
  expect(intersect(hiding(outer), hiding(outer, inner)).hiddenFolders).toEqual([outer, inner]);
});

test('a folder limit never becomes every folder, whatever sources and scopes are given back', () => {
  const reopened = (grant: Grant) => rightsOf({ ...grant, sources: ['a', 'b'], scopes: ['read', 'write'] });
  fc.assert(
    fc.property(grants, grants, (one, other) => {
      const either = [...reopened(one), ...reopened(other)];
      expect(either).toEqual(expect.arrayContaining(reopened(intersect(one, other))));
      const inB = reopened(withoutSource(one, 'a')).filter((right) => right.includes(' b:'));
      expect(reopened(one)).toEqual(expect.arrayContaining(inB));
    }),
    SEEDED,
  );
});

test('an intersection names no folder twice', () => {
  const reading = (...paths: string[]) => ({
    ...defaultGrant(['a']),
    readFolders: paths.map((path) => ({ source: null, path })),
  });
  expect(intersect(reading('Books', 'Movies'), reading('books'))).toEqual(reading('Books'));
});
