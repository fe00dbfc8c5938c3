import type { ReactNode } from 'react';
import type { Source } from '../../../server/contract/calls/sources.ts';
import { joined } from '../../format.ts';
import { act, useCall } from '../../owner/calls.ts';
import { ConfirmButton } from '../../ui/dialog.tsx';

export function RemoveSource({ source: { id, name, available } }: { source: Source }): ReactNode {
  const holders = useCall('connections.list').data?.filter(({ grant }) => grant.sources.includes(id)) ?? [];
  const apps = joined([...new Set(holders.map(({ clientName }) => clientName))]);
  return (
    <ConfirmButton
      look="quiet"
      label="Remove"
      title={`Remove ${name}?`}
      confirm="Remove source"
      action={() => act('sources.remove', { id })}
    >
      {apps
        ? `${apps} will lose it, along with the folders that you chose or hid for each app. Adding it again does not bring those back. `
        : 'No app will be able to read it. '}
      Its citations and undo stop working. The folder and its files are not touched.
      {!available && (
        <strong> If it has only moved, choose Find the folder instead, which keeps all of this.</strong>
      )}
    </ConfirmButton>
  );
}
