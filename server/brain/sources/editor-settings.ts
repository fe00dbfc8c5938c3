import { SourceSettings } from '../../contract/calls/sources.ts';
import { FolderPath } from '../../contract/grant.ts';
import type { StoredSource } from '../../state/sources.ts';
import { logseqConfig, logseqSetting, obsidianConfig, toMomentFormat } from '../editor-config.ts';

type Found = Omit<SourceSettings, 'hiddenFolders' | 'formats' | 'opensInEditor'> & Pick<StoredSource, 'kind'>;

const folderIn = (value: unknown): string | undefined => FolderPath.safeParse(value).data || undefined;
const formatIn = (value: unknown): string | undefined =>
  SourceSettings.shape.dailyFormat.safeParse(value).data;

async function obsidianSettings(folder: string, usual: Found): Promise<Found> {
  const [app, daily, templates, templater] = await Promise.all(
    ['app', 'daily-notes', 'templates', 'plugins/templater-obsidian/data'].map((name) =>
      obsidianConfig(folder, name),
    ),
  );
  return {
    kind: 'obsidian',
    inboxFolder: (app?.newFileLocation === 'folder' && folderIn(app.newFileFolderPath)) || usual.inboxFolder,
    // Obsidian puts daily notes at the top of the vault unless it is told otherwise.
    dailyFolder: folderIn(daily?.folder) ?? '',
    dailyFormat: formatIn(daily?.format) ?? usual.dailyFormat,
    templateFolder:
      folderIn(templates?.folder) ?? folderIn(templater?.templates_folder) ?? usual.templateFolder,
  };
}

function logseqSettings(config: string, usual: Found): Found {
  const setting = (key: string): string | undefined => logseqSetting(config, key);
  const format = formatIn(setting('journal/file-name-format')) ?? 'yyyy_MM_dd';
  return {
    ...usual,
    kind: 'logseq',
    dailyFolder: folderIn(setting('journals-directory')) ?? 'journals',
    dailyFormat: toMomentFormat(format),
  };
}

/** A new source's settings: Obsidian's or Logseq's own, else what the folders in it suggest. */
export async function editorSettings(folder: string, names: string[]): Promise<Found> {
  const existing = (pattern: RegExp): string | undefined => names.find((name) => pattern.test(name));
  const usual: Found = {
    kind: 'markdown',
    inboxFolder: existing(/^inbox$/i) ?? 'inbox',
    dailyFolder: existing(/^daily(?: notes)?$/i) ?? 'daily',
    dailyFormat: 'YYYY-MM-DD',
    templateFolder: existing(/^_?templates$/i) ?? null,
  };
  if (names.includes('.obsidian')) return obsidianSettings(folder, usual);
  const config = await logseqConfig(folder);
  const isLogseq = config !== '' || (names.includes('journals') && names.includes('pages'));
  return isLogseq ? logseqSettings(config, usual) : usual;
}
