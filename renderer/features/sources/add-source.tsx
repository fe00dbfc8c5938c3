import { FolderOpen, Gem, Sprout } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Source } from '../../../server/contract/calls/sources.ts';
import { desktop } from '../../desktop.ts';
import { act, useCall } from '../../owner/calls.ts';
import { Button } from '../../ui/button.tsx';
import { FailureCallout } from '../../ui/callout.tsx';
import { TextField } from '../../ui/fields.tsx';
import { Form } from '../../ui/form.tsx';
import { Card, Row } from '../../ui/layout.tsx';
import { Loaded } from '../../ui/states.tsx';
import { useInlineAction } from '../../ui/use-action.ts';

/** Offers the vaults found on this computer, any other folder, or a new one. */
export function AddSource({ onAdded }: { onAdded: (source: Source) => unknown }): ReactNode {
  const suggestions = useCall('sources.suggest');
  const taken = useCall('sources.list').data?.map(({ folder }) => folder) ?? [];
  const { busy, run, error } = useInlineAction();

  const add = (folder: string, create = false): Promise<unknown> =>
    act('sources.add', { folder, create }).then(onAdded);
  async function pick(): Promise<void> {
    const folder = await desktop?.pickFolder();
    if (folder) await add(folder);
  }

  return (
    <div className="stack">
      <FailureCallout error={error} />
      <Card>
        {desktop ? (
          <Row
            icon={FolderOpen}
            title="A folder of Markdown"
            detail="An Obsidian vault, a Logseq graph or any other"
          >
            <Button look="primary" busy={busy} onClick={() => run(pick)}>
              Choose a folder…
            </Button>
          </Row>
        ) : (
          <Form submit="Add this folder" onSubmit={(typed) => add(typed('folder'))}>
            <TextField
              label="Folder path"
              name="folder"
              required
              hint="Any folder of Markdown on the computer that runs Brainstem."
            />
          </Form>
        )}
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
