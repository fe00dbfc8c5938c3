import type { ReactNode } from 'react';
import type { ToolSummary } from '../../../server/contract/calls/app.ts';
import { type Grant, hasScope, PROFILES, type Scope } from '../../../server/contract/grant.ts';
import { type Holder, toolsAfter, type Transport } from '../../../server/contract/permission.ts';
import { useCall } from '../../owner/calls.ts';
import { Checkbox, Radios } from '../../ui/choices.tsx';
import { Disclosure } from '../../ui/disclosure.tsx';
import { Card } from '../../ui/layout.tsx';
import { Loaded } from '../../ui/states.tsx';
import { AccountChoice } from './account-choice.tsx';
import { AskChoice } from './ask-choice.tsx';
import type { EditorProps } from './editor-props.ts';
import { levelOf, levelsFor } from './levels.ts';
import { PlaceChoices } from './place-choices.tsx';
import { ToolChoice } from './tool-choice.tsx';

interface Props extends EditorProps {
  /** Levels beyond these scopes are left out. */
  offered?: Scope[];
  transport?: Transport;
}

/** A change of level or accounts, with the tool list and active content brought into line with it. */
function withWhatFollows(change: Partial<Grant>, holder: Holder, all: ToolSummary[]): Partial<Grant> {
  if (!change.scopes && !change.accounts) return change;
  const grant = { ...holder.grant, ...change };
  const tools = toolsAfter(all, holder, change);
  const losesActiveContent = grant.activeContent && !hasScope(grant, 'write');
  return { ...change, ...(tools && { tools }), ...(losesActiveContent && { activeContent: false }) };
}

function ActiveContentChoice({ grant, edit }: EditorProps): ReactNode {
  return (
    <Disclosure title="Active content" summary={grant.activeContent ? 'Allowed' : 'Refused'}>
      <Checkbox
        label="Let it write remote images, frames and scripts"
        detail="Your editor would load or run them, which can send your notes elsewhere."
        checked={grant.activeContent}
        onChange={(activeContent) => edit({ activeContent })}
      />
    </Disclosure>
  );
}

function Choices({
  offered = ['admin'],
  transport = 'oauth',
  all,
  grant,
  edit,
}: Props & { all: ToolSummary[] }): ReactNode {
  const editor: EditorProps = {
    grant,
    edit: (change) => edit(withWhatFollows(change, { transport, grant }, all)),
  };
  const levels = levelsFor(grant).filter(({ value }) =>
    PROFILES[value].scopes.every((scope) => hasScope({ scopes: offered }, scope)),
  );
  return (
    <div className="stack">
      <Radios
        label="What it may do"
        look="tiles"
        options={levels}
        value={levelOf(grant)}
        onChange={(level) => editor.edit(PROFILES[level])}
      />
      <Card>
        <PlaceChoices {...editor} />
        {hasScope(grant, 'write') && <AskChoice {...editor} />}
        <ToolChoice {...editor} all={all} transport={transport} />
        <AccountChoice {...editor} />
        {hasScope(grant, 'write') && <ActiveContentChoice {...editor} />}
      </Card>
    </div>
  );
}

export function GrantEditor(props: Props): ReactNode {
  return <Loaded query={useCall('app.tools')}>{(all) => <Choices {...props} all={all} />}</Loaded>;
}
