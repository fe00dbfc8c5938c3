import './rights.css';
import type { ReactNode } from 'react';
import type { Connection } from '../../../server/contract/calls/clients.ts';
import type { Grant } from '../../../server/contract/grant.ts';
import { act } from '../../owner/calls.ts';
import { ActionButton, Button } from '../../ui/button.tsx';
import { type DraftName, useDraft } from '../../ui/drafts.ts';
import { toast } from '../../ui/toast-store.ts';
import { Consequence } from '../grant/consequence.tsx';
import { editsOf, editsToSave, type GrantDraft, withChange } from '../grant/grant-draft.ts';
import { GrantEditor } from '../grant/grant-editor.tsx';
import { PreviewButton } from './preview.tsx';

export function rightsDraft({ id, clientName }: Pick<Connection, 'id' | 'clientName'>): DraftName {
  return { key: `rights ${id}`, title: `The rights of ${clientName}` };
}

export function Rights({ connection }: { connection: Connection }): ReactNode {
  const { id, clientName, approvedBy } = connection;
  const [draft, setDraft] = useDraft<GrantDraft>(rightsDraft(connection));
  const transport = approvedBy === 'local' ? 'stdio' : 'oauth';
  const grant = { ...connection.grant, ...editsOf(draft, connection.grant) };
  const edit = (change: Partial<Grant>): void => setDraft(withChange(draft, connection.grant, change));

  async function save(): Promise<void> {
    const edits = await editsToSave(draft, { transport, grant: connection.grant });
    const { widened } = await act('connections.rescope', { id, grant: edits, hidesOnlyExisting: true });
    setDraft(undefined);
    toast(
      widened
        ? {
            tone: 'info',
            title: 'Rights saved',
            body: `Refresh the tools in ${clientName}, so that it sees what it may now do.`,
          }
        : { tone: 'good', title: 'Rights saved', body: 'They apply from its next call.' },
    );
  }

  return (
    <section className="stack" aria-label="Rights">
      <Consequence name={clientName} grant={grant} connectionId={id} />
      <div className="inline">
        <PreviewButton name={clientName} grant={grant} connectionId={id} unsaved={draft !== undefined} />
      </div>
      <GrantEditor grant={grant} edit={edit} transport={transport} />
      {draft && (
        <div className="save-bar inline">
          <span className="grow">These rights are not saved yet.</span>
          <Button onClick={() => setDraft(undefined)}>Discard</Button>
          <ActionButton look="primary" action={save}>
            Save changes
          </ActionButton>
        </div>
      )}
    </section>
  );
}
