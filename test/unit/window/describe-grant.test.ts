import { expect, test } from 'vitest';
import { describeGrant } from '../../../renderer/features/grant/describe-grant.ts';
import { abilitiesOf } from '../../../server/access/abilities.ts';
import { defaultGrant } from '../../../server/access/edit-grant.ts';
import { PROFILES } from '../../../server/contract/grant.ts';
import { TOOLS } from '../../../server/mcp/tools/index.ts';

const SOURCES = [
  { id: 'work', name: 'Work', inboxFolder: 'Inbox', hiddenFolders: [], available: true },
  { id: 'home', name: 'Home', inboxFolder: 'New', hiddenFolders: [], available: true },
];
const inWork = (...paths: string[]) => paths.map((path) => ({ source: 'work', path }));

test.each([
  [{}, 'App can read 12 pages in Work, and add to Inbox and today’s daily note.'],
  [
    { sources: ['work', 'home'] },
    'App can read 12 pages in Work and Home, and add to Work/Inbox, Home/New and today’s daily note.',
  ],
  [
    { ...PROFILES['memory-reader'], readFolders: inWork('a', 'b', 'c', 'd', 'e') },
    'App can read 12 pages in a, b, c and 2 more, and change nothing.',
  ],
  [
    {
      ...PROFILES['coding-agent'],
      writeFolders: inWork('Code'),
      hiddenFolders: inWork('HR'),
      tools: ['search', 'put_page', 'move_page', 'gmail_search'],
    },
    'App can read 12 pages in Work, and add, edit or move pages in Code. It cannot see HR. It may use only 3 tools.',
  ],
  [
    { sources: [], accounts: ['calendar'] },
    'App can read none of your pages, and change nothing. It can read your Google Calendar.',
  ],
  [{ readFolders: inWork('Code') }, 'App can read 12 pages in Code, and change nothing.'],
  [
    { hiddenFolders: inWork('inbox') },
    'App can read 12 pages in Work, and add to today’s daily note. It cannot see inbox.',
  ],
  [{ writeFolders: inWork('Inbox/Bot') }, 'App can read 12 pages in Work, and add to Inbox/Bot.'],
  [
    { ...PROFILES['memory-writer'], readFolders: inWork('a', 'a/b') },
    'App can read 12 pages in a, and add, edit, move or delete pages there.',
  ],
  [
    { accounts: ['gmail'], tools: ['capture'] },
    'App can read none of your pages, and add to Inbox and today’s daily note. It may use only 1 tool.',
  ],
  [
    { ask: true },
    'App can read 12 pages in Work, and add to Inbox and today’s daily note. It asks you before any other change.',
  ],
  [
    { ask: true, ticksTasks: true, editFolders: inWork('Code'), writeFolders: inWork('Inbox') },
    'App can read 12 pages in Work, and add to Inbox. It can also tick tasks, and create and edit pages in Code. It asks you before any other change.',
  ],
  [
    { ask: true, ...PROFILES['memory-writer'] },
    'App can read 12 pages in Work, and add, edit, move or delete pages there. It asks you before it passes the write limit.',
  ],
  [{ ask: true, ...PROFILES['memory-reader'] }, 'App can read 12 pages in Work, and change nothing.'],
  [
    { ask: true, readFolders: inWork('Code') },
    'App can read 12 pages in Code, and change nothing without asking you.',
  ],
  [
    { ask: true, editFolders: inWork('Code'), writeFolders: inWork('Code') },
    'App can read 12 pages in Work, and create and edit pages in Code. It asks you before any other change.',
  ],
  [
    {
      ask: true,
      ticksTasks: true,
      editFolders: inWork('HR'),
      hiddenFolders: inWork('HR'),
      tools: ['search', 'put_page'],
    },
    'App can read 12 pages in Work, and add to Inbox and today’s daily note. It asks you before any other change. It cannot see HR. It may use only 2 tools.',
  ],
  [{ scopes: [] }, 'App can neither read nor change anything.'],
])('the grant %j is put in plain words', (change, words) => {
  const grant = { ...defaultGrant(['work']), ask: false, ...change };
  const setting = { sources: SOURCES, tools: TOOLS, dailyNoteOf: () => 'Daily/today.md' };
  const abilities = { ...abilitiesOf({ transport: 'oauth', grant }, setting), pages: 12 };
  expect(describeGrant('App', grant, abilities, SOURCES)).toBe(words);
});
