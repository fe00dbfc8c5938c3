import { AppError } from '../../contract/errors.ts';
import { LIMITS } from '../../contract/limits.ts';
import { visibleText } from '../../markdown/hidden-spans.ts';
import type { Slice } from '../catalog/page-filter.ts';
import { partOf } from '../queries/page-part.ts';
import { revisionOf } from '../revision.ts';
import type { Job, Target, Written } from './job.ts';
import { type OpenPage, openPage, wasReadable } from './open-page.ts';
import { assertRevision, assertChangeable, rewriteText } from './rewrite-page.ts';
import type { Revised } from './text-writes.ts';
import { merge } from './merge.ts';

/** A page as it would be without a client's change and those that followed it. */
export interface Version {
  /** The revision that it would have. */
  id: string;
  replacedAt: number;
  text: string;
}

/**
 * Newest first. Each comes from taking a change out of today's text, as an undo does, so it holds nothing that
 * the owner has since deleted or hidden, and a revert keeps what they wrote.
 */
async function* versionsOf(job: Job, page: OpenPage): AsyncGenerator<Version> {
  const { source } = page;
  let text: string | null = page.parsed.text;
  for (const { entry, step } of job.log.historyOf(job.refs.refOf({ source: source.id, path: page.path }))) {
    if (entry.folder !== source.folder || step.from === null || step.before === null) return;
    const [before, after] = [visibleText(step.before), visibleText(step.after ?? '')];
    if (before === after || entry.undoneAt !== null) continue;
    // The owner took this change back by hand, and an older version may hold the lines that they deleted.
    if (text === before) return;
    text = merge(after, before, text);
    if (text === null || !(await wasReadable(job, entry, step.from))) return;
    yield { id: revisionOf(text), replacedAt: entry.at, text };
  }
}

export interface Versions {
  versions: (Version & { cut: boolean })[];
  more: boolean;
}

/** As many versions as one answer holds, and always one. */
export async function listVersions(
  job: Job,
  { offset, limit, ...target }: Target & Slice,
): Promise<Versions> {
  const page = await openPage(job, target);
  const versions: Versions['versions'] = [];
  let room: number = LIMITS.answerChars;
  let skipped = 0;
  for await (const version of page.quarantined ? [] : versionsOf(job, page)) {
    if (skipped++ < offset) continue;
    room -= version.text.length;
    if (versions.length === limit || (room < 0 && versions.length > 0)) return { versions, more: true };
    const { text, nextOffset } = partOf(version.text, 0);
    versions.push({ ...version, text, cut: nextOffset !== undefined });
  }
  return { versions, more: false };
}

export async function revert(job: Job, input: Revised & { versionId: string }): Promise<Written> {
  const page = await openPage(job, input);
  await assertChangeable(job, page);
  assertRevision(page, input.expectedRevision);
  for await (const { id, text } of versionsOf(job, page)) {
    if (id === input.versionId) return rewriteText(job, page, () => text);
  }
  throw new AppError(
    'version_not_found',
    'The page has no such version.',
    'Use a version_id from get_versions.',
  );
}
