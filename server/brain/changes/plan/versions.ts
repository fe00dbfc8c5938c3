import { AppError } from '../../../contract/errors.ts';
import type { Slice } from '../../catalog/page-filter.ts';
import { partOf } from '../../queries/page-part.ts';
import { revisionOf } from '../../revision.ts';
import type { Job, Planned, Target } from './job.ts';
import { type OpenPage, openPage, wasReadable } from './open-page.ts';
import { assertRevision, assertChangeable, rewriteText, workOn } from './rewrite-page.ts';
import type { Revised } from './text-writes.ts';
import { takingTurns } from '../../sync/walk.ts';
import { BODY_BYTES, jsonBytes } from '../../answer-size.ts';

/** A diff holds up every other read, and any client can ask for these. */
const MOST_EDITS = 700;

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
  let { text } = page;
  const { log, refs } = job.history;
  const visible = (fileText: string | null): Promise<string> =>
    workOn(job, fileText?.length ?? 0, 'visibleText', fileText ?? '', page.releases);
  const pause = takingTurns();
  for (const step of log.pastOf(refs.refOf({ source: source.id, path: page.path }))) {
    await pause();
    if (step.parent !== null) continue;
    if (step.folder !== source.folder || step.from === null) return;
    const texts = step.texts();
    const [before, after] = [await visible(texts.before), await visible(texts.after)];
    if (before === after || step.undoneAt !== null) continue;
    const earlier = await workOn(job, text.length, 'merge', after, before, text, {
      already: 'in section',
      mostEdits: MOST_EDITS,
    });
    // If the owner took this change back by hand, an older version may hold the lines that they deleted.
    if (earlier.status === 'refused' || earlier.text === text) return;
    if (!(await wasReadable(job, step, step.from))) return;
    text = earlier.text;
    yield { id: revisionOf(text), replacedAt: step.at, text };
  }
}

export interface Versions {
  versions: (Version & { cut: boolean })[];
  total: number;
}

/** As many versions as one answer holds, and always one. */
export async function listVersions(
  job: Job,
  { offset, limit, ...target }: Target & Slice,
): Promise<Versions> {
  const page = await openPage(job, target);
  const versions: Versions['versions'] = [];
  let room = BODY_BYTES;
  let total = 0;
  for await (const version of page.quarantined ? [] : versionsOf(job, page)) {
    total++;
    if (total <= offset || versions.length === limit) continue;
    room -= jsonBytes(version);
    if (room < 0 && versions.length > 0) continue;
    const { text, nextOffset } = partOf(version.text, 0);
    versions.push({ ...version, text, cut: nextOffset !== undefined });
  }
  return { versions, total };
}

export async function revert(job: Job, input: Revised & { versionId: string }): Promise<Planned> {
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
