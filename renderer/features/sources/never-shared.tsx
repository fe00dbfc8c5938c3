import type { ReactNode } from 'react';
import type { Source } from '../../../server/contract/calls/sources.ts';
import { act } from '../../owner/calls.ts';
import { useSaved } from '../../ui/use-saved.ts';
import { FolderPicker } from '../folders/folder-picker.tsx';

/** Picks the folders of one source that no app may see. */
export function NeverShared({ source }: { source: Source }): ReactNode {
  const [folders, save] = useSaved(source.hiddenFolders, (hiddenFolders) =>
    act('sources.update', { id: source.id, hiddenFolders }),
  );
  return (
    <FolderPicker
      label={`Folders of ${source.name} that are never shared`}
      sources={[source]}
      hides
      rules={folders.map((path) => ({ source: source.id, path }))}
      onChange={(rules) => save(rules.map(({ path }) => path))}
    />
  );
}
