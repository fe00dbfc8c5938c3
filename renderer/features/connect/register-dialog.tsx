import { type ReactNode, useState } from 'react';
import type { Status } from '../../../server/contract/calls/app.ts';
import type { Exposure } from '../../../server/contract/calls/exposure.ts';
import type { CallOutput } from '../../../server/contract/owner-calls.ts';
import { Callout } from '../../ui/callout.tsx';
import { CopyField } from '../../ui/copy.tsx';
import { DialogButton } from '../../ui/dialog.tsx';
import { Form } from '../../ui/form.tsx';
import { Steps } from '../../ui/steps.tsx';
import { takeFocus } from '../../ui/take-focus.ts';
import { isUp } from '../exposure/summary.ts';
import { RegisterForm } from './register-form.tsx';

function whyUnreachable(exposure: Exposure): string | null {
  if (exposure.paused) return 'Brainstem is paused, so every app is refused until you resume it.';
  if (exposure.url === null)
    return 'It works only on this computer. For ChatGPT or Claude, expose your brain first and use the URL it gets.';
  if (exposure.state === 'off')
    return 'Your brain is not exposed. Expose it under Home before you connect the app.';
  return isUp(exposure) ? null : 'The tunnel is not up. Home shows why.';
}

function UrlCaveat({ exposure }: { exposure: Exposure }): ReactNode {
  const why = whyUnreachable(exposure);
  return (
    why && (
      <Callout tone="warn" title="Apps on the web cannot use this URL now">
        {why}
      </Callout>
    )
  );
}

function Registering({ status, close }: { status: Status; close: () => void }): ReactNode {
  const [client, setClient] = useState<CallOutput<'clients.register'>>();
  if (!client) return <RegisterForm onRegistered={setClient} />;
  const { client_name: name, client_id: id, client_secret: secret, grant_types: grants } = client;
  return (
    <Form submit="Done" onSubmit={close}>
      <div tabIndex={-1} ref={takeFocus}>
        <Callout tone="good" title={`${name} is registered`} />
      </div>
      <Steps>
        <li>
          In {name}, add an MCP server with this URL, and choose OAuth.
          <CopyField label="MCP URL" value={status.mcpUrl} />
          <UrlCaveat exposure={status.exposure} />
        </li>
        <li>
          Give it this client ID{secret ? '.' : ', and leave the client secret empty.'}
          <CopyField label="Client ID" value={id} />
        </li>
        {secret && (
          <li>
            Give it this client secret. <strong>It is shown only now.</strong>
            <CopyField label="Client secret" value={secret} />
          </li>
        )}
        <li>
          {grants.includes('authorization_code')
            ? 'Connect. Your browser shows a six-digit code; type it into Brainstem.'
            : 'It gets its tokens with the client credentials grant, and needs no approval.'}
        </li>
      </Steps>
    </Form>
  );
}

/** For an app that asks for a client ID, and for scripts. */
export function RegisterButton({ status }: { status: Status }): ReactNode {
  return (
    <DialogButton label="Register by hand" title="Register an app">
      {(close) => <Registering status={status} close={close} />}
    </DialogButton>
  );
}
