import { type ReactNode, useState } from 'react';
import { Dialog } from '../../ui/dialog.tsx';
import { CodeEntry, type Selected } from './code-entry.tsx';
import { Decision } from './decision.tsx';

export function ConsentDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [selected, select] = useState<Selected>();
  return (
    <Dialog title="Approve a connection" narrow={!selected} onClose={onClose}>
      {selected ? (
        <Decision {...selected} onDecided={onClose} onRestart={() => select(undefined)} />
      ) : (
        <CodeEntry onSelected={select} />
      )}
    </Dialog>
  );
}
