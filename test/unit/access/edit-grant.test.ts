import { expect, test } from 'vitest';
import { defaultGrant, editGrant } from '../../../server/access/edit-grant.ts';

const KNOWN = { sources: ['a', 'b'], tools: ['search'] };
const edited = (edit, known = KNOWN) => editGrant(defaultGrant(['a']), edit, known);
const refusal = (fields) => expect.objectContaining(fields);

test('a new grant reads its sources and adds to the inbox, and asks for anything more', () => {
  expect(defaultGrant(['a'])).toEqual({
    scopes: ['read', 'write'],
    inboxOnly: true,
    sources: ['a'],
    readFolders: [],
    writeFolders: [],
    hiddenFolders: [],
    tools: null,
    accounts: [],
    activeContent: false,
    ask: true,
    ticksTasks: false,
    editFolders: [],
  });
});

test('an edit changes only the fields that it gives', () => {
  const readFolders = [{ source: null, path: 'Work' }];
  expect(edited({ sources: ['b', 'b'], readFolders, tools: undefined })).toEqual({
    ...defaultGrant(['b']),
    readFolders,
  });
});

test.each([
  [{ profile: 'memory-reader' }, { scopes: ['read'] }],
  [{ scopes: ['write'] }, { scopes: ['read', 'write'], inboxOnly: true }],
  [{ scopes: ['admin'] }, { scopes: ['read', 'write', 'admin'], inboxOnly: false }],
  [{ profile: 'coding-agent', writeFolders: [{ source: 'a', path: 'Code' }] }, { inboxOnly: false }],
])('%j gives %j', (edit, grant) => {
  expect(edited(edit)).toMatchObject(grant);
});

test.each([
  [{ sources: ['c'] }, { code: 'unknown_source', remedy: 'Choose from: a, b.' }],
  [{ hiddenFolders: [{ source: 'c', path: 'Diary' }] }, { code: 'unknown_source' }],
  [{ tools: ['serch'] }, { code: 'unknown_tool' }],
  [{ profile: 'coding-agent' }, { code: 'write_folder_needed' }],
])('%j is refused with %j', (edit, error) => {
  expect(() => edited(edit)).toThrow(refusal(error));
});

test('with no sources, the remedy is to add one', () => {
  expect(() => edited({ sources: ['a'] }, { sources: [], tools: [] })).toThrow(
    refusal({ remedy: 'Add a source first.' }),
  );
});

test.each(['memory-reader', 'inbox-writer'] as const)(
  '%s takes back the edits that needed no asking',
  (profile) => {
    const allowed = edited({ ticksTasks: true, editFolders: [{ source: 'a', path: 'Code' }] });
    expect(editGrant(allowed, { profile }, KNOWN)).toMatchObject({ ticksTasks: false, editFolders: [] });
    expect(editGrant(allowed, { profile, ticksTasks: true }, KNOWN).ticksTasks).toBe(true);
  },
);
