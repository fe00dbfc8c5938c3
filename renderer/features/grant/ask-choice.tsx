import type { ReactNode } from 'react';
import { joined } from '../../format.ts';
import { useCall } from '../../owner/calls.ts';
import { Checkbox } from '../../ui/choices.tsx';
import { Disclosure } from '../../ui/disclosure.tsx';
import { FolderPicker } from '../folders/folder-picker.tsx';
import { folderName } from '../folders/rules.ts';
import type { EditorProps } from './editor-props.ts';

const EDIT_FOLDERS = 'Folders where it may create and edit without asking';

/** Whether a write beyond the grant waits for the owner, and what need not. */
export function AskChoice({ grant, edit }: EditorProps): ReactNode {
  const { ask, ticksTasks, editFolders } = grant;
  const sources = useCall('sources.list').data?.filter(({ id }) => grant.sources.includes(id)) ?? [];
  const exceptions = [
    ...(ticksTasks ? ['tasks'] : []),
    ...editFolders.map((rule) => folderName(rule, sources)),
  ];
  const asking = exceptions.length > 0 ? `Asks you, except for ${joined(exceptions)}` : 'Asks you';
  return (
    <Disclosure title="Other changes" summary={ask ? asking : 'Refused'}>
      <Checkbox
        label="Let it ask for changes that it may not make"
        detail="Nothing changes until you accept, on the Changes screen. It can never ask for what it cannot see."
        checked={ask}
        onChange={(on) => edit(on ? { ask: true } : { ask: false, ticksTasks: false, editFolders: [] })}
      />
      {ask && (
        <>
          <Checkbox
            label="Let it tick and reschedule tasks without asking"
            checked={ticksTasks}
            onChange={(on) => edit({ ticksTasks: on })}
          />
          <p className="muted small">{EDIT_FOLDERS}:</p>
          <FolderPicker
            label={EDIT_FOLDERS}
            sources={sources}
            rules={editFolders}
            onChange={(rules) => edit({ editFolders: rules })}
          />
        </>
      )}
    </Disclosure>
  );
}
