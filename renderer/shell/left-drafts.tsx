import type { ReactNode } from 'react';
import { useFragment } from '../route.ts';
import { Button, LinkButton } from '../ui/button.tsx';
import { Callout } from '../ui/callout.tsx';
import { storeDraft, useLeftDrafts } from '../ui/drafts.ts';

/** Names what was typed and left behind, so that it is not taken for saved. */
export function LeftDrafts(): ReactNode {
  const here = useFragment();
  return useLeftDrafts().map((draft) => (
    <div key={draft.key} className="banner">
      <Callout
        tone="warn"
        title={`Not saved yet: ${draft.title}`}
        actions={
          <>
            <Button onClick={() => storeDraft(draft, undefined)}>Discard</Button>
            {draft.place !== here && <LinkButton to={draft.place}>Go back to it</LinkButton>}
          </>
        }
      />
    </div>
  ));
}
