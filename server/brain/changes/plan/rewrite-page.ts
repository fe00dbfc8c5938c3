import { AppError } from '../../../contract/errors.ts';
import { KB } from '../../../contract/limits.ts';
import type { LinkMarks } from '../../../markdown/rewrite-links.ts';
import { NO_RELEASES } from '../../catalog/secrets.ts';
import type { Retarget } from '../../formats/format.ts';
import { slugOf } from '../../formats/slug.ts';
import { isEditable, readerOf } from '../../formats/table.ts';
import { fitsOnePart, parseRevision, revisionShown } from '../../queries/page-part.ts';
import { revisionOf } from '../../revision.ts';
import { changedMeanwhile } from '../disk-errors.ts';
import type { PageBefore } from './guard-text.ts';
import type { Job, Planned, Workspace, Written } from './job.ts';
import { dialectOf } from './link-targets.ts';
import { assertWritable, type FoundPage, isOpen, type OpenPage, type Place, stepFor } from './open-page.ts';
import { TEXT_WORK, type TextWork } from './text-work.ts';
import { takingTurns } from '../../sync/walk.ts';
import type { Step } from '../step.ts';

const NOTED_AT_ONCE = 25;
/** Checking this much takes about 25 ms. */
const MOST_CHARS_IN_THREAD = 100 * KB;

/** Tells the gate which names and words a client chose. */
export async function noteClientText({ parts }: Job, steps: Step[]): Promise<void> {
  const pause = takingTurns();
  for (let at = 0; at < steps.length; at += NOTED_AT_ONCE) {
    await pause();
    parts.clientText.note(steps.slice(at, at + NOTED_AT_ONCE));
  }
}

/** Work on a long text goes to a thread of its own, so that other calls are answered meanwhile. */
export async function workOn<Name extends keyof TextWork>(
  { longText }: Workspace,
  chars: number,
  name: Name,
  ...args: Parameters<TextWork[Name]>
): Promise<Awaited<ReturnType<TextWork[Name]>>> {
  const run = (work: object): never => Reflect.get(work, name)(...args) as never;
  return chars > MOST_CHARS_IN_THREAD ? longText.use<never>(run) : run(TEXT_WORK);
}

export function marksIn(
  workspace: Workspace,
  { source, text }: Pick<OpenPage, 'source' | 'text'>,
): Promise<LinkMarks> {
  return workOn(workspace, text.length, 'linkMarksOf', text, dialectOf(source));
}

/** A file's text with new targets in its links. `retarget` gives undefined to leave one. */
export async function relinked(
  workspace: Workspace,
  { source, path, text }: Pick<OpenPage, 'source' | 'path' | 'text'>,
  retarget: Retarget,
  known?: LinkMarks,
): Promise<string> {
  const dialect = dialectOf(source);
  if (!isEditable(path))
    return (await readerOf(path))?.relink?.(text, retarget, { path, ...dialect }) ?? text;
  const marks = known ?? (await marksIn(workspace, { source, text }));
  const targets = new Map(marks.links.map((link) => [link.start, retarget(link)]));
  return workOn(workspace, text.length, 'relinked', marks, targets, dialect);
}

/** The file's new text, from the visible text that a client asks for, if the client may write that. */
export function guarded(job: Job, page: PageBefore | undefined, edited: string): Promise<string> {
  const { fileText = '', text = '', state = 'page', releases = NO_RELEASES } = page ?? {};
  const chars = Math.max(fileText.length, edited.length);
  const before = { fileText, text, state, releases };
  return workOn(job, chars, 'guardedFileText', before, edited, job.actor.activeContent);
}

export async function written<Result>(
  job: Job,
  { source, path, releases = NO_RELEASES }: Place,
  fileText: string,
  result: Result,
): Promise<Written<Result>> {
  const text = await workOn(job, fileText.length, 'visibleText', fileText, releases);
  // No answer holds more than a part of a long page, and a write must not make it look read.
  const revision = revisionShown({ text, revision: revisionOf(text) }, fitsOnePart(text) ? text : '');
  return { source: source.id, path, slug: slugOf(path), revision, changed: true, result };
}

export function assertRevision(page: OpenPage, expected: string | undefined): void {
  if (expected === undefined) return;
  if (parseRevision(expected).revision !== revisionOf(page.text)) throw changedMeanwhile();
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

type Updated<Result> = { text: string; result: Result };

/** Plans a new page, or a change to its visible text. Every tool that writes one page's text ends here. */
export async function rewritePage<Result>(
  job: Job,
  place: OpenPage | Place,
  update: (page: OpenPage | undefined) => Updated<Result> | Promise<Updated<Result>>,
): Promise<Planned<Written<Result>>> {
  const page = isOpen(place) ? place : undefined;
  if (page) await assertChangeable(job, page);
  const { text, result } = await update(page);
  const changed = text !== page?.text;
  const after = changed ? await guarded(job, page, text) : text;
  return {
    kind: page ? 'edit' : 'create',
    steps: changed ? [stepFor(place, after)] : [],
    answer: { ...(await written(job, place, after, result)), changed },
  };
}

export function rewriteText(
  job: Job,
  place: OpenPage | Place,
  edit: (text: string, page: OpenPage | undefined) => string | Promise<string>,
): Promise<Planned> {
  return rewritePage(job, place, async (page) => ({
    text: await edit(page?.text ?? '', page),
    result: undefined,
  }));
}
