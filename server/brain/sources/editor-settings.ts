import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { SourceSettings } from '../../contract/calls/sources.ts';
import { FolderPath } from '../../contract/grant.ts';
import { parseJson } from '../../platform/json.ts';
import type { StoredSource } from '../../state/sources.ts';
import { toMomentFormat } from './daily-format.ts';

type Found = Omit<SourceSettings, 'hiddenFolders' | 'formats'> & Pick<StoredSource, 'kind'>;

/** These files are another program's: whatever is missing or malformed leaves the default. */
const textIn = (file: string): Promise<string> => readFile(file, 'utf8').catch(() => '');
const folderIn = (value: unknown): string | undefined => FolderPath.safeParse(value).data || undefined;
const formatIn = (value: unknown): string | undefined =>
  SourceSettings.shape.dailyFormat.safeParse(value).data;

export async function jsonIn(file: string): Promise<Record<string, unknown> | null> {
  return z.record(z.string(), z.unknown()).safeParse(parseJson(await textIn(file))).data ?? null;
}

async function obsidianSettings(folder: string, usual: Found): Promise<Found> {
  const [app, daily, templates, templater] = await Promise.all(
    ['app', 'daily-notes', 'templates', 'plugins/templater-obsidian/data'].map((name) =>
      jsonIn(join(folder, '.obsidian', `${name}.json`)),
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
  const setting = (key: string): string | undefined =>
    new RegExp(`^[^;\\n]*:${key}\\s+"([^"\\n]*)"`, 'm').exec(config)?.[1];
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
  const config = await textIn(join(folder, 'logseq', 'config.edn'));
  const isLogseq = config !== '' || (names.includes('journals') && names.includes('pages'));
  return isLogseq ? logseqSettings(config, usual) : usual;
}
