import { EyeOff } from 'lucide-react';
import type { ReactNode } from 'react';
import type { PrivatePage, WithheldFile } from '../../../server/contract/calls/sources.ts';
import { act, useCall } from '../../owner/calls.ts';
import { ActionButton } from '../../ui/button.tsx';
import { Row } from '../../ui/layout.tsx';
import { ShowMore } from '../../ui/show-more.tsx';
import { Loaded } from '../../ui/states.tsx';

export function PrivatePages({ sourceId: id }: { sourceId: string }): ReactNode {
  const row = ({ slug, title }: PrivatePage): ReactNode => (
    <Row key={slug} icon={EyeOff} title={title} detail={slug !== title && slug} />
  );
  return (
    <Loaded query={useCall('sources.private', { id })}>
      {(pages) => (
        <ShowMore items={pages} step={20}>
          {(shown) => shown.map(row)}
        </ShowMore>
      )}
    </Loaded>
  );
}

export function Withheld({ sourceId: id }: { sourceId: string }): ReactNode {
  const row = ({ path, reason, folder }: WithheldFile): ReactNode => (
    <Row key={path} icon={EyeOff} title={path} detail={reason}>
      {folder !== undefined && (
        <ActionButton
          look="quiet"
          aria-label={`Release the folder ${folder}`}
          action={() => act('sources.release', { id, path: folder })}
        >
          Release folder
        </ActionButton>
      )}
      <ActionButton aria-label={`Release ${path}`} action={() => act('sources.release', { id, path })}>
        Release
      </ActionButton>
    </Row>
  );
  return (
    <Loaded query={useCall('sources.withheld', { id })}>
      {(files) => (
        <ShowMore items={files.filter(({ secrets }) => !secrets)} step={20}>
          {(shown) => shown.map(row)}
        </ShowMore>
      )}
    </Loaded>
  );
}
