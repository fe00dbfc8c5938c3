import { editGrant, withIncluded } from '../../access/edit-grant.ts';
import { writesNowhere } from '../../access/idle-rights.ts';
import type { ToolSummary } from '../../contract/calls/app.ts';
import type { Source } from '../../contract/calls/sources.ts';
import { AppError, parseInput } from '../../contract/errors.ts';
import { type FolderRule, type Grant, GrantEdit, PROFILES, spellFolderRule } from '../../contract/grant.ts';
import type { OwnerClient } from '../../contract/owner-client.ts';
import { unquoted } from '../../platform/typed-path.ts';
import { tell } from '../output.ts';
import { belowRoot, mayHold, noSuchFolder } from '../typed-folder.ts';
import type { GrantFlags } from './grant-flags.ts';

/** `work:Projects`, `Projects` for each source, or a full path. */
async function folderRule(typed: string, sources: Source[]): Promise<FolderRule> {
  for (const { id, folder } of sources) {
    const path = await belowRoot(folder, typed);
    if (path !== null) return { source: id, path };
  }
  const [, prefix = null, rest = typed] = /^([a-z\d-]+):(.*)$/s.exec(typed) ?? [];
  const named = sources.filter(({ id }) => id === prefix);
  const rule = named.length > 0 ? { source: prefix, path: rest } : { source: null, path: typed };
  const holders = (named.length > 0 ? named : sources).map(({ folder }) => mayHold(folder, rule.path));
  if ((await Promise.all(holders)).includes(true)) return rule;
  // No folder has that colon in its name, so it is a mistyped source, and is refused as one.
  if (prefix && named.length === 0) return { source: prefix, path: rest };
  tell(noSuchFolder(typed));
  return rule;
}

async function editOf(flags: GrantFlags, sources: Source[]): Promise<GrantEdit> {
  const rulesOf = async (typed?: string[]): Promise<FolderRule[] | undefined> =>
    typed && Promise.all(typed.filter(Boolean).map((each) => folderRule(unquoted(each), sources)));
  const edit = parseInput(GrantEdit, {
    profile: flags.profile,
    scopes: flags.scopes,
    sources: flags.source,
    readFolders: await rulesOf(flags.readFolder),
    writeFolders: await rulesOf(flags.writeFolder),
    hiddenFolders: await rulesOf(flags.hideFolder),
    tools: flags.tools?.includes('all') ? null : flags.tools,
    accounts: flags.accounts?.filter((account) => account !== 'none'),
    activeContent: flags.activeContent,
    ask: flags.ask,
    ticksTasks: flags.tickTasks,
    editFolders: await rulesOf(flags.editFolder),
  });
  const { profile, scopes, accounts = [] } = edit;
  if (profile && scopes && withIncluded(scopes).join() !== PROFILES[profile].scopes.join())
    throw new AppError(
      'usage',
      `--profile ${profile} has other scopes than --scopes names.`,
      'Give only one.',
    );
  if (flags.accounts?.includes('none') && accounts.length > 0)
    throw new AppError('usage', `--accounts names both none and ${accounts.join(', ')}.`, 'Give only one.');
  return edit;
}

/** `--tools search --accounts gmail` means Gmail's tools too, unless it names some of them. */
function withAccountTools(edit: GrantEdit, all: ToolSummary[]): GrantEdit {
  const { tools, accounts = [] } = edit;
  if (!tools) return edit;
  const implied = accounts
    .map((account) => all.filter((tool) => tool.account === account).map(({ name }) => name))
    .filter((names) => !names.some((name) => tools.includes(name)));
  return { ...edit, tools: [...tools, ...implied.flat()] };
}

function noLongerHidden(grant: Grant, { hiddenFolders = grant.hiddenFolders }: GrantEdit): string[] {
  const kept = hiddenFolders.map(spellFolderRule);
  return grant.hiddenFolders.map(spellFolderRule).filter((rule) => !kept.includes(rule));
}

/** The edit that the flags ask for, of these grants. */
export async function grantEditOf(
  flags: GrantFlags,
  owner: OwnerClient,
  grants: Grant[],
): Promise<GrantEdit> {
  const [sources, tools] = await Promise.all([owner.call('sources.list'), owner.call('app.tools')]);
  const edit = withAccountTools(await editOf(flags, sources), tools);
  const known = { sources: sources.map(({ id }) => id), tools: tools.map(({ name }) => name) };
  if (grants.every((grant) => writesNowhere(editGrant(grant, edit, known), sources)))
    tell('With these folders it can write nowhere: it writes only where it may both read and write.');
  const uncovered = new Set(grants.flatMap((grant) => noLongerHidden(grant, edit)));
  if (uncovered.size > 0)
    tell(
      `--hide-folder replaces the list of hidden folders, which leaves out: ${[...uncovered].join(', ')}.`,
    );
  return edit;
}
