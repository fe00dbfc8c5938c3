import { posix } from 'node:path';
import moment from 'moment';
import { foldPath, liesIn } from '../../../access/fence.ts';
import { AppError } from '../../../contract/errors.ts';
import { visibleText, withoutHiddenRows } from '../../../markdown/hidden-spans.ts';
import { logseqTemplate } from '../../../markdown/logseq-template.ts';
import { pageNameOf } from '../../../markdown/logseq.ts';
import { mergeInto } from '../../../markdown/merge-into.ts';
import { namedPage } from '../../../markdown/named-page.ts';
import { nearMissIn } from '../../../markdown/near-misses.ts';
import type { ParsedPage } from '../../../markdown/parsed-page.ts';
import { parsePage } from '../../../markdown/parse-page.ts';
import { assertStillPluginData } from '../../../markdown/plugin-data.ts';
import { assertNoSecret } from '../../../markdown/secrets/keep-secrets.ts';
import { type Blanks, fillTemplate, unfilledIn } from '../../../markdown/template.ts';
import type { StoredSource } from '../../../state/sources.ts';
import type { FileRow } from '../../catalog/catalog.ts';
import { resolveLink } from '../../catalog/link-graph.ts';
import { NO_RELEASES } from '../../catalog/secrets.ts';
import { mayHold } from '../../catalog/text-signatures.ts';
import {
  logseqConfig,
  logseqJournalTitleFormat,
  logseqSetting,
  obsidianConfig,
} from '../../editor-config.ts';
import { slugOf } from '../../formats/slug.ts';
import { isEditable } from '../../formats/table.ts';
import { pathIn } from '../../paths.ts';
import { filteredMask } from '../../queries/filter.ts';
import { list } from '../../queries/list.ts';
import { idsIn } from '../../queries/select/each-page.ts';
import { takingTurns } from '../../sync/walk.ts';
import { dayOfDailyNote } from '../../daily-note.ts';
import { hiddenPages } from './hidden-pages.ts';
import type { Job, Planned, Written } from './job.ts';
import { findPage, isOpen, standingIn, openPages, type Place, stepFor } from './open-page.ts';
import { guarded, written } from './rewrite-page.ts';

/** What a client is told of the template of its new page. */
export interface Templated {
  unfilled: string[];
  isPrivate: boolean;
}

const LISTED_TEMPLATES = 100;
const LISTED_UNFILLED = 20;
const UNFILLED_CHARS = 100;
const LOGSEQ_MARK = 'template::';

const textIn = (value: unknown): string | undefined => (typeof value === 'string' && value) || undefined;

async function visibleBlock(job: Job, source: StoredSource, name: string): Promise<string | undefined> {
  const { parts, sight } = job;
  const inSight = filteredMask(parts, sight, { source: source.id }, 'search');
  const files = parts.catalog.byIds(idsIn(await mayHold(parts.sql, inSight, LOGSEQ_MARK, takingTurns())));
  for await (const page of openPages(job, files)) {
    const block = logseqTemplate(page.text, name);
    if (block !== undefined) return block;
  }
  return undefined;
}

/** Hidden pages come first, so that no block of a client's can take the place of one with a private mark. */
async function anyBlock(job: Job, source: StoredSource, name: string): Promise<string | undefined> {
  for await (const { text } of hiddenPages(job, source, '', LOGSEQ_MARK)) {
    const block = logseqTemplate(text, name);
    if (block !== undefined) return block;
  }
  return visibleBlock(job, source, name);
}

