import type { ReactNode } from 'react';
import type { Source } from '../../../server/contract/calls/sources.ts';
import { act } from '../../owner/calls.ts';
import { Switch } from '../../ui/choices.tsx';

const EDITORS = { obsidian: 'Obsidian', logseq: 'Logseq', markdown: undefined };

export function EditorSwitch({ source: { id, kind, opensInEditor } }: { source: Source }): ReactNode {
  const editor = EDITORS[kind];
  return (
    editor && (
      <Switch
        label={`Open citations in ${editor}`}
        detail="For a phone where these notes are synced. Whoever holds a citation’s link then learns the page’s name and folder, but never its text."
        on={opensInEditor}
        change={(on) => act('sources.update', { id, opensInEditor: on })}
      />
    )
  );
}
