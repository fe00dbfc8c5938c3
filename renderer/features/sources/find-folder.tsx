import type { ReactNode } from 'react';
import type { Source } from '../../../server/contract/calls/sources.ts';
import { act } from '../../owner/calls.ts';
import { DialogButton } from '../../ui/dialog.tsx';
import { Card } from '../../ui/layout.tsx';
import { toast } from '../../ui/toast-store.ts';
import { FolderForm } from './folder-form.tsx';

/** Points a source at the place that its folder was moved to. */
export function FindFolder({ source: { id, name, folder } }: { source: Source }): ReactNode {
  async function move(chosen: string): Promise<void> {
    const moved = await act('sources.move', { id, folder: chosen });
    toast({ tone: 'good', title: 'The folder was found', body: `"${id}" is now ${moved.folder}.` });
  }
  return (
    <DialogButton label="Find the folder" title={`Where is ${name} now?`}>
      {(close) => (
        <div className="stack">
          <p>
            It was at {folder}. Its never-shared folders, each app’s rights, citations and undo all stay as
            they are.
          </p>
          <Card>
            <FolderForm
              title="Its new place"
              detail="The folder that holds the same notes"
              submit="Use this folder"
              onChosen={(chosen) => move(chosen).then(close)}
            />
          </Card>
        </div>
      )}
    </DialogButton>
  );
}
