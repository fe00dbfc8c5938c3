import './code-entry.css';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { ConsentRequest } from '../../../server/contract/calls/consent.ts';
import { call } from '../../owner/calls.ts';
import { FailureCallout } from '../../ui/callout.tsx';
import { TextField } from '../../ui/fields.tsx';
import { useAction } from '../../ui/use-action.ts';
import { PendingList } from './pending-list.tsx';

const CODE_DIGITS = 6;

export interface Selected {
  code: string;
  request: ConsentRequest;
}

export function CodeEntry({ onSelected }: { onSelected: (selected: Selected) => void }): ReactNode {
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => field.current?.focus(), []);
  const [code, setCode] = useState('');
  const [error, setError] = useState<unknown>();
  const { run } = useAction((refusal) => {
    setError(refusal);
    setCode('');
  });

  function type(text: string): void {
    // A code arrives pasted with a space in it, or in full-width digits from an input method.
    const digits = text.normalize('NFKC').replaceAll(/\D/g, '').slice(0, CODE_DIGITS);
    setCode(digits);
    setError(undefined);
    if (digits.length < CODE_DIGITS) return;
    run(async () => onSelected({ code: digits, request: await call('consent.select', { code: digits }) }));
  }

  return (
    <div className="stack">
      <p className="muted">
        Type the code shown in the browser where you are connecting the app. Never type a code that someone
        sent you.
      </p>
      <TextField
        ref={field}
        label="Six-digit code"
        className="input code-input"
        inputMode="numeric"
        value={code}
        onChange={({ target }) => type(target.value)}
      />
      <FailureCallout error={error} />
      <PendingList onAccepted={() => field.current?.focus()} />
    </div>
  );
}
