import './button.css';
import { LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { type Action, useAction } from './use-action.ts';

export interface ButtonProps extends ComponentProps<'button'> {
  look?: 'primary' | 'danger' | 'quiet';
  icon?: LucideIcon;
  busy?: boolean;
}

/**
 * A busy button ignores clicks but is not disabled, which would drop the keyboard's focus. The second click of a
 * double click is ignored too, since the next row's button may have moved under the pointer by then.
 */
export function Button({ look, icon, busy, onClick, children, ...rest }: ButtonProps): ReactNode {
  const Icon = busy && icon ? LoaderCircle : icon;
  return (
    <button
      type="button"
      className={['button', look, children ? '' : 'icon-only'].join(' ')}
      aria-disabled={busy}
      onClick={(event) => (busy || event.detail > 1 ? event.preventDefault() : onClick?.(event))}
      {...rest}
    >
      {Icon && <Icon className={busy ? 'spin' : undefined} />}
      {children}
    </button>
  );
}

export function ActionButton({ action, ...rest }: ButtonProps & { action: Action }): ReactNode {
  const { busy, run } = useAction();
  return <Button busy={busy} onClick={() => run(action)} {...rest} />;
}

export function LinkButton({
  to,
  look,
  icon: Icon,
  children,
}: Pick<ButtonProps, 'look' | 'icon' | 'children'> & { to: string }): ReactNode {
  return (
    <a className={['button', look].join(' ')} href={to}>
      {Icon && <Icon />}
      {children}
    </a>
  );
}
