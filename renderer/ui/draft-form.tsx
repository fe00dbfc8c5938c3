import { createContext, type ReactNode, use } from 'react';
import { Button } from './button.tsx';
import { Disclosure } from './disclosure.tsx';
import { type DraftName, storedDraft, useDraft } from './drafts.ts';
import { Form, type FormProps, type Typed } from './form.tsx';

/** What was typed in each field that differs from its saved value, by the field's name. */
type Edits = Record<string, string>;

interface Editing {
  edits: Edits;
  edit: (name: string, typed: string, saved: string) => void;
}

const EditingContext = createContext<Editing | null>(null);

/** The draft of the form around this component, if it keeps one. */
export const useEditing = (): Editing | null => use(EditingContext);

/** What `onSubmit` gives when it has saved nothing yet, because it has a question first. */
export const NOT_YET = Symbol('not yet');

/** A form whose named fields keep what was typed until it is saved or discarded. */
export function DraftForm({ draft, onSubmit, others, ...form }: FormProps & { draft: DraftName }): ReactNode {
  const [edits, setEdits] = useDraft<Edits>(draft);

  function edit(name: string, typed: string, saved: string): void {
    const next = { ...edits, [name]: typed };
    if (typed === saved) delete next[name];
    setEdits(Object.keys(next).length > 0 ? next : undefined);
  }

  async function save(typed: Typed): Promise<void> {
    if ((await onSubmit(typed)) === NOT_YET) return;
    const typedMeanwhile = JSON.stringify(storedDraft(draft)) !== JSON.stringify(edits);
    if (!typedMeanwhile) setEdits(undefined);
  }

  return (
    <EditingContext value={{ edits: edits ?? {}, edit }}>
      <Form
        {...form}
        onSubmit={save}
        others={
          <>
            {others}
            {edits && <Button onClick={() => setEdits(undefined)}>Discard</Button>}
          </>
        }
      />
    </EditingContext>
  );
}

interface DraftDisclosureProps extends Pick<FormProps, 'onSubmit' | 'children'> {
  title: string;
  summary: ReactNode;
  draft: DraftName;
}

/** A row that opens to a form with Save. It starts open when there is a draft to come back to. */
export function DraftDisclosure({ title, summary, ...form }: DraftDisclosureProps): ReactNode {
  return (
    <Disclosure title={title} summary={summary} startsOpen={storedDraft(form.draft) !== undefined}>
      <DraftForm submit="Save" done="Saved" {...form} />
    </Disclosure>
  );
}
