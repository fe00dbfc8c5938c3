import { FolderOpen, Plus, RefreshCw } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Status } from '../../../server/contract/calls/app.ts';
import type { Source } from '../../../server/contract/calls/sources.ts';
import { act, call, useCall } from '../../owner/calls.ts';
import { ActionButton, Button } from '../../ui/button.tsx';
import { DialogButton } from '../../ui/dialog.tsx';
import { Screen } from '../../ui/layout.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { AddSource } from './add-source.tsx';
import { FurtherFormats } from './further-formats.tsx';
import { IndexProgress } from './index-progress.tsx';
import { SourceCard } from './source-card.tsx';

/** Asks about further formats only if the new source has such files. */
function AddAndChooseFormats({ done }: { done: () => void }): ReactNode {
  const [addedId, setAddedId] = useState<string>();
  const added = useCall('sources.list').data?.find(({ id }) => id === addedId);

  async function offerFormats({ id }: Source): Promise<void> {
    const formats = await call('sources.formats', { id });
    if (formats.some(({ files }) => files > 0)) setAddedId(id);
    else done();
  }

  if (!added) return <AddSource onAdded={offerFormats} />;
  return (
    <div className="stack">
      <h3>{added.name} was added. Which further formats does it share?</h3>
      <FurtherFormats source={added} offered="found" />
      <div>
        <Button look="primary" autoFocus onClick={done}>
          Done
        </Button>
      </div>
    </div>
  );
}

export function Sources({ status }: { status: Status }): ReactNode {
  const add = (
    <DialogButton look="primary" icon={Plus} label="Add a source" title="Add a source">
      {(close) => <AddAndChooseFormats done={close} />}
    </DialogButton>
  );
  return (
    <Screen
      title="Sources"
      actions={
        <>
          {status.sources > 0 && (
            <ActionButton icon={RefreshCw} action={() => act('sources.rescan')}>
              Rescan
            </ActionButton>
          )}
          {add}
        </>
      }
    >
      <IndexProgress status={status} />
      <Loaded query={useCall('sources.list')}>
        {(sources) =>
          sources.length === 0 ? (
            <Empty icon={FolderOpen} title="No sources">
              A source is a folder of Markdown pages. Brainstem reads it where it is.
            </Empty>
          ) : (
            sources.map((source) => (
              <SourceCard
                key={source.id}
                source={source}
                problems={status.problems.filter((problem) => problem.source === source.id)}
              />
            ))
          )
        }
      </Loaded>
      {status.sources > 1 && (
        <p className="muted small">
          An app sees a new source only after you tick it under that app’s connection.
        </p>
      )}
    </Screen>
  );
}
