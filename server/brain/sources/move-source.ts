import { AppError } from '../../contract/errors.ts';
import type { Context } from '../../state/context.ts';
import { type Landmarks, sourceIn } from '../../state/sources.ts';
import { assertApart, chosenFolder, namesIn, realFolder } from './chosen-folder.ts';
import { holdsSameNotes } from './same-notes.ts';

function otherNotes(folder: string, id: string, { notes, folders }: Landmarks): AppError {
  const example = notes[0]?.path ?? folders[0];
  return new AppError(
    'other_notes',
    `${folder} was not seen to hold the notes of "${id}" at the same depth. Nothing was changed.`,
    example
      ? `Choose the folder that has ${example} in it, not one above or below it. Other notes can be added as a source of their own.`
      : 'Brainstem knows no page of this source to compare. Add the folder as a source of its own, and remove this one.',
  );
}

/** Points a source at the folder where its notes now are. All else about it stays. */
export async function moveSource(
  { store, home }: Context,
  id: string,
  typed: string,
  landmarks: Landmarks,
): Promise<void> {
  const folder = await chosenFolder(typed);
  const dataFolder = await realFolder(home);
  const isThere = folder === sourceIn(store.state, id).folder;
  await namesIn(folder);
  if (isThere) return;
  if ((await holdsSameNotes(folder, landmarks)) === 'no') throw otherNotes(folder, id, landmarks);
  await store.update((draft) => {
    const others = draft.sources.filter((source) => source.id !== id);
    assertApart(folder, others, dataFolder);
    sourceIn(draft, id).folder = folder;
  });
}
