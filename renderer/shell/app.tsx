import { KeyRound } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import type { Status } from '../../server/contract/calls/app.ts';
import type { Settings } from '../../server/contract/settings.ts';
import { ConsentDialog } from '../features/consent/consent-dialog.tsx';
import { Setup } from '../features/setup/setup.tsx';
import { useCall } from '../owner/calls.ts';
import { isAtCitation, keepPlace } from '../owner/citation-tab.ts';
import { useLiveEvent, useLiveFeed } from '../owner/live.ts';
import { loginCode } from '../owner/session.ts';
import { go, href, parseRoute, useFragment } from '../route.ts';
import { describeFailure } from '../ui/failure.ts';
import { Prose } from '../ui/prose.tsx';
import { Empty, Loading } from '../ui/states.tsx';
import { Frame } from './frame.tsx';
import { LostContact } from './lost-contact.tsx';
import { dropNoticesShownInPlace, followNotices } from './notices.ts';

function SignedIn({ status, settings }: { status: Status; settings: Settings }): ReactNode {
  useLiveFeed();
  useLiveEvent((event) => {
    if (event.type === 'consent_wanted') go('consent');
  });
  useLiveEvent(followNotices);

  // Consent opens over the screen the owner was on, so a guide is still there after it.
  const fragment = useFragment();
  const consenting = parseRoute(fragment).screen === 'consent';
  const [behind, setBehind] = useState(href('home'));
  if (!consenting && behind !== fragment) setBehind(fragment);

  useEffect(dropNoticesShownInPlace, [fragment]);

  const [beganUnused] = useState(status.connections === 0);
  const { screen, id } = parseRoute(behind);

  const inSetup = screen === 'setup' || (screen === 'home' && beganUnused && !settings.setupDone);

  function closeConsent(): void {
    // A slow approval may be answered after the owner has moved on.
    if (parseRoute(location.hash).screen === 'consent') location.replace(behind || href('home'));
  }

  return (
    <>
      {inSetup ? (
        <Setup status={status} linked={id} banner={<LostContact />} />
      ) : (
        <Frame status={status} screen={screen} id={id} />
      )}
      {consenting && <ConsentDialog onClose={closeConsent} />}
    </>
  );
}

export function App(): ReactNode {
  const status = useCall('app.status');
  const settings = useCall('settings.get');

  // Pasting a new login link over this page changes only its fragment.
  useEffect(() => {
    function signInAgain(): void {
      if (loginCode()) location.reload();
    }
    addEventListener('hashchange', signInAgain);
    return () => removeEventListener('hashchange', signInAgain);
  }, []);

  const isLockedOut = status.isError && !status.data;
  useEffect(() => {
    if (isLockedOut && isAtCitation()) keepPlace();
  }, [isLockedOut]);

  if (status.data && settings.data) return <SignedIn status={status.data} settings={settings.data} />;
  const error = status.error ?? settings.error;
  if (!error) return <Loading />;
  const { message, remedy } = describeFailure(error);
  return (
    <main className="gate">
      <h1 className="unseen">Brainstem</h1>
      <Empty icon={KeyRound} title={message}>
        <Prose text={remedy} />
      </Empty>
    </main>
  );
}
