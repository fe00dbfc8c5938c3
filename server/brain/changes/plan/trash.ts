import { AppError } from '../../../contract/errors.ts';
import type { StoredSource } from '../../../state/sources.ts';
import { atMostOne } from '../../queries/refusals.ts';
import { pathsOf } from '../../formats/slug.ts';
import { isOpen } from '../../gate/verdict.ts';
import { digestOf } from '../../sync/disk.ts';
import type { KeptStep } from '../history/change-log.ts';
import type { Job, Planned, Target } from './job.ts';
import { assertWritable, freePlaceFor, openPage, stepFor, wasReadable } from './open-page.ts';
import { assertRevision, workOn, written } from './rewrite-page.ts';
import { encodingOf, entryAt, readText, trashPath } from '../source-folder.ts';
import type { Step } from '../step.ts';
import type { Revised } from './text-writes.ts';
import { copiesOf, isStillInTrash, type PagePast, pastOf } from './page-past.ts';

/** A symbolic link goes to the trash by itself, and the page behind it stays. */
export async function trash(job: Job, input: Revised): Promise<Planned> {
  const page = await openPage(job, input);
  const { source, entryPath: path, fileText } = page;
  await assertWritable(job, { source, path });
  assertRevision(page, input.expectedRevision);
  const step = stepFor({ ...page, path }, fileText, trashPath(source.folder, path));
  return { kind: 'delete', steps: [step], answer: await written(job, { source, path }, fileText, undefined) };
}

type Restoring = Step & { to: string; after: string };

/** Git may bring a deleted page back for a while. If the owner marked it meanwhile, it is no longer the client's to restore. */
function isStillDeleted(
  { parts, history }: Job,
  { ref, source, folder, to }: KeptStep,
  path: string,
): boolean {
  const place = history.refs.locate(ref)?.path;
  if (place === to) return true;
  const wasMarked = parts.originals.at({ source, path }).some(({ hidden }) => hidden.mark !== null);
  return place === path && !entryAt(folder, path) && !wasMarked;
}

/**
 * Whether the owner has brought the page back and hidden it before any scan saw it. Only the owner's own text is
 * looked for, and not one that a page in sight has too, such as a template. Otherwise a client could try texts
 * against hidden pages.
 */
async function livesOnHidden(job: Job, step: KeptStep, past: PagePast, since: number): Promise<boolean> {
  const { parts, sight } = job;
  const text = past.steps.at(-1)?.texts().before;
  if (!text) return false;
  const copies = await copiesOf(job, { ...step, before: null, after: text }, text, since);
  // A file that is merely outside the caller's folders was not hidden.
  const unfenced = sight.fence.map((each) => ({ ...each, allow: [''] }));
  const files = [...parts.catalog.atEach(step.source, copies).values()];
  if (files.every((file) => isOpen(parts, file, unfenced))) return false;
  const digest = digestOf(Buffer.from(text, encodingOf(step.from ?? '')));
  const ids = parts.sql.column<number>(
    'SELECT id FROM files WHERE source = ? AND digest = ?',
    step.source,
    digest,
  );
  return !parts.catalog.byIds(ids).some((twin) => sight.shows(twin) && !copies.includes(twin.path));
}

/** The last page that a client deleted at this slug, if the caller could read it were it back. */
async function inTrash(job: Job, source: StoredSource, slug: string): Promise<Restoring | undefined> {
  const { log } = job.history;
  for (const entry of log.deletesOf(source.id, pathsOf(slug))) {
    const { id, folder, from: path, to: trashed } = entry;
    const [step] = log.stepsOf(id);
    if (!step || !path || !trashed || folder !== source.folder) continue;
    const past = pastOf(job, step);
    if (past.steps[0]?.id !== id || !isStillDeleted(job, step, path)) continue;
    // A symbolic link would lead somewhere else from the trash than from its own folder.
    if (!entryAt(folder, trashed)?.isFile() || !(await wasReadable(job, entry, path))) continue;
    if (await livesOnHidden(job, step, past, entry.at)) continue;
    // Another file that has taken the name stays in the trash, and the page comes back from the history.
    const from = isStillInTrash(folder, trashed, past) ? trashed : null;
    const text = from === null ? past.lastText : readText(folder, from);
    if (text !== null && !(await workOn(job, text.length, 'isPrivate', text, path)))
      return { ...step, from, to: path, before: from === null ? null : text, after: text };
  }
  return undefined;
}

export async function restore(job: Job, { slug, source: named }: Target): Promise<Planned> {
  const candidates = [];
  for (const settings of job.actor.sources.filter(({ id }) => id === (named ?? id))) {
    const step = await inTrash(job, settings, slug);
    if (step) candidates.push({ source: settings.id, slug, settings, step });
  }
  const found = atMostOne(candidates);
  if (!found) {
    throw new AppError(
      'page_not_found',
      'There is no deleted page with this slug that can be restored.',
      'Pass the slug exactly as delete_page gave it. If the trash was emptied or its folder is gone, ask the owner to undo the delete.',
    );
  }
  const { settings: source, step } = found;
  const place = await freePlaceFor(job, { source, path: step.to });
  return {
    kind: 'restore',
    steps: [{ ...step, to: place.path }],
    answer: await written(job, place, step.after, undefined),
  };
}
