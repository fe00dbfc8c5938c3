import type { ReactNode } from 'react';
import { GUIDE_CHARACTERS } from '../../../server/contract/settings.ts';
import { act } from '../../owner/calls.ts';
import { DraftForm, useEditing } from '../../ui/draft-form.tsx';
import { TextArea } from '../../ui/fields.tsx';

function Counter({ saved }: { saved: string }): ReactNode {
  const { length } = (useEditing()?.edits.guide ?? saved).trim();
  const over = length - GUIDE_CHARACTERS;
  return (
    <div className="toned" data-tone={over > 0 ? 'bad' : 'plain'}>
      {length.toLocaleString()} of {GUIDE_CHARACTERS.toLocaleString()} characters
      {over > 0 && `: ${over.toLocaleString()} too many`}
    </div>
  );
}

export function Guide({ saved }: { saved: string }): ReactNode {
  return (
    <DraftForm
      draft={{ key: 'guide', title: 'Your guide' }}
      submit="Save guide"
      done="Saved"
      onSubmit={(typed) => act('settings.update', { guide: typed('guide') })}
    >
      <TextArea
        label="Your guide"
        name="guide"
        rows={4}
        defaultValue={saved}
        placeholder="Meeting notes are in Work/Meetings. File new ideas in the inbox, one to a page."
        hint={
          <>
            Every connected app is told this. Refresh the app’s tools after you change it.
            <Counter saved={saved} />
          </>
        }
      />
    </DraftForm>
  );
}
