import './frame.css';
import type { ReactNode } from 'react';
import type { Status } from '../../server/contract/calls/app.ts';
import { Activity } from '../features/activity/activity.tsx';
import { Changes } from '../features/changes/changes.tsx';
import { ConnectionCheck } from '../features/check/connection-check.tsx';
import { Connect } from '../features/connect/connect.tsx';
import { ConnectionDetail } from '../features/connections/connection-detail.tsx';
import { Connections } from '../features/connections/connections.tsx';
import { Home } from '../features/home/home.tsx';
import { CitedPage } from '../features/page/cited-page.tsx';
import { Seen } from '../features/seen/seen.tsx';
import { SettingsScreen } from '../features/settings/settings-screen.tsx';
import { Sources } from '../features/sources/sources.tsx';
import { Toasts } from '../ui/toasts.tsx';
import { LeftDrafts } from './left-drafts.tsx';
import { LostContact } from './lost-contact.tsx';
import { Sidebar } from './sidebar.tsx';

interface Props {
  status: Status;
  screen: string;
  id: string | undefined;
}

function CurrentScreen({ status, screen, id }: Props): ReactNode {
  switch (screen) {
    case 'connect':
      return <Connect status={status} />;
    case 'connections':
      return id ? <ConnectionDetail key={id} id={id} /> : <Connections />;
    case 'activity':
      return <Activity connectionId={id} />;
    case 'changes':
      return <Changes connectionId={id} />;
    case 'sources':
      return <Sources status={status} />;
    case 'check':
      return <ConnectionCheck />;
    case 'settings':
      return <SettingsScreen status={status} tab={id} />;
    case 'page':
      return <CitedPage place={id ?? ''} />;
    case 'seen':
      return <Seen id={id} />;
    default:
      return <Home status={status} />;
  }
}

export function Frame({ status, screen, id }: Props): ReactNode {
  return (
    <div className="frame">
      <Sidebar status={status} current={screen === 'seen' ? 'connections' : screen} />
      <div className="frame-content">
        <LostContact />
        <LeftDrafts />
        <main key={screen}>
          <CurrentScreen status={status} screen={screen} id={id} />
        </main>
        <Toasts />
      </div>
    </div>
  );
}
