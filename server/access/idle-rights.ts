import type { SourceSettings } from '../contract/calls/sources.ts';
import { AppError } from '../contract/errors.ts';
import { type FolderRule, type Grant, hasScope, spellFolderRule } from '../contract/grant.ts';
import { type Holder, obstacleTo, type ToolNeeds } from '../contract/permission.ts';
import { foldPath, isWithin, readFence } from './fence.ts';

type Source = SourceSettings & { id: string };

/** Why a right would allow nothing, and what to do. */
type Cause = [why: string, remedy: string];

interface Setting {
  sources: Source[];
  tools: readonly ToolNeeds[];
}

/** A grant before and after an edit. */
export interface Edited extends Holder {
  before: Grant;
}

const LET_IT_WRITE = 'Let it write (--profile), or leave that out.';
const NO_WRITE: Cause = ['it may not write', LET_IT_WRITE];
const NO_ASK: Cause = ['that is an exception to asking, and it does not ask', 'Let it ask (--ask).'];

/** What lies in both lists of folded folders. */
function overlap(folders: string[], others: string[]): string[] {
  return folders.flatMap((one) =>
    others.flatMap((other) => (isWithin(one, other) ? other : isWithin(other, one) ? one : [])),
  );
}

/** An inbox or a daily note at the top of a source opens no folder below it. */
function takesAdditions({ inboxFolder, dailyFolder, dailyFormat }: Source, folder: string): boolean {
  const places = [inboxFolder, dailyFolder].filter(Boolean).map(foldPath);
  if (dailyFolder === '' && dailyFormat.includes('/')) return true;
  return (folder === '' && places.length < 2) || overlap([folder], places).length > 0;
}

function whyUnreached(
  rule: FolderRule,
  grant: Grant,
  sources: Source[],
  writing: boolean,
): Cause | undefined {
  const named = sources.filter(({ id }) => id === (rule.source ?? id));
  const fences = readFence(grant, named);
  // A rule for each source may wait for the first one.
  if (fences.length === 0)
    return rule.source ? ['it does not have that source', 'Give it the source too (--source).'] : undefined;
  const readable = fences.flatMap(({ source, allow, deny }) =>
    overlap([foldPath(rule.path)], allow).map((folder) => ({ source, folder, deny })),
  );
  if (readable.length === 0)
    return ['that is outside the folders that it may read', 'Let it read there too (--read-folder).'];
  const shown = readable.filter(({ folder, deny }) => !deny.some((hidden) => isWithin(hidden, folder)));
  if (shown.length === 0) return ['that folder is hidden', 'Choose another, or stop hiding it.'];
  const canAdd = shown.some(({ source, folder }) =>
    named.some((each) => each.id === source && takesAdditions(each, folder)),
  );
  if (writing && grant.inboxOnly && !canAdd)
    return [
      "an inbox-writer writes only in the inbox and today's daily note",
      'Let it read and edit (--profile coding-agent) to create, change and delete pages there.',
    ];
  return undefined;
}

function whyUnusable(tool: ToolNeeds, holder: Holder): Cause | undefined {
  const widen = 'Give it wider rights (--profile), or leave that tool out.';
  const obstacle = obstacleTo(tool, holder);
  if (obstacle === 'local_only') return ['only a local agent has that tool', 'Leave it out.'];
  if (obstacle === 'account')
    return ['it comes with its account', `Give it the account too (--accounts ${tool.account}).`];
  if (obstacle === 'scope') return [`it needs the ${tool.scope} scope`, widen];
  if (obstacle === 'inbox_only') return ['an inbox-writer may only add', widen];
  return undefined;
}

/** The first right that an edit adds and that allows nothing. What the grant held before is not judged. */
function idleRight(edited: Edited, { sources, tools }: Setting): AppError | undefined {
  const { before, grant } = edited;
  const added = (list: 'readFolders' | 'writeFolders' | 'editFolders'): FolderRule[] =>
    grant[list].filter((rule) => !before[list].map(spellFolderRule).includes(spellFolderRule(rule)));
  const unlessWrites = hasScope(grant, 'write') ? undefined : NO_WRITE;
  const unlessAsks = unlessWrites ?? (grant.ask ? undefined : NO_ASK);
  const judged = [
    ...added('readFolders').map((rule) => ({
      right: `The read folder ${spellFolderRule(rule)}`,
      cause: whyUnreached(rule, grant, sources, false),
    })),
    ...added('writeFolders').map((rule) => ({
      right: `The write folder ${spellFolderRule(rule)}`,
      cause: unlessWrites ?? whyUnreached(rule, grant, sources, true),
    })),
    ...tools
      .filter(({ name }) => grant.tools?.includes(name) && !before.tools?.includes(name))
      .map((tool) => ({ right: `The tool ${tool.name}`, cause: whyUnusable(tool, edited) })),
    ...added('editFolders').map((rule) => ({
      right: `The edit folder ${spellFolderRule(rule)}`,
      cause: unlessAsks ?? whyUnreached(rule, grant, sources, false),
    })),
    {
      right: 'Updating tasks (--tick-tasks)',
      cause: grant.ticksTasks && !before.ticksTasks ? unlessAsks : undefined,
    },
    {
      right: 'Active content (--active-content)',
      cause: grant.activeContent && !before.activeContent ? unlessWrites : undefined,
    },
  ];
  const { right, cause } = judged.find((each) => each.cause) ?? {};
  return cause && new AppError('no_effect', `${right} would allow nothing: ${cause[0]}.`, cause[1]);
}

/** Refuses an edit that would be saved and then allow nothing, in every grant that it is made to. */
export function assertTakesEffect(edits: Edited[], setting: Setting): void {
  const [idle, ...others] = edits.map((edited) => idleRight(edited, setting));
  if (idle && others.every(Boolean)) throw idle;
}

/** It has the write scope, and its folders leave it no place to use that. */
export function writesNowhere(grant: Grant, sources: Source[]): boolean {
  const rules = grant.writeFolders.length > 0 ? grant.writeFolders : [{ source: null, path: '' }];
  return hasScope(grant, 'write') && rules.every((rule) => whyUnreached(rule, grant, sources, true));
}
