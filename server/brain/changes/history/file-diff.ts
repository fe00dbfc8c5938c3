import { structuredPatch } from 'diff';
import type { FileDiff } from '../../../contract/calls/changes.ts';
import { encodingOf, isInTrash } from '../source-folder.ts';
import type { Step } from '../step.ts';
import { takingTurns } from '../../sync/walk.ts';
import { isProposalId } from './held-plans.ts';
import type { History } from './history.ts';

const MOST_LINES = 2000;
const LINE_CHARS = 5000;

function hunksOf(before: string, after: string): FileDiff['hunks'] {
  const patch = structuredPatch('', '', before, after, '', '', { context: 3, maxEditLength: MOST_LINES });
  if (patch) return patch.hunks;
  const marked = (mark: string, text: string): string[] =>
    text === '' ? [] : text.split('\n').map((line) => mark + line);
  return [{ oldStart: 1, newStart: 1, lines: [...marked('-', before), ...marked('+', after)] }];
}

/** What a step does, for the owner's eyes: a page in the trash reads as gone. */
function fileDiff({ from, to, before, after }: Step, isWhole: boolean): FileDiff {
  const live = (path: string | null): path is string => path !== null && !isInTrash(path);
  const diff: FileDiff = { path: [to, from].find(live) ?? '', hunks: [], cutShort: false };
  if (live(from) && live(to) && from !== to) diff.movedFrom = from;
  if (encodingOf(diff.path) !== 'utf8') return diff;
  let room = isWhole ? Infinity : MOST_LINES;
  for (const hunk of hunksOf((live(from) && before) || '', (live(to) && after) || '')) {
    const all = hunk.lines.filter((line) => !line.startsWith('\\'));
    const lines = isWhole ? all : all.slice(0, room).map((line) => line.slice(0, LINE_CHARS));
    diff.cutShort ||= all.some((line, index) => line !== lines[index]);
    if (lines.length > 0) diff.hunks.push({ oldStart: hunk.oldStart, newStart: hunk.newStart, lines });
    room -= lines.length;
  }
  return diff;
}

function* stepsShownFor({ log, held }: History, id: string): Generator<Step> {
  if (isProposalId(id)) return yield* held.planOf(id).steps;
  const entry = log.get(id);
  for (const each of [entry, ...log.fixesOf(entry.id)]) yield* log.stepsOf(each.id);
}

/** A proposal's are never cut short, since the owner accepts what they are shown. */
export async function diffsOf(history: History, id: string): Promise<FileDiff[]> {
  const pause = takingTurns();
  const diffs: FileDiff[] = [];
  for (const step of stepsShownFor(history, id)) {
    await pause();
    diffs.push(fileDiff(step, isProposalId(id)));
  }
  return diffs;
}
