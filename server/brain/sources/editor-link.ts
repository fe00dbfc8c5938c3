import { basename } from 'node:path';
import moment from 'moment';
import type { EditorLink } from '../../contract/calls/pages.ts';
import { pageNameOf } from '../../markdown/logseq.ts';
import type { StoredSource } from '../../state/sources.ts';
import { pathIn } from '../paths.ts';
import type { Page } from '../queries/read.ts';
import { logseqJournalTitleFormat } from '../editor-config.ts';

/** Logseq knows a journal by its day, and any other page by its `title::` or else by its file's name. */
async function logseqName(source: StoredSource, { path, properties }: Page): Promise<string> {
  const day = moment(basename(path, '.md'), source.dailyFormat, true);
  if (day.isValid() && path === pathIn(source.dailyFolder, basename(path)))
    return day.format(await logseqJournalTitleFormat(source.folder));
  return typeof properties.title === 'string' ? properties.title : pageNameOf(path);
}

/** Both editors know a vault by its folder's name, which is the same on each device unless the owner chose another. */
export async function editorLinkTo(source: StoredSource, page: Page): Promise<EditorLink | null> {
  const vault = encodeURIComponent(basename(source.folder));
  if (source.kind === 'obsidian')
    return {
      editor: 'Obsidian',
      url: `obsidian://open?vault=${vault}&file=${encodeURIComponent(page.path)}`,
    };
  if (source.kind !== 'logseq') return null;
  const name = encodeURIComponent(await logseqName(source, page));
  return { editor: 'Logseq', url: `logseq://graph/${vault}?page=${name}` };
}
