import './tool-choice.css';
import type { ReactNode } from 'react';
import type { ToolSummary } from '../../../server/contract/calls/app.ts';
import { choosableTools, type Transport, usableTools } from '../../../server/contract/permission.ts';
import { count } from '../../format.ts';
import { toggled } from '../../toggled.ts';
import { Checkbox } from '../../ui/choices.tsx';
import { Disclosure } from '../../ui/disclosure.tsx';
import type { EditorProps } from './editor-props.ts';

interface Props extends EditorProps {
  all: ToolSummary[];
  transport: Transport;
}

export function ToolChoice({ grant, edit, all, transport }: Props): ReactNode {
  const { tools } = grant;
  const allowed = choosableTools(all, { transport, grant });
  const usable = usableTools(allowed, { transport, grant });
  return (
    <Disclosure title="Tools" summary={tools ? count(usable.length, 'tool') : 'All'}>
      <Checkbox
        label="Every tool that its rights allow"
        checked={!tools}
        onChange={(every) => edit({ tools: every ? null : allowed.map(({ name }) => name) })}
      />
      {tools && (
        <div className="tool-list">
          {allowed.map(({ name, title }) => (
            <Checkbox
              key={name}
              label={name}
              detail={title}
              checked={tools.includes(name)}
              onChange={(on) => edit({ tools: toggled(tools, name, on) })}
            />
          ))}
        </div>
      )}
    </Disclosure>
  );
}
