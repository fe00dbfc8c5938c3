import { KeyRound } from 'lucide-react';
import type { ReactNode } from 'react';
import type { MaskedSecret, Source, WithheldFile } from '../../../server/contract/calls/sources.ts';
import { count } from '../../format.ts';
import { act, useCall } from '../../owner/calls.ts';
import { ConfirmButton } from '../../ui/dialog.tsx';
import { Disclosure } from '../../ui/disclosure.tsx';
import { Row } from '../../ui/layout.tsx';
import { ShowMore } from '../../ui/show-more.tsx';
import { Loaded } from '../../ui/states.tsx';

function secretLine({ kind, line, lead }: MaskedSecret, at: number): ReactNode {
  return (
    <div key={at}>
      Line {line}, a {kind}: <code>{lead}••••••</code>
    </div>
  );
}

function MaskedFiles({ sourceId: id }: { sourceId: string }): ReactNode {
  const row = ({ path, secrets = [] }: WithheldFile): ReactNode => (
    <Row key={path} icon={KeyRound} title={path} detail={secrets.map(secretLine)}>
      <ConfirmButton
        label="Release"
        aria-label={`Release ${path}`}
        title={`Release ${count(secrets.length, 'secret')} in ${path}?`}
        confirm="Release secrets"
        action={() => act('sources.release', { id, path })}
      >
        Every app that can read this file will get them. A secret that you add or change later is masked
        again.
      </ConfirmButton>
    </Row>
  );
  return (
    <Loaded query={useCall('sources.withheld', { id })}>
      {(files) => (
        <ShowMore items={files.filter(({ secrets }) => secrets)} step={20}>
          {(shown) => shown.map(row)}
        </ShowMore>
      )}
    </Loaded>
  );
}

export function MaskedSecrets({ source: { id, maskedFiles } }: { source: Source }): ReactNode {
  if (maskedFiles === 0) return null;
  return (
    <Disclosure title="Masked secrets" summary={`In ${count(maskedFiles, 'file')}`}>
      <p className="muted small">
        Apps get these files with a marker in place of each secret. Masking can miss one: to be sure, tag the
        page <code>#private</code>.
      </p>
      <MaskedFiles sourceId={id} />
    </Disclosure>
  );
}
