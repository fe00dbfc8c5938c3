import './form.css';
import { type ReactNode, type SubmitEvent, useState } from 'react';
import { Button, type ButtonProps } from './button.tsx';
import { FailureCallout } from './callout.tsx';
import { useInlineAction } from './use-action.ts';

/** Gives what was typed in the field of that name, trimmed. */
export type Typed = (name: string) => string;

export interface FormProps {
  submit: string;
  look?: ButtonProps['look'];
  onSubmit: (typed: Typed) => unknown;
  /** Buttons beside the one that submits. */
  others?: ReactNode;
  /** Said beside the button once it has worked, until something is typed again. */
  done?: string;
  children?: ReactNode;
}

/** Fields above a row of buttons. A refusal is shown in place, and what was typed stays. */
export function Form({ submit, look = 'primary', onSubmit, others, done, children }: FormProps): ReactNode {
  const { busy, run, error } = useInlineAction();
  const [worked, setWorked] = useState(false);

  function send(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    // React passes a dialog's submit up to a form that holds its button.
    event.stopPropagation();
    const fields = new FormData(event.currentTarget);
    setWorked(false);

    run(async () => {
      await onSubmit((name) => {
        const value = fields.get(name);
        return typeof value === 'string' ? value.trim() : '';
      });
      setWorked(true);
    });
  }

  return (
    <form className="form" onSubmit={send} onInput={() => setWorked(false)}>
      {children && <div className="form-fields stack">{children}</div>}
      <div className="form-end stack">
        <FailureCallout error={error} />
        <div className="form-buttons">
          {done && (
            <output className="toned" data-tone="good">
              {worked && done}
            </output>
          )}
          {others}
          <Button type="submit" look={look} busy={busy}>
            {submit}
          </Button>
        </div>
      </div>
    </form>
  );
}
