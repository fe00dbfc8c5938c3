import { Eye } from 'lucide-react';
import type { ReactNode } from 'react';
import { act, useCall } from '../../owner/calls.ts';
import { ActionButton } from '../../ui/button.tsx';
import { Disclosure } from '../../ui/disclosure.tsx';
import { Row } from '../../ui/layout.tsx';
import { ShowMore } from '../../ui/show-more.tsx';

export function Released({ sourceId: id }: { sourceId: string }): ReactNode {
  const { data: paths = [] } = useCall('sources.released', { id });
  if (paths.length === 0) return null;
  const row = (path: string): ReactNode => (
    <Row key={path} icon={Eye} title={path}>
      <ActionButton aria-label={`Take back ${path}`} action={() => act('sources.withhold', { id, path })}>
        Take back
      </ActionButton>
    </Row>
  );
  return (
    <Disclosure title="Released" summary={paths.length.toLocaleString()}>
      <p className="muted small">
        Taking a release back withholds the file, or masks its secrets, again. An app keeps what it has
        already read.
      </p>
      <ShowMore items={paths} step={20}>
        {(shown) => shown.map(row)}
      </ShowMore>
    </Disclosure>
  );
}