/** A hidden page that only has the template's name, in some other folder, is not what the owner chose. */
function mayBeTemplate(
  { sight }: Job,
  { templateFolder }: StoredSource,
  link: string,
  file: FileRow,
): boolean {
  const isNamedInFull = foldPath(slugOf(file.path)) === foldPath(slugOf(link.replace(/^\//, '')));
  const isAmongTemplates = !!templateFolder && liesIn(templateFolder, file.path);
  return isNamedInFull || isAmongTemplates || sight.shows(file);
}

/** The owner chose it for every daily note, so it applies whether or not the caller may read it. */
async function dailyTemplate(job: Job, source: StoredSource): Promise<string | undefined> {
  const { parts, saves } = job;
  const { id, kind, folder } = source;
  const name =
    kind === 'logseq'
      ? logseqSetting(await logseqConfig(folder), 'journals')
      : textIn((await obsidianConfig(folder, 'daily-notes'))?.template);
  if (!name) return undefined;
  await parts.scanners.get(id)?.catchUp();
  if (kind === 'logseq') return anyBlock(job, source, name);
  const link = name.trim();
  const isCandidate = (file: FileRow): boolean => mayBeTemplate(job, source, link, file);
  const file = resolveLink(parts.catalog, isCandidate, { source: id, path: '' }, link);
  return file?.source === id && isEditable(file.path) ? saves.read(folder, file.path)?.text : undefined;
}

async function namedTemplate(job: Job, source: StoredSource, name: string): Promise<string> {
  const { id, kind, templateFolder: folder } = source;
  const block = kind === 'logseq' ? await visibleBlock(job, source, name) : undefined;
  assertNoSecret(block ?? '');
  if (block !== undefined) return block;
  const inFolder = folder && pathIn(folder, namedPage(name).target);
  for (const slug of inFolder ? [inFolder, name, `${inFolder} Template`] : [name]) {
    const page = await findPage(job, { slug, source: id });
    if (!page || page.quarantined) continue;
    assertNoSecret(page.text);
    return withoutHiddenRows(page.fileText);
  }
  throw await noSuchTemplate(job, source);
}

async function noSuchTemplate(
  { parts, sight, actor }: Job,
  { id, templateFolder: folder }: StoredSource,
): Promise<AppError> {
  const slice = { offset: 0, limit: LISTED_TEMPLATES };
  const files = folder ? await list(parts, sight, { source: id, folder }, 'slug', slice) : [];
  const templates = files.filter(({ path }) => isEditable(path));
  // The refusal leaves out their folder, so the gate would not find their slugs in it.
  for (const file of templates.flatMap(({ path }) => parts.catalog.at(id, path) ?? []))
    sight.record(file, 'name');
  const names = templates.map(({ slug }) => posix.relative(folder ?? '', slug));
  const choices = names.length > 0 ? `Use one of: ${names.join(', ')}.` : 'Pass the slug of a page.';
  const elsewhere = actor.sources.length > 1 ? 'For a page in another source, pass source_id. ' : '';
  return new AppError('page_not_found', `There is no such template in source "${id}".`, elsewhere + choices);
}

async function blanksFor({ source, path }: Place, now: number, day: string | undefined): Promise<Blanks> {
  const time = day ? moment(`${day}T${moment(now).format('HH:mm:ss')}`).valueOf() : now;
  if (source.kind === 'logseq') {
    const dateFormat = await logseqJournalTitleFormat(source.folder);
    const title = day ? moment(day).format(dateFormat) : pageNameOf(path);
    return { title, time, dateFormat, dailyFormat: dateFormat, timeFormat: 'HH:mm', logseq: true };
  }
  const settings = await obsidianConfig(source.folder, 'templates');
  return {
    title: pageNameOf(path),
    time,
    dateFormat: textIn(settings?.dateFormat) ?? 'YYYY-MM-DD',
    dailyFormat: source.dailyFormat,
    timeFormat: textIn(settings?.timeFormat) ?? 'HH:mm',
    logseq: false,
  };
}

const isHidden = (page: ParsedPage): boolean => page.private || nearMissIn(page) !== undefined;

/** A template that hides its pages must still do so with the client's text in it, and no refusal may quote it. */
function withClientText(parsed: ParsedPage, path: string, add: (text: string) => string): string {
  if (!isHidden(parsed)) return add(parsed.text);
  try {
    const text = add(parsed.text);
    if (isHidden(parsePage(text, path))) return text;
  } catch (error) {
    if (!(error instanceof AppError)) throw error;
  }
  throw new AppError(
    'protected_text',
    "This does not fit the note's template. Nothing was written.",
    'Send plain text, with no heading or frontmatter.',
  );
}

/**
 * Plans a new page that starts as its template: the daily one if it is a daily note, and the one that is named.
 * `add` puts the client's text into that. Undefined when the page exists, or no template applies.
 */
export async function fromTemplate(
  job: Job,
  place: Place,
  name: string | undefined,
  add: (text: string) => string,
): Promise<Planned<Written<Templated>> | undefined> {
  if (isOpen(place)) return undefined;
  const { source, path } = place;
  const day = dayOfDailyNote(source, path);
  const templates = [
    day && (await dailyTemplate(job, source)),
    name && (await namedTemplate(job, source, name)),
  ];
  const found = [...new Set(templates)].filter((text) => typeof text === 'string');
  if (found.length === 0) return undefined;

  const blanks = await blanksFor(place, job.actor.now, day);
  const [first = '', second] = found.map((text) => fillTemplate(text, blanks));
  const fileText =
    second === undefined ? first : mergeInto(first, visibleText(second), { bullet: blanks.logseq });
  assertStillPluginData(withoutHiddenRows(first), withoutHiddenRows(fileText));
  const parsed = parsePage(fileText, path);
  const template = { ...standingIn(parsed, path), fileText, releases: NO_RELEASES };
  // The client's text is judged as an edit of the template: the owner's code may stay, and a private mark must.
  const after = await guarded(job, template, withClientText(parsed, path, add));
  const isPrivate = isHidden(parsed);
  const unfilled = (isPrivate ? [] : unfilledIn(parsed.text, blanks.logseq))
    .slice(0, LISTED_UNFILLED)
    .map((each) => each.slice(0, UNFILLED_CHARS));
  const answer = await written(job, place, isPrivate ? '' : after, { unfilled, isPrivate });
  return { kind: 'create', steps: [stepFor(place, after)], answer };
}
