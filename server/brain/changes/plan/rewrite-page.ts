import { AppError } from '../../../contract/errors.ts';
import { visibleText } from '../../../markdown/hidden-spans.ts';
import { slugOf } from '../../formats/slug.ts';
import { fitsOnePart, parseRevision, revisionShown } from '../../queries/page-part.ts';
import { revisionOf } from '../../revision.ts';
import { changedMeanwhile } from '../disk-errors.ts';
import { guardedFileText } from './guard-text.ts';
import type { Job, Planned, Written } from './job.ts';
import { assertWritable, type FoundPage, isOpen, type OpenPage, type Place, stepFor } from './open-page.ts';
import { giveWay, takingTurns } from '../../sync/walk.ts';
import type { Step } from '../step.ts';

const NOTED_AT_ONCE = 100;

/** Tells the gate which names and words a client chose. */
export async function noteClientText({ parts }: Job, steps: Step[]): Promise<void> {
  const pause = takingTurns();
  for (let at = 0; at < steps.length; at += NOTED_AT_ONCE) {
    await pause();
    parts.clientText.note(steps.slice(at, at + NOTED_AT_ONCE));
  }
}

export function written<Result>(
  { source, path, isReleased }: Place,
  fileText: string,
  result: Result,
): Written<Result> {
  const text = visibleText(fileText, isReleased);
  // No answer holds more than a part of a long page, and a write must not make it look read.
  const revision = revisionShown({ text, revision: revisionOf(text) }, fitsOnePart(text) ? text : '');
  return { source: source.id, path, slug: slugOf(path), revision, changed: true, result };
}

export function assertRevision(page: OpenPage, expected: string | undefined): void {
  if (expected === undefined) return;
  if (parseRevision(expected).revision !== revisionOf(page.parsed.text)) throw changedMeanwhile();
}

export async function assertChangeable(job: Job, page: FoundPage): Promise<void> {
  await assertWritable(job, page);
  if (!page.quarantined) return;
  throw new AppError(
    'page_quarantined',
    'This page is quarantined as scraper junk, and only the owner can release it.',
    'Write to another page, or delete this one.',
  );
}

/** Plans a new page, or a change to its visible text. Every tool that writes one page's text ends here. */
export async function rewritePage<Result>(
  job: Job,
  place: OpenPage | Place,
  update: (page: OpenPage | undefined) => { text: string; result: Result },
): Promise<Planned<Written<Result>>> {
  const page = isOpen(place) ? place : undefined;
  if (page) await assertChangeable(job, page);
  // Each stage takes a while on a long page, and other calls wait in this thread.
  const pause = takingTurns();
  if (page && !fitsOnePart(page.fileText)) await giveWay();
  const { text, result } = update(page);
  if (text === page?.parsed.text)
    return { kind: 'edit', steps: [], answer: { ...written(place, text, result), changed: false } };
  await pause();
  const after = guardedFileText(job.actor, page, text);
  await pause();
  return {
    kind: page ? 'edit' : 'create',
    steps: [stepFor(place, after)],
    answer: written(place, after, result),
  };
}

export function rewriteText(
  job: Job,
  place: OpenPage | Place,
  edit: (text: string, page: OpenPage | undefined) => string,
): Promise<Planned> {
  return rewritePage(job, place, (page) => ({
    text: edit(page?.parsed.text ?? '', page),
    result: undefined,
  }));
}
