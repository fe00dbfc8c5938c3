import { AppError } from '../../../contract/errors.ts';
import { embeddedBases, isBase } from '../../../markdown/embedded-bases.ts';
import { jsonBytes } from '../../answer-size.ts';
import type { FileRow } from '../../catalog/catalog.ts';
import { resolveLink } from '../../catalog/link-graph.ts';
import { parseBase, type ParsedBase } from '../../formats/base.ts';
import type { Sight } from '../../gate/sight.ts';
import type { Mask } from '../../search/engine.ts';
import { takingTurns } from '../../sync/walk.ts';
import { filteredMask } from '../filter.ts';
import type { IndexParts } from '../parts.ts';
import { viewRows, type ViewRows } from './base-view.ts';
import { hearChanges } from './counting.ts';
import { Evaluation } from './evaluation.ts';

/** What a client is reading of a page. */
export interface Reading {
  source: string;
  path: string;
  /** The part of its text that the client is given. A base's own file is always run whole. */
  text: string;
  /** Of a base's own file, the one view that is wanted. */
  view?: string | undefined;
  now: number;
  /** The room for all the rows. */
  bytes: number;
}

/** `base` is the slug of the base's file. A code block has none. */
export type BaseView = { base?: string; view?: string } & (ViewRows | { error: string });

interface Found {
  slug?: string;
  parsed: ParsedBase;
  view: string | undefined;
}

const MOST_VIEWS = 30;
const FILES_AT_ONCE = 200;

async function baseIn(sight: Sight, file: FileRow, view: string | undefined): Promise<Found> {
  const [page] = await sight.read([file]);
  return { slug: sight.summary(file).slug, parsed: parseBase(page?.text ?? ''), view };
}

async function basesIn(
  { catalog }: IndexParts,
  sight: Sight,
  page: FileRow,
  reading: Reading,
): Promise<Found[]> {
  if (isBase(page.path)) return [await baseIn(sight, page, reading.view)];
  const pause = takingTurns();
  const found: Found[] = [];
  for (const embedded of embeddedBases(reading.text)) {
    if (found.length > MOST_VIEWS) break;
    await pause();
    if ('yaml' in embedded) {
      found.push({ parsed: parseBase(embedded.yaml), view: undefined });
      continue;
    }
    const file = resolveLink(catalog, sight.shows, page, embedded.target);
    if (file && isBase(file.path)) found.push(await baseIn(sight, file, embedded.view));
  }
  return found;
}

/** As in Obsidian, a base chooses among all the files of its own vault: templates and images too. */
async function filesOf(parts: IndexParts, sight: Sight, source: string): Promise<Mask> {
  const ids = parts.sql.column<number>(
    "SELECT id FROM files WHERE source = ? AND state = 'attachment'",
    source,
  );
  const pages = filteredMask(parts, sight, { source }, 'list');
  const mask = new Uint8Array(ids.reduce((size, id) => Math.max(size, id + 1), pages.length));
  mask.set(pages);
  const pause = takingTurns();
  for (let at = 0; at < ids.length; at += FILES_AT_ONCE) {
    for (const file of parts.catalog.byIds(ids.slice(at, at + FILES_AT_ONCE)))
      mask[file.id] = Number(sight.shows(file));
    await pause();
  }
  return mask;
}

/** A mistake in one view leaves the page, and the other views, to be read. */
function failureIn(error: unknown): { error: string } {
  if (error instanceof AppError) return { error: error.message };
  throw error;
}

type Task = (bytes: number) => BaseView | Promise<BaseView>;

export async function runBases(parts: IndexParts, sight: Sight, reading: Reading): Promise<BaseView[]> {
  const isInStep = await hearChanges(parts, sight);
  const page = parts.catalog.at(reading.source, reading.path);
  const found = page && sight.shows(page) ? await basesIn(parts, sight, page, reading) : [];
  if (!page || found.length === 0) return [];
  const among = await filesOf(parts, sight, page.source);
  const evaluation = new Evaluation(parts, sight, reading.now, page.id);

  function tasksFor({ slug, parsed: { base, problem }, view: wanted }: Found): Task[] {
    const name = slug === undefined ? {} : { base: slug };
    if (!base) return [() => ({ ...name, error: problem })];
    const views = base.views.filter((view) => !wanted || view.name.toLowerCase() === wanted.toLowerCase());
    const names = base.views.map((view) => view.name).join(', ');
    if (views.length === 0)
      return [() => ({ ...name, error: `It has no view "${wanted}". Its views are: ${names}.` })];
    return views.map((view) => async (bytes) => {
      evaluation.useFormulas(new Map(Object.entries(base.formulas ?? {})));
      const running = { parts, sight, evaluation, among, isInStep };
      return { ...name, view: view.name, ...(await viewRows(running, base, view, bytes).catch(failureIn)) };
    });
  }

  const tasks = found.flatMap(tasksFor);
  const views: BaseView[] = [];
  let room = reading.bytes;
  for (const [at, task] of tasks.slice(0, MOST_VIEWS).entries()) {
    // Each view may take half of what is left, since the first is the one that Obsidian opens.
    views.push(await task(at === tasks.length - 1 ? room : room / 2));
    room -= jsonBytes(views.at(-1));
  }
  if (tasks.length > MOST_VIEWS)
    views.push({ error: `Only the first ${MOST_VIEWS} views are run. Read one section or view.` });
  return views;
}
