import { FolderOpen } from 'lucide-react';
import type { ReactNode } from 'react';
import { desktop } from '../../desktop.ts';
import { Button } from '../../ui/button.tsx';
import { FailureCallout } from '../../ui/callout.tsx';
import { TextField } from '../../ui/fields.tsx';
import { Form } from '../../ui/form.tsx';
import { Row } from '../../ui/layout.tsx';
import { useInlineAction } from '../../ui/use-action.ts';

interface Props {
  title: string;
  detail: string;
  submit: string;
  onChosen: (folder: string) => Promise<void>;
}

/** Asks for a folder: with the system's picker in the app, and by its path in a browser. */
export function FolderForm({ title, detail, submit, onChosen }: Props): ReactNode {
  const { busy, run, error } = useInlineAction();
  async function pick(): Promise<void> {
    const folder = await desktop?.pickFolder();
    if (folder) await onChosen(folder);
  }

  if (!desktop) {
    const hint = `${detail}, on the computer that runs Brainstem.`;
    return (
      <Form submit={submit} onSubmit={(typed) => onChosen(typed('folder'))}>
        <TextField label="Folder path" name="folder" required hint={hint} />
      </Form>
    );
  }
  return (
    <>
      <FailureCallout error={error} />
      <Row icon={FolderOpen} title={title} detail={detail}>
        <Button look="primary" busy={busy} onClick={() => run(pick)}>
          Choose a folder…
        </Button>
      </Row>
    </>
  );
}
