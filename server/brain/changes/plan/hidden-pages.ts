// These look past the gate, for the owner's sake. Nothing that they find may reach a client's answer.
import { foldPath } from '../../../access/fence.ts';
import { type FileRow, rangeBelow } from '../../catalog/catalog.ts';
import { mayHold, type Need } from '../../catalog/text-signatures.ts';
import { isEditable } from '../../formats/table.ts';
import { idsIn } from '../../queries/select/each-page.ts';
import { takingTurns } from '../../sync/walk.ts';
import { textIfReadable } from '../source-folder.ts';
import type { StoredSource } from '../../../state/sources.ts';
import type { Job } from './job.ts';

/** How many of them a change lists for the owner. */
export const MOST_UNSEEN = 1000;

/** The ids of the files in a folder and below it, in any letter case, whoever may see them. */
export function idsBelow({ parts }: Job, source: string, folder: string, state = '*'): number[] {
  return parts.sql.column(
    'SELECT id FROM files WHERE source = ? AND folded >= ? AND folded < ? AND state GLOB ?',
    source,
    ...rangeBelow(foldPath(folder)),
    state,
  );
}

/** The Markdown pages in a folder that the caller cannot see, and that may hold a text. */
export async function* hiddenPages(
  job: Job,
  source: StoredSource,
  folder: string,
  need: Need,
): AsyncGenerator<{ file: FileRow; text: string }> {
  const { parts, sight } = job;
  const pause = takingTurns();
  const visible = sight.mask('list');
  const hidden = new Uint8Array(visible.length);
  for (const id of idsBelow(job, source.id, folder, 'page')) hidden[id] = Number(!visible[id]);
  const likely = await mayHold(parts.sql, hidden, need, pause);
  // The index knows nothing of a private page's text.
  for (const id of [...idsBelow(job, source.id, folder, 'private'), ...idsIn(likely)]) {
    await pause();
    const file = parts.catalog.byId(id);
    const text = file && isEditable(file.path) ? textIfReadable(source.folder, file.path) : null;
    if (file && typeof text === 'string') yield { file, text };
  }
}
