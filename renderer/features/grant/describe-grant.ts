import type { Abilities } from '../../../server/contract/calls/pages.ts';
import type { Source } from '../../../server/contract/calls/sources.ts';
import type { Account, FolderRule, Grant } from '../../../server/contract/grant.ts';
import { count, joined } from '../../format.ts';
import { folderName, outermost } from '../folders/rules.ts';

export const ACCOUNT_NAMES: Record<Account, string> = {
  gmail: 'Gmail',
  calendar: 'Google Calendar',
  github: 'GitHub',
};

const MOST_NAMED = 4;

function named(names: string[]): string {
  const all = [...new Set(names)];
  if (all.length <= MOST_NAMED) return joined(all);
  return joined([...all.slice(0, MOST_NAMED - 1), `${all.length - MOST_NAMED + 1} more`]);
}

const anyOf = (verbs: string[]): string => verbs.join(', ').replace(/, (\w+)$/, ' or $1');

function describeWriting({ reads, writes }: Abilities, nameOf: (rule: FolderRule) => string): string | null {
  const folders = writes.folders.map(nameOf);
  if (writes.kind === 'inbox') {
    const places = writes.dailyNote ? [...folders, 'today’s daily note'] : folders;
    return places.length > 0 ? `add to ${named(places)}` : null;
  }
  if (folders.length === 0) return null;
  const sameAsRead = folders.join() === reads.map(nameOf).join();
  return `${anyOf(writes.verbs)} pages ${sameAsRead ? 'there' : `in ${named(folders)}`}`;
}

function describeUnasked({ unasked }: Abilities, nameOf: (rule: FolderRule) => string): string | null {
  const allowed = [
    ...(unasked.tasks ? ['tick tasks'] : []),
    ...(unasked.folders.length > 0 ? [`create and edit pages in ${named(unasked.folders.map(nameOf))}`] : []),
  ];
  return allowed.join(', and ') || null;
}

/** The end of the first sentence, and what follows it about asking. */
function describeChanges(grant: Grant, abilities: Abilities, nameOf: (rule: FolderRule) => string): string {
  const writing = describeWriting(abilities, nameOf);
  if (!abilities.asks) return `${writing ?? 'change nothing'}.`;
  if (writing && !grant.inboxOnly && grant.writeFolders.length === 0)
    return `${writing}. It asks you before it passes the write limit.`;
  const allowed = [writing, describeUnasked(abilities, nameOf)].filter(Boolean);
  if (allowed.length === 0) return 'change nothing without asking you.';
  return `${allowed.join('. It can also ')}. It asks you before any other change.`;
}

/** What a grant allows, in plain words: "ChatGPT can read 1,204 pages in Work, and add to Inbox." */
export function describeGrant(name: string, grant: Grant, abilities: Abilities, all: Source[]): string {
  const { tools, reads, pages, accounts } = abilities;
  if (tools.length === 0) return `${name} can neither read nor change anything.`;
  const sources = all.filter(({ id }) => grant.sources.includes(id));
  const nameOf = (rule: FolderRule): string => folderName(rule, sources);
  const reading =
    reads.length > 0
      ? `read ${count(pages, 'page')} in ${named(reads.map(nameOf))}`
      : 'read none of your pages';
  const hidden = outermost(grant.hiddenFolders).filter(
    ({ source }) => source === null || grant.sources.includes(source),
  );
  const missing = sources.filter(
    ({ id, available }) => !available && reads.some(({ source }) => source === id),
  );
  return [
    `${name} can ${reading}, and ${describeChanges(grant, abilities, nameOf)}`,
    missing.length > 0 &&
      `The count leaves out ${named(missing.map((source) => source.name))}, which cannot be found now.`,
    hidden.length > 0 && `It cannot see ${named(hidden.map(nameOf))}.`,
    accounts.length > 0 && `It can read your ${joined(accounts.map((account) => ACCOUNT_NAMES[account]))}.`,
    grant.tools && `It may use only ${count(tools.length, 'tool')}.`,
  ]
    .filter(Boolean)
    .join(' ');
}
