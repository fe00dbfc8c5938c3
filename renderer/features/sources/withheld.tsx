import { EyeOff } from 'lucide-react';
import type { ReactNode } from 'react';
import type { PrivatePage, Source, WithheldFile } from '../../../server/contract/calls/sources.ts';
import { act, useCall } from '../../owner/calls.ts';
import { Badge } from '../../ui/badge.tsx';
import { ActionButton } from '../../ui/button.tsx';
import { ConfirmButton } from '../../ui/dialog.tsx';
import { Disclosure } from '../../ui/disclosure.tsx';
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

function WithheldFiles({ sourceId: id }: { sourceId: string }): ReactNode {
  const row = ({ path, reason, folder }: WithheldFile): ReactNode => (
    <Row key={path} icon={EyeOff} title={path} detail={reason}>
      <div className="inline">
        {folder !== undefined && (
          <ConfirmButton
            look="quiet"
            label="Release folder"
            title={`Release the folder ${folder}?`}
            confirm="Release them all"
            aria-label={`Release the folder ${folder}`}
            action={() => act('sources.release', { id, path: folder })}
          >
            Apps will get every file in it that is listed here, and later ones that would be withheld for the
            same reason.
          </ConfirmButton>
        )}
        <ActionButton aria-label={`Release ${path}`} action={() => act('sources.release', { id, path })}>
          Release
        </ActionButton>
      </div>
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

export function Withheld({ source: { id, withheldFiles } }: { source: Source }): ReactNode {
  if (withheldFiles === 0) return null;
  return (
    <Disclosure title="Withheld" summary={<Badge tone="warn">{withheldFiles.toLocaleString()}</Badge>}>
      <p className="muted small">These may be private, so apps do not get them until you release them.</p>
      <WithheldFiles sourceId={id} />
    </Disclosure>
  );
}
