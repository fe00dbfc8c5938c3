import './seen.css';
import { keepPreviousData } from '@tanstack/react-query';
import { Eye } from 'lucide-react';
import { type ReactNode, useDeferredValue, useMemo, useState } from 'react';
import type { SeenConnection, SeenFile } from '../../../server/contract/calls/activity.ts';
import { DAY_MS, HOUR_MS, SECOND_MS } from '../../../server/contract/limits.ts';
import { dateTime } from '../../format.ts';
import { useCall } from '../../owner/calls.ts';
import { go, href } from '../../route.ts';
import { Select } from '../../ui/fields.tsx';
import { Screen } from '../../ui/layout.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { DEEPEST_FIRST, DEPTH_WORDS, FolderRow } from './seen-folder.tsx';
import { matching, seenTree } from './seen-tree.ts';

/** The list can be long, so it is not asked for again after each call. */
const POLLED = { refetchInterval: 5 * SECOND_MS, refetchOnWindowFocus: true };
const SPANS = [
  { value: Infinity, label: 'All time' },
  { value: HOUR_MS, label: 'The last hour' },
  { value: DAY_MS, label: 'The last 24 hours' },
  { value: 7 * DAY_MS, label: 'The last 7 days' },
  { value: 30 * DAY_MS, label: 'The last 30 days' },
];

const spanOf = (ms: number): { ms: number; since: number } => ({ ms, since: Math.max(0, Date.now() - ms) });

function Tree({ pages, search }: { pages: SeenFile[]; search: string }): ReactNode {
  const sources = useCall('sources.list').data ?? [];
  const tops = useMemo(() => [...seenTree(matching(pages, search))], [pages, search]);
  const isSearch = search.trim() !== '';
  if (tops.length === 0)
    return (
      <Empty icon={Eye} title={isSearch ? 'Nothing matches' : 'It got no page'}>
        {isSearch ? 'It got no page of that name in this time.' : 'Not even a name has left in this time.'}
      </Empty>
    );
  return (
    <>
      <ul className="inline small" aria-label="Colours">
        {DEEPEST_FIRST.map((depth) => (
          <li key={depth} className="seen-amount">
            <span className="seen-key" data-depth={depth} />
            {`${DEPTH_WORDS[depth]}: ${tops.reduce((sum, [, top]) => sum + top.counts[depth], 0).toLocaleString()}`}
          </li>
        ))}
      </ul>
      <ul className="seen-tree" aria-label="Folders">
        {tops.map(([id, folder]) => {
          const source = sources.find((each) => each.id === id);
          const top = { source, name: source?.name ?? id, size: source?.pages ?? 0 };
          return <FolderRow key={`${id} ${isSearch}`} {...top} folder={folder} isSearch={isSearch} />;
        })}
      </ul>
    </>
  );
}

/** Each connection, and each app that has had several. */
function useChoices(used: SeenConnection[]): { value: string; label: string }[] {
  const standing = useCall('connections.list').data;
  return [...Map.groupBy(used, ({ clientId }) => clientId)].flatMap(([clientId, connections]) => {
    const choices = connections.map(({ connectionId, clientName, lastAt }) => {
      const isGone = standing?.every(({ id }) => id !== connectionId);
      const hasNamesake = used.filter((each) => each.clientName === clientName).length > 1;
      const name = hasNamesake ? `${clientName}, ${dateTime(lastAt)}` : clientName;
      return { value: connectionId, label: isGone ? `${name} (revoked)` : name };
    });
    const all = { value: clientId, label: `${connections[0]?.clientName}, all connections` };
    return choices.length > 1 ? [all, ...choices] : choices;
  });
}

function SeenBy({ id, used }: { id: string; used: SeenConnection[] }): ReactNode {
  const [span, setSpan] = useState(() => spanOf(Infinity));
  const [search, setSearch] = useState('');
  const settled = useDeferredValue(search);
  const choices = useChoices(used);
  const isListed = choices.some(({ value }) => value === id);
  const pages = useCall(
    'seen.files',
    { id, since: span.since },
    { ...POLLED, placeholderData: keepPreviousData },
  );
  return (
    <div className="stack">
      <div className="inline">
        <Select
          label="App"
          options={isListed ? choices : [{ value: id, label: 'This connection' }, ...choices]}
          value={id}
          onChange={(chosen) => go('seen', chosen)}
        />
        <Select label="Time" options={SPANS} value={span.ms} onChange={(ms) => setSpan(spanOf(ms))} />
        <input
          className="input seen-search"
          type="search"
          aria-label="Search by name or folder"
          placeholder="Search by name or folder"
          value={search}
          onChange={({ target }) => setSearch(target.value)}
        />
      </div>
      <Loaded query={pages}>{(found) => <Tree pages={found} search={settled} />}</Loaded>
    </div>
  );
}

/** With no id, it shows the connection that was used last. */
export function Seen({ id }: { id: string | undefined }): ReactNode {
  const connections = useCall('seen.connections', undefined, { gcTime: 0 });
  return (
    <Screen title="What has this app seen?" back={{ to: href('connections'), label: 'Back to Connections' }}>
      <Loaded query={connections}>
        {(used) => {
          const chosen = id ?? used[0]?.connectionId;
          if (chosen !== undefined) return <SeenBy id={chosen} used={used} />;
          return (
            <Empty icon={Eye} title="No app has asked for anything">
              Each page that an app gets appears here, and stays after you revoke the app.
            </Empty>
          );
        }}
      </Loaded>
    </Screen>
  );
}
