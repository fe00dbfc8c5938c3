import { type Command, Option } from 'commander';
import { distinct } from '../../access/narrow-grant.ts';
import {
  type Account,
  asks,
  type FolderRule,
  type Grant,
  Profile,
  profileOf,
  readsMailAndWrites,
  type Scope,
  spellFolderRule,
} from '../../contract/grant.ts';
import { commaList, repeated } from '../command.ts';

export interface GrantFlags {
  profile?: Profile;
  scopes?: Scope[];
  source?: string[];
  readFolder?: string[];
  writeFolder?: string[];
  hideFolder?: string[];
  tools?: string[];
  accounts?: (Account | 'none')[];
  activeContent?: boolean;
  ask?: boolean;
  tickTasks?: boolean;
  editFolder?: string[];
}

export const profileOption = (help: string): Option =>
  new Option('--profile <profile>', help).choices(Profile.options);

export function withGrantFlags(command: Command): Command {
  return command
    .addOption(profileOption('what it may do'))
    .option('--scopes <list>', 'read, write or admin, in place of a profile', commaList)
    .option('--source <id>', 'a source that it may use', repeated)
    .option('--read-folder <[source:]folder>', 'read only here; "" lifts the limit', repeated)
    .option(
      '--write-folder <[source:]folder>',
      'write only here, with a profile such as coding-agent; "" lifts the limit',
      repeated,
    )
    .option('--hide-folder <[source:]folder>', 'hide this folder; "" hides none', repeated)
    .option('--tools <list>', 'only these tools, or "all"', commaList)
    .option('--accounts <list>', 'gmail, calendar, github, or "none"', commaList)
    .option('--active-content', 'let it write remote images and scripts')
    .option('--no-active-content', 'refuse remote images and scripts, as by default')
    .option(
      '--ask',
      'hold a write beyond its rights as a proposal, as by default for an app that you approve',
    )
    .option('--no-ask', 'refuse such a write, as by default for a machine client or local agent')
    .option('--tick-tasks', 'with --ask: let it update tasks without asking')
    .option('--no-tick-tasks', 'make it ask for that again')
    .option(
      '--edit-folder <[source:]folder>',
      'with --ask: let it edit here without asking; "" for nowhere',
      repeated,
    );
}

export const spellRules = (rules: FolderRule[]): string =>
  distinct(rules)
    .map((rule) => spellFolderRule(rule) || 'every folder')
    .join(', ');

export const MAIL_AND_WRITE =
  'It would both read your mail and write to your pages, so a mail from a stranger could steer what it writes.';

/** A grant as labelled lines. */
export function grantFields(grant: Grant): Record<string, string | undefined> {
  return {
    Profile: profileOf(grant) ?? 'none',
    Sources: grant.sources.join(', ') || 'none',
    'Reads only': spellRules(grant.readFolders),
    'Writes only': spellRules(grant.writeFolders),
    'Beyond that': asks(grant) ? 'asks you' : undefined,
    'Without asking': asks(grant)
      ? [grant.ticksTasks && 'tasks', spellRules(grant.editFolders)].filter(Boolean).join(', ')
      : undefined,
    Hidden: spellRules(grant.hiddenFolders),
    Tools: grant.tools ? grant.tools.join(', ') || 'none' : undefined,
    Accounts: grant.accounts.join(', '),
    'Active content': grant.activeContent ? 'allowed' : undefined,
    Warning: readsMailAndWrites(grant) ? MAIL_AND_WRITE : undefined,
  };
}
