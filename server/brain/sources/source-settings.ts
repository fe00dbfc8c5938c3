import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { foldPath, isWithin } from '../../access/fence.ts';
import type { Places, SettingsPreview, SourceSettings } from '../../contract/calls/sources.ts';
import { AppError, parseInput } from '../../contract/errors.ts';
import { FolderPath } from '../../contract/grant.ts';
import { pathBelow } from '../../platform/path-below.ts';
import { isFullPath, typedPath, unquoted } from '../../platform/typed-path.ts';
import type { StoredSource } from '../../state/sources.ts';
import { dailyNotePath } from '../daily-note.ts';
import { faultInName } from '../changes/plan/page-path.ts';
import { isOffLimits } from '../formats/off-limits.ts';
import { foldersAbove, nameOf, pathIn } from '../paths.ts';
import { realFolder } from './chosen-folder.ts';
import { countsFromSource, realPlaces } from './named-folder.ts';
import { toMomentFormat } from '../editor-config.ts';
import { namesEachDay } from './daily-format.ts';

const refused = (message: string, remedy: string): AppError =>
  new AppError('invalid_params', message, remedy);

/** A folder of the source at `root`, typed from its top or in full, in quotes or with `~`. */
async function folderIn(root: string, typed: string): Promise<string> {
  const isOwnName = /^["'“‘~]/.test(typed) && existsSync(join(root, typed));
  if (isOwnName) return parseInput(FolderPath, typed);
  const path = unquoted(typed);
  const below = isFullPath(path) ? pathBelow(root, await realFolder(typedPath(path))) : path;
  if (below !== null || countsFromSource(root, path)) return parseInput(FolderPath, below ?? path);
  throw refused(`${path} is outside this source, which is ${root}.`, 'Name a folder inside it.');
}

/** Pages are known by their real paths, so hiding a symbolic link has to hide the folder that it leads to. */
async function hiddenBy(root: string, typed: string): Promise<string[]> {
  const path = await folderIn(root, typed);
  return (await realPlaces(root, path)).map((place) => {
    const real = parseInput(FolderPath, pathBelow(root, place) ?? path);
    return foldPath(real) === foldPath(path) ? path : real;
  });
}

export async function hiddenFoldersIn(root: string, typed: string[]): Promise<string[]> {
  const folders = await Promise.all(typed.map((each) => hiddenBy(root, each)));
  return [...new Set(folders.flat())];
}

/** A pattern that works is never changed. */
function dailyFormatOf(typed: string): string {
  const format = unquoted(typed).replace(/\.md$/i, '');
  return [format, toMomentFormat(format)].find(namesEachDay) ?? format;
}

/** Gives only the settings that were typed. */
async function understood(root: string, typed: Partial<SourceSettings>): Promise<Partial<SourceSettings>> {
  const { inboxFolder, dailyFolder, dailyFormat, templateFolder, hiddenFolders } = typed;
  const settings = { ...typed };
  if (inboxFolder) settings.inboxFolder = await folderIn(root, inboxFolder);
  if (dailyFolder) settings.dailyFolder = await folderIn(root, dailyFolder);
  if (dailyFormat) settings.dailyFormat = dailyFormatOf(dailyFormat);
  if (typeof templateFolder === 'string')
    settings.templateFolder = (await folderIn(root, templateFolder)) || null;
  if (hiddenFolders) settings.hiddenFolders = await hiddenFoldersIn(root, hiddenFolders);
  return settings;
}

function isFile(path: string): boolean {
  return existsSync(path) && !statSync(path).isDirectory();
}

/** Why no app could use a page at this path. */
function faultInPath({ folder, hiddenFolders }: StoredSource, path: string): string | undefined {
  if (isOffLimits(path))
    return 'apps cannot reach a name that starts with a dot, or a program’s folder such as node_modules';
  const hidden = hiddenFolders.find((each) => isWithin(foldPath(each), foldPath(path)));
  if (hidden !== undefined) return `"${hidden}" is never shared`;
  const file = foldersAbove(path).find((each) => isFile(join(folder, each)));
  if (file) return `"${file}" is a file`;
  const newNames = [...foldersAbove(path), path]
    .filter((each) => !existsSync(join(folder, each)))
    .map(nameOf);
  const fault = newNames.map(faultInName).find(Boolean);
  return fault && `a name ${fault}`;
}

interface Fault {
  /** The settings that it comes from. */
  of: (keyof Places)[];
  message: string;
}

function faultsIn(source: StoredSource, now: number): Fault[] {
  const faults: Fault[] = [];
  function check(of: Fault['of'], what: string, path: string): void {
    const fault = faultInPath(source, path);
    if (fault) faults.push({ of, message: `${what}: ${fault}.` });
  }
  const { inboxFolder, dailyFormat, templateFolder } = source;
  const today = dailyNotePath(source, now);

  check(['inboxFolder'], `Apps could not add pages to "${inboxFolder}"`, pathIn(inboxFolder, 'page.md'));
  if (templateFolder !== null)
    check(
      ['templateFolder'],
      `Apps could not read templates in "${templateFolder}"`,
      pathIn(templateFolder, 'page.md'),
    );
  if (namesEachDay(dailyFormat))
    check(['dailyFolder', 'dailyFormat'], `Apps could not write ${today}`, today);
  else {
    const message = `"${dailyFormat}" does not give each day one name of its own. Use YYYY, MM and DD, and put words in [brackets].`;
    faults.push({ of: ['dailyFormat'], message });
  }
  return faults;
}

/** Where new pages would go with these settings, and what would stand in the way. */
export async function previewSettings(
  source: StoredSource,
  typed: Partial<Places>,
  now: number,
): Promise<SettingsPreview> {
  const next = { ...source, ...(await understood(source.folder, typed)) };
  return {
    inboxFolder: next.inboxFolder,
    dailyNote: dailyNotePath(next, now),
    faults: faultsIn(next, now).map(({ message }) => message),
  };
}

/** The typed settings as they are to be saved. A new value that cannot work is refused; hiding a folder never is. */
export async function checkedSettings(
  source: StoredSource,
  typed: Partial<SourceSettings>,
  now: number,
): Promise<Partial<SourceSettings>> {
  const settings = await understood(source.folder, typed);
  const next = { ...source, ...settings };
  const fault = faultsIn(next, now).find(({ of }) => of.some((name) => next[name] !== source[name]));
  if (fault) throw refused(fault.message, 'Nothing was saved. Choose another.');
  return settings;
}
