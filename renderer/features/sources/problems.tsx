import { FileWarning } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Problem, Source } from '../../../server/contract/calls/sources.ts';
import { useCall } from '../../owner/calls.ts';
import { Badge } from '../../ui/badge.tsx';
import { Callout } from '../../ui/callout.tsx';
import { Disclosure } from '../../ui/disclosure.tsx';
import { Row } from '../../ui/layout.tsx';
import { ShowMore } from '../../ui/show-more.tsx';
import { FindFolder } from './find-folder.tsx';

export function MissingSources(): ReactNode {
  const missing = useCall('sources.list').data?.filter(({ available }) => !available);
  return missing?.map((source) => (
    <Callout
      key={source.id}
      tone="warn"
      title={`Apps cannot read ${source.name}`}
      actions={<FindFolder source={source} />}
    >
      {source.folder} cannot be found or read.
    </Callout>
  ));
}

/** What could not be read in a source: first about the folder as a whole, then file by file. */
export function Problems({ source, problems }: { source: Source; problems: Problem[] }): ReactNode {
  const { available } = source;
  const inFiles = problems.filter(({ path }) => path !== '');

  const row = ({ path, reason }: Problem): ReactNode => (
    <Row key={path + reason} icon={FileWarning} title={path} detail={reason} />
  );

  return (
    <>
      {problems
        .filter(({ path }) => path === '')
        .map(({ reason }) => (
          <Callout
            key={reason}
            tone="warn"
            title={available ? 'This folder needs attention' : 'This folder cannot be found or read'}
            actions={!available && <FindFolder source={source} />}
          >
            {reason}
          </Callout>
        ))}
      {inFiles.length > 0 && (
        <Disclosure
          title="Files with problems"
          summary={<Badge tone="warn">{inFiles.length.toLocaleString()}</Badge>}
        >
          <ShowMore items={inFiles} step={20}>
            {(shown) => shown.map(row)}
          </ShowMore>
        </Disclosure>
      )}
    </>
  );
}
