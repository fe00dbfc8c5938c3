import { AppError } from '../../contract/errors.ts';
import { parsePage } from '../../markdown/parse-page.ts';
import type { StoredSource } from '../../state/sources.ts';
import { atMostOne } from '../queries/refusals.ts';
import type { Job, Target, Written } from './job.ts';
import { commitChange } from './journal.ts';
import { assertWritable, freePlaceFor, openPage, pathFor, wasReadable } from './open-page.ts';
import { assertMayLeave, assertRevision, written } from './rewrite-page.ts';
import { entryAt, readText, trashPath } from './source-folder.ts';
import type { Step } from './step.ts';
import type { Revised } from './text-writes.ts';

/** A symbolic link goes to the trash by itself, and the page behind it stays. */
export async function trash(job: Job, input: Revised): Promise<Written> {
  const page = await openPage(job, input);
  const { source, entryPath: path, fileText } = page;
  await assertWritable(job, { source, path });
  assertMayLeave(page);
  assertRevision(page, input.expectedRevision);
  const ref = job.refs.refOf({ source: source.id, path });
  const step = { ref, from: path, to: trashPath(source.folder, path), before: fileText, after: fileText };
  const answer = written({ source, path }, fileText, undefined);
  await commitChange(job, source, { kind: 'delete', steps: [step] }, answer);
  return answer;
}

type Restoring = Step & { to: string; after: string };

/** The last page that a client deleted at this slug, if the caller could read it were it back. */
async function inTrash(job: Job, source: StoredSource, slug: string): Promise<Restoring | undefined> {
  for (const entry of job.log.deletesOf(source.id, [pathFor(slug), pathFor(slug, '.mdx')])) {
    const { id, folder, from: path, to: trashed } = entry;
    const ref = job.log.stepsOf(id)[0]?.ref;
    if (!ref || !path || !trashed || folder !== source.folder || job.refs.locate(ref)?.path !== trashed)
      continue;
    // A symbolic link would lead somewhere else from the trash than from its own folder.
    const isFile = entryAt(folder, trashed)?.isFile() && (await wasReadable(job, entry, path));
    const text = isFile ? readText(folder, trashed) : null;
    if (text !== null && !parsePage(text, path).private)
      return { ref, from: trashed, to: path, before: text, after: text };
  }
  return undefined;
}

export async function restore(job: Job, { slug, source: named }: Target): Promise<Written> {
  const candidates = [];
  for (const settings of job.actor.sources.filter(({ id }) => id === (named ?? id))) {
    const step = await inTrash(job, settings, slug);
    if (step) candidates.push({ source: settings.id, slug, settings, step });
  }
  const found = atMostOne(candidates);
  if (!found) {
    throw new AppError(
      'page_not_found',
      'There is no deleted page with this slug.',
      'Pass the slug exactly as delete_page gave it.',
    );
  }
  const { settings: source, step } = found;
  const place = await freePlaceFor(job, { source, path: step.to });
  const answer = written(place, step.after, undefined);
  await commitChange(job, source, { kind: 'restore', steps: [{ ...step, to: place.path }] }, answer);
  return answer;
}
