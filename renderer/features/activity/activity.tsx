import { ActivityIcon, Download, Eye } from 'lucide-react';
import { type ReactNode, useEffect, useState, useSyncExternalStore } from 'react';
import type { ActivityFilter, ActivityRow } from '../../../server/contract/calls/activity.ts';
import { useCall } from '../../owner/calls.ts';
import { useLiveEvent } from '../../owner/live.ts';
import { href } from '../../route.ts';
import { ActionButton, LinkButton } from '../../ui/button.tsx';
import { FailureCallout } from '../../ui/callout.tsx';
import { Checkbox } from '../../ui/choices.tsx';
import { Select } from '../../ui/fields.tsx';
import { Screen } from '../../ui/layout.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { ConnectionFilter } from '../connections/connection-filter.tsx';
import { ActivityChart } from './chart.tsx';
import { exportActivity } from './export.ts';
import { createLogStore } from './log-store.ts';
import { LogTable } from './log-table.tsx';
import { RequestDetail } from './request-detail.tsx';

function LiveLog({ filter }: { filter: ActivityFilter }): ReactNode {
  const [store] = useState(() => createLogStore(filter));
  const { log, error, waiting } = useSyncExternalStore(store.subscribe, store.state);
  const [selected, select] = useState<ActivityRow>();
  useEffect(() => void store.reload(), [store]);
  useLiveEvent((event) => {
    if (event.type === 'activity') store.receive(event.rows);
    if (event.type === 'resumed') void store.reload();
  });

  const filtered = Object.values(filter).some(Boolean);
  return (
    <Loaded query={{ data: log, error, refetch: store.reload }}>
      {({ rows }) =>
        rows.length === 0 ? (
          <Empty icon={ActivityIcon} title={filtered ? 'Nothing matches' : 'No requests yet'}>
            Each request appears here as it arrives. The names of its pages are recorded, but never their text
            or what was asked.
          </Empty>
        ) : (
          <>
            <FailureCallout error={error} />
            <LogTable rows={rows} waiting={waiting} store={store} selected={selected} onSelect={select} />
            {selected && <RequestDetail row={selected} onClose={() => select(undefined)} />}
          </>
        )
      }
    </Loaded>
  );
}

export function Activity({ connectionId }: { connectionId: string | undefined }): ReactNode {
  const [tool, setTool] = useState<string>();
  const [problemsOnly, setProblemsOnly] = useState(false);
  const tools = useCall('app.tools').data ?? [];
  const filter = { connectionId, tool, problemsOnly };
  return (
    <Screen
      fill
      title="Activity"
      actions={
        <>
          <LinkButton icon={Eye} to={href('seen', connectionId)}>
            Pages seen
          </LinkButton>
          <ActionButton icon={Download} action={() => exportActivity(filter)}>
            Export CSV
          </ActionButton>
        </>
      }
    >
      <ActivityChart filter={filter} />
      <div className="inline">
        <ConnectionFilter screen="activity" connectionId={connectionId} />
        <Select
          label="Tool"
          options={[
            { value: undefined, label: 'All requests' },
            ...tools.map(({ name }) => ({ value: name, label: name })),
          ]}
          value={tool}
          onChange={setTool}
        />
        <Checkbox label="Problems only" checked={problemsOnly} onChange={setProblemsOnly} />
      </div>
      <LiveLog key={JSON.stringify(filter)} filter={filter} />
    </Screen>
  );
}
