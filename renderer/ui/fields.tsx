import './fields.css';
import { type ChangeEvent, type ComponentProps, type ReactNode, useId } from 'react';
import { useEditing } from './draft-form.tsx';

interface Labelled {
  label: string;
  hint?: ReactNode;
}

interface ControlProps {
  id: string;
  className: string;
  'aria-describedby': string | undefined;
}

function Field({
  label,
  hint,
  control,
}: Labelled & { control: (props: ControlProps) => ReactNode }): ReactNode {
  const id = useId();
  const hintId = `${id}-hint`;
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {control({ id, className: 'input', 'aria-describedby': hint ? hintId : undefined })}
      {hint && (
        <div id={hintId} className="muted small">
          {hint}
        </div>
      )}
    </div>
  );
}

type Typable = Pick<ComponentProps<'input'>, 'name' | 'value' | 'defaultValue'>;

/** The props that tie a field to its form's draft. A field with its own `value` gets none. */
function useDrafted({ name, value, defaultValue = '' }: Typable): object {
  const editing = useEditing();
  if (!editing || !name || value !== undefined) return {};
  const saved = String(defaultValue);
  return {
    defaultValue: undefined,
    value: editing.edits[name] ?? saved,
    onChange: ({ target }: ChangeEvent<HTMLInputElement>) => editing.edit(name, target.value, saved),
  };
}

export function TextField({ label, hint, ...input }: Labelled & ComponentProps<'input'>): ReactNode {
  const drafted = useDrafted(input);
  return (
    <Field
      label={label}
      hint={hint}
      control={(props) => <input autoComplete="off" spellCheck={false} {...props} {...input} {...drafted} />}
    />
  );
}

export function TextArea({ label, hint, ...area }: Labelled & ComponentProps<'textarea'>): ReactNode {
  const drafted = useDrafted(area);
  return (
    <Field label={label} hint={hint} control={(props) => <textarea {...props} {...area} {...drafted} />} />
  );
}

interface SelectProps<Value> {
  label: string;
  options: { value: Value; label: string }[];
  value: Value;
  onChange: (value: Value) => void;
}

export function Select<Value>({ label, options, value, onChange }: SelectProps<Value>): ReactNode {
  return (
    <select
      className="input"
      aria-label={label}
      value={options.findIndex((option) => option.value === value)}
      onChange={({ target }) => {
        const chosen = options[target.selectedIndex];
        if (chosen) onChange(chosen.value);
      }}
    >
      {options.map((option, position) => (
        <option key={position} value={position}>
          {option.label}
        </option>
      ))}
    </select>
  );
}
