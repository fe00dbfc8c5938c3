import type { ReactNode } from 'react';
import type { Source } from '../../../server/contract/calls/sources.ts';
import { hasScope } from '../../../server/contract/grant.ts';
import { count, joined } from '../../format.ts';
import { useCall } from '../../owner/calls.ts';
import { toggled } from '../../toggled.ts';
import { Checkbox } from '../../ui/choices.tsx';
import { Disclosure } from '../../ui/disclosure.tsx';
import { Loaded } from '../../ui/states.tsx';
import { FolderPicker } from '../folders/folder-picker.tsx';
import { folderName, outermost } from '../folders/rules.ts';
import type { EditorProps } from './editor-props.ts';

const RULE_LISTS = {
  readFolders: {
    title: 'Folders it can read',
    empty: 'All',
    hint: 'Tick folders to limit it to them. With none ticked, it reads them all.',
  },
  writeFolders: {
    title: 'Folders it can change',
    empty: 'All that it can read',
    hint: 'Tick folders to limit its changes to them.',
  },
  hiddenFolders: {
    title: 'Folders hidden from it',
    empty: 'Only what is private or never shared',
    hint: 'To this app, a ticked folder does not exist.',
  },
};

function FolderChoice({
  list,
  sources,
  grant,
  edit,
}: EditorProps & { list: keyof typeof RULE_LISTS; sources: Source[] }): ReactNode {
  const { title, empty, hint } = RULE_LISTS[list];
  const names = outermost(grant[list]).map((rule) => folderName(rule, sources));
  return (
    <Disclosure title={title} summary={joined(names) || empty}>
      <p className="muted small">{hint}</p>
      <FolderPicker
        label={title}
        sources={sources}
        rules={grant[list]}
        hides={list === 'hiddenFolders'}
        onChange={(rules) => edit({ [list]: rules })}
      />
    </Disclosure>
  );
}

function Places({ all, ...editor }: EditorProps & { all: Source[] }): ReactNode {
  const { grant, edit } = editor;
  const sources = all.filter(({ id }) => grant.sources.includes(id));
  // A folder that is ticked stays on show when its level or source is taken away, so that it can be unticked.
  const choosesWhereToWrite = (hasScope(grant, 'write') && !grant.inboxOnly) || grant.writeFolders.length > 0;
  const ticked = [...grant.readFolders, ...grant.writeFolders].map(({ source }) => source);
  const shown = all.filter((source) => sources.includes(source) || ticked.includes(source.id));
  return (
    <>
      <Disclosure title="Sources" summary={joined(sources.map(({ name }) => name)) || 'None'}>
        {all.length === 0 && <p className="muted">You have not added a folder yet.</p>}
        {all.map(({ id, name, pages }) => (
          <Checkbox
            key={id}
            label={name}
            aside={<span className="muted small">{count(pages, 'page')}</span>}
            checked={grant.sources.includes(id)}
            onChange={(on) => edit({ sources: toggled(grant.sources, id, on) })}
          />
        ))}
      </Disclosure>
      <FolderChoice list="readFolders" sources={shown} {...editor} />
      {choosesWhereToWrite && <FolderChoice list="writeFolders" sources={shown} {...editor} />}
      <FolderChoice list="hiddenFolders" sources={shown} {...editor} />
    </>
  );
}

/** Which sources and folders a grant reaches. */
export function PlaceChoices(editor: EditorProps): ReactNode {
  return <Loaded query={useCall('sources.list')}>{(all) => <Places all={all} {...editor} />}</Loaded>;
}
