import {
  Activity,
  Blocks,
  FileDiff,
  FolderOpen,
  House,
  type LucideIcon,
  Plug,
  Settings,
  Stethoscope,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { Status } from '../../server/contract/calls/app.ts';
import type { Screen } from '../../server/contract/desktop.ts';
import { summarizeExposure } from '../features/exposure/summary.ts';
import { useCall } from '../owner/calls.ts';
import { href } from '../route.ts';
import { Badge, Dot } from '../ui/badge.tsx';
import { Brand } from '../ui/brand.tsx';

const PLACES: [Screen, string, LucideIcon][] = [
  ['home', 'Home', House],
  ['connect', 'Connect an app', Plug],
  ['connections', 'Connections', Blocks],
  ['activity', 'Activity', Activity],
  ['changes', 'Changes', FileDiff],
  ['sources', 'Sources', FolderOpen],
  ['check', 'Connection check', Stethoscope],
  ['settings', 'Settings', Settings],
];

const OUT_OF_TOUCH = { tone: 'bad', word: 'No contact' } as const;

export function Sidebar({ status, current }: { status: Status; current: string }): ReactNode {
  const { tone, word } = useCall('app.status').error ? OUT_OF_TOUCH : summarizeExposure(status.exposure);
  return (
    <nav className="sidebar" aria-label="Screens">
      <Brand />
      {PLACES.map(([screen, label, Icon]) => (
        <a
          key={screen}
          href={href(screen)}
          title={label}
          aria-current={screen === current ? 'page' : undefined}
        >
          <Icon />
          <span className="sidebar-label">{label}</span>
          {screen === 'changes' && status.proposals > 0 && <Badge tone="warn">{status.proposals}</Badge>}
        </a>
      ))}
      <span className="grow" />
      {status.pending > 0 && (
        <a href={href('consent')}>
          <span className="grow">Waiting approval</span>
          <Badge tone="warn">{status.pending}</Badge>
        </a>
      )}
      <p className="sidebar-status muted small">
        <Dot tone={tone} />
        {word}
      </p>
    </nav>
  );
}
