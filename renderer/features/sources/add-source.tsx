import { Gem, Sprout } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Source } from '../../../server/contract/calls/sources.ts';
import { joined } from '../../format.ts';
import { act, useCall } from '../../owner/calls.ts';
import { Button } from '../../ui/button.tsx';
import { FailureCallout } from '../../ui/callout.tsx';
import { Card, Row } from '../../ui/layout.tsx';
import { Loaded } from '../../ui/states.tsx';
import { toast } from '../../ui/toast-store.ts';
import { useInlineAction } from '../../ui/use-action.ts';
import { FolderForm } from './folder-form.tsx';

/** Offers the vaults found on this computer, any other folder, or a new one. */
export function AddSource({ onAdded }: { onAdded: (source: Source) => unknown }): ReactNode {
  const suggestions = useCall('sources.suggest');
  const taken = useCall('sources.list').data?.map(({ folder }) => folder) ?? [];
  const { busy, run, error } = useInlineAction();

  async function add(folder: string, create = false): Promise<void> {
    const source = await act('sources.add', { folder, create });
    const { name, restored, hiddenFolders } = source;
    if (restored) {
      const body = `It has its settings back. Never shared: ${joined(hiddenFolders) || 'none'}.`;
      toast({ tone: 'info', title: `${name} was a source before`, body });
    }
    await onAdded(source);
  }

  return (
    <div className="stack">
      <FailureCallout error={error} />
      <Card>
        <FolderForm
          title="A folder of Markdown"
          detail="An Obsidian vault, a Logseq graph or any other folder of notes"
          submit="Add this folder"
          onChosen={add}
        />
        <Loaded query={suggestions}>
          {({ vaults, newFolder }) => (
            <>
              {vaults
                .filter(({ folder }) => !taken.includes(folder))
                .map(({ name, folder }) => (
                  <Row key={folder} icon={Gem} title={name} detail={`Obsidian vault at ${folder}`}>
                    <Button
                      aria-label={`Use this vault: ${name}`}
                      busy={busy}
                      onClick={() => run(() => add(folder))}
                    >
                      Use this vault
                    </Button>
                  </Row>
                ))}
              {!taken.includes(newFolder) && (
                <Row
                  icon={Sprout}
                  title="Start from nothing"
                  detail={`Makes ${newFolder}, with a welcome page`}
                >
                  <Button busy={busy} onClick={() => run(() => add(newFolder, true))}>
                    Create a new brain
                  </Button>
                </Row>
              )}
            </>
          )}
        </Loaded>
      </Card>
    </div>
  );
}
