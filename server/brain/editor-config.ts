// These files are another program's: whatever is missing or malformed leaves the default.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parseJson } from '../platform/json.ts';

type Settings = Record<string, unknown>;

const textIn = (file: string): Promise<string> => readFile(file, 'utf8').catch(() => '');

export async function jsonIn(file: string): Promise<Settings | null> {
  const json = parseJson(await textIn(file));
  return typeof json === 'object' && !Array.isArray(json) ? (json as Settings | null) : null;
}

/** One of a vault's settings files, such as `daily-notes`. */
export function obsidianConfig(folder: string, name: string): Promise<Settings | null> {
  return jsonIn(join(folder, '.obsidian', `${name}.json`));
}

/** Empty for a folder that has none. */
export function logseqConfig(folder: string): Promise<string> {
  return textIn(join(folder, 'logseq', 'config.edn'));
}

export function logseqSetting(config: string, key: string): string | undefined {
  return new RegExp(`^[^;\\n]*:${key}\\s+"([^"\\n]*)"`, 'm').exec(config)?.[1];
}

const MOMENT_TOKENS: Record<string, string> = {
  yyyy: 'YYYY',
  yy: 'YY',
  dd: 'DD',
  d: 'D',
  do: 'Do',
  EEEE: 'dddd',
  EEE: 'ddd',
  EE: 'ddd',
  E: 'ddd',
};

/** Translates a pattern as Logseq and most programs spell it, `yyyy-MM-dd`. Text in brackets stays. */
export function toMomentFormat(format: string): string {
  return format.replaceAll(/\[[^\]]*\]|do|y+|d+|E+/g, (token) => MOMENT_TOKENS[token] ?? token);
}

const USUAL_JOURNAL_TITLE = 'MMM Do, YYYY';

/** How a graph names its journals, as a Moment.js pattern. */
export async function logseqJournalTitleFormat(folder: string): Promise<string> {
  const format = logseqSetting(await logseqConfig(folder), 'journal/page-title-format');
  return format ? toMomentFormat(format) : USUAL_JOURNAL_TITLE;
}

/** What links call a journal, such as `Sat, 02.01.2027`, in a graph that has a format of its own. */
export async function journalTitles(folder: string, path: string): Promise<string[]> {
  const [, day] = /^journals\/(\d{4}_\d\d_\d\d)\./.exec(path) ?? [];
  const format = day && (await logseqJournalTitleFormat(folder));
  if (!format || format === USUAL_JOURNAL_TITLE) return [];
  const { default: moment } = await import('moment');
  return [moment(day, 'YYYY_MM_DD').format(format)];
}
