import { ChevronDown, ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { FolderCount, Source } from '../../../server/contract/calls/sources.ts';
import type { FolderRule } from '../../../server/contract/grant.ts';
import { count } from '../../format.ts';
import { useCall } from '../../owner/calls.ts';
import { Button } from '../../ui/button.tsx';
import { Checkbox } from '../../ui/choices.tsx';
import { ShowMore } from '../../ui/show-more.tsx';
import { Loaded } from '../../ui/states.tsx';
import { covers } from './rules.ts';

export interface Picking {
  rules: FolderRule[];
  onChange: (rules: FolderRule[]) => void;
  /** Set for a list that hides. A tick then keeps the rules below it, so that unticking it shares nothing more. */
  hides?: boolean;
}

interface NodeProps extends Picking {
  source: Source;
  folder: FolderCount;
  /** A folder with none beside it offers no choice, so it starts open. */
  alone?: boolean;
}

export function FolderNode({ source, folder, alone = false, ...picking }: NodeProps): ReactNode {
  const { rules, onChange, hides } = picking;
  const [open, setOpen] = useState(alone && folder.hasFolders);
  const here = { source: source.id, path: folder.path };
  const name = folder.path.split('/').at(-1) || source.name;
  const neverShared = source.hiddenFolders.some((path) => covers({ source: source.id, path }, here));
  const covering = rules.filter((rule) => covers(rule, here));
  const tickedAbove = covering.some((rule) => !covers(here, { ...rule, source: source.id }));
  const tick = (on: boolean): void =>
    onChange(
      on
        ? [...rules.filter((rule) => hides || !covers(here, rule)), here]
        : rules.filter((rule) => !covering.includes(rule)),
    );
  return (
    <li>
      <div className="folder">
        {folder.hasFolders && (
          <Button
            look="quiet"
            icon={open ? ChevronDown : ChevronRight}
            aria-label={`Folders in ${name}`}
            aria-expanded={open}
            onClick={() => setOpen(!open)}
          />
        )}
        <Checkbox
          label={name}
          aside={
            <span className="muted small">
              {neverShared && 'Never shared · '}
              {folder.unreadable ? 'Cannot be read' : count(folder.pages, 'page')}
            </span>
          }
          checked={covering.length > 0}
          disabled={tickedAbove}
          onChange={tick}
        />
      </div>
      {open && <Subfolders source={source} parent={folder.path} {...picking} />}
    </li>
  );
}

export function Subfolders({
  source,
  parent,
  ...picking
}: Picking & { source: Source; parent: string }): ReactNode {
  return (
    <Loaded query={useCall('sources.folders', { id: source.id, parent })}>
      {(folders) =>
        folders.length === 0 ? (
          <p className="no-folders muted">
            {source.available
              ? `${source.name} has no folders with pages in them.`
              : `The folders of ${source.name} show here once it is found.`}
          </p>
        ) : (
          <ShowMore items={folders} step={100}>
            {(shown) => (
              <ul>
                {shown.map((folder) => (
                  <FolderNode
                    key={folder.path}
                    source={source}
                    folder={folder}
                    alone={folders.length === 1}
                    {...picking}
                  />
                ))}
              </ul>
            )}
          </ShowMore>
        )
      }
    </Loaded>
  );
}
