import { editGrant, type Known, withIncluded } from '../../access/edit-grant.ts';
import { foldPath } from '../../access/fence.ts';
import { writesNowhere } from '../../access/idle-rights.ts';
import { distinct, noLongerHidden } from '../../access/narrow-grant.ts';
import { countsFromSource, realPlaces } from '../../brain/sources/named-folder.ts';
import type { ToolSummary } from '../../contract/calls/app.ts';
import type { Source } from '../../contract/calls/sources.ts';
import { AppError, parseInput } from '../../contract/errors.ts';
import { FolderRule, type Grant, GrantEdit, PROFILES } from '../../contract/grant.ts';
import type { OwnerClient } from '../../contract/owner-client.ts';
import { isFullPath, unquoted } from '../../platform/typed-path.ts';
import { tell } from '../output.ts';
import { belowRoot, mayHold, NAME_IT, noSuchFolder, withDotsResolved } from '../typed-folder.ts';
import { type GrantFlags, spellRules } from './grant-flags.ts';

async function ruleAt(fullPath: string, sources: Source[]): Promise<FolderRule | null> {
  for (const { id, folder } of sources) {
    const path = await belowRoot(folder, fullPath);
    if (path !== null) return { source: id, path };
  }
  return null;
}

/** `Projects` for each source, a full path, or one from the working directory. `work:` before any names one source. */
async function folderRule(typed: string, sources: Source[]): Promise<FolderRule> {
  const [, prefix = null, rest = typed] = /^([a-z\d-]+):(.*)$/s.exec(typed) ?? [];
  const named = sources.find(({ id }) => id === prefix);
  const meant = named ? [named] : sources;
  const roots = meant.map(({ folder }) => folder);
  const path = await withDotsResolved(roots, named ? rest : typed);
  const placed = await ruleAt(path, meant);
  const rule = placed ?? { source: named?.id ?? null, path };
  const holders = meant.filter(({ id }) => id === (rule.source ?? id));
  if ((await Promise.all(holders.map(({ folder }) => mayHold(folder, rule.path)))).includes(true))
    return rule;
  if (!placed && isFullPath(path) && !roots.some((root) => countsFromSource(root, path)))
    throw new AppError(
      'invalid_params',
      `${path} is outside ${roots.join(' and ') || 'every source'}.`,
      NAME_IT,
    );
  // No folder has that colon in its name, so it is a mistyped source, and is refused as one.
  if (prefix && !named && !placed) return { source: prefix, path: rest };
  tell(noSuchFolder(typed));
  return rule;
}

/** Pages are known by their real paths, so hiding a symbolic link has to hide the folder that it leads to. */
async function throughLinks(hidden: FolderRule, sources: Source[]): Promise<FolderRule[]> {
  const meant = sources.filter(({ id }) => id === (hidden.source ?? id));
  const places = (await Promise.all(meant.map(({ folder }) => realPlaces(folder, hidden.path)))).flat();
  const rules = (await Promise.all(places.map((place) => ruleAt(place, sources)))).map((rule) => {
    const real = parseInput(FolderRule, rule ?? hidden);
    const isSame =
      real.source === (hidden.source ?? real.source) && foldPath(real.path) === foldPath(hidden.path);
    return isSame ? hidden : real;
  });
  return rules.length > 0 ? rules : [hidden];
}

async function editOf(flags: GrantFlags, sources: Source[]): Promise<GrantEdit> {
  const rulesOf = async (typed?: string[]): Promise<FolderRule[] | undefined> =>
    typed &&
    Promise.all(
      typed
        .map(unquoted)
        .filter(Boolean)
        .map((each) => folderRule(each, sources)),
    );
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
  if (!edit.hiddenFolders) return edit;
  const hidden = await Promise.all(edit.hiddenFolders.map((rule) => throughLinks(rule, sources)));
  return { ...edit, hiddenFolders: distinct(hidden.flat()) };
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

/** Says which folders an edit has stopped hiding. `whose` tells the grants of one client apart. */
export function tellOfUnhidden(before: Grant, after: Grant, sources: Source[], whose = ''): void {
  const folders = spellRules(noLongerHidden(before, after, sources));
  if (folders)
    tell(`--hide-folder replaces the list of hidden folders${whose}, which leaves out: ${folders}.`);
}

export async function knownTo(
  owner: OwnerClient,
): Promise<{ sources: Source[]; tools: ToolSummary[]; known: Known }> {
  const [sources, tools] = await Promise.all([owner.call('sources.list'), owner.call('app.tools')]);
  return {
    sources,
    tools,
    known: { sources: sources.map(({ id }) => id), tools: tools.map(({ name }) => name) },
  };
}

/** The edit that the flags ask for, of these grants. */
export async function grantEditOf(
  flags: GrantFlags,
  owner: OwnerClient,
  grants: Grant[],
): Promise<GrantEdit> {
  const { sources, tools, known } = await knownTo(owner);
  const edit = withAccountTools(await editOf(flags, sources), tools);
  if (grants.every((grant) => writesNowhere(editGrant(grant, edit, known), sources)))
    tell('With these folders it can write nowhere: it writes only where it may both read and write.');
  return edit;
}
