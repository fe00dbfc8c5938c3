import { useInfiniteQuery } from '@tanstack/react-query';
import { FileDiffIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Change } from '../../../server/contract/calls/changes.ts';
import { call } from '../../owner/calls.ts';
import { ActionButton } from '../../ui/button.tsx';
import { Card, Screen } from '../../ui/layout.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { ConnectionAlerts } from '../connections/alerts.tsx';
import { ConnectionFilter } from '../connections/connection-filter.tsx';
import { ChangeRow } from './change-row.tsx';
import { Proposals } from './proposals.tsx';

const PAGE_CHANGES = 50;

export function Changes({ connectionId }: { connectionId: string | undefined }): ReactNode {
  const changes = useInfiniteQuery({
    queryKey: ['changes.list', connectionId],
    queryFn: ({ pageParam }) =>
      call('changes.list', { connectionId, before: pageParam, limit: PAGE_CHANGES }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page: Change[]) => page[PAGE_CHANGES - 1]?.id,
    select: ({ pages }) => pages.flat(),
  });
  return (
    <Screen title="Changes" actions={<ConnectionFilter screen="changes" connectionId={connectionId} />}>
      <ConnectionAlerts only={connectionId} />
      <Proposals connectionId={connectionId} />
      <Loaded query={changes}>
        {(all) =>
          all.length === 0 ? (
            <Empty icon={FileDiffIcon} title="No changes">
              When an app writes to your notes, you can see exactly what it did here, and undo it.
            </Empty>
          ) : (
            <Card>
              {all.map((change) => (
                <ChangeRow key={change.id} change={change} />
              ))}
              {changes.hasNextPage && (
                <div>
                  <ActionButton look="quiet" action={() => changes.fetchNextPage({ throwOnError: true })}>
                    Show older
                  </ActionButton>
                </div>
              )}
            </Card>
          )
        }
      </Loaded>
    </Screen>
  );
}
