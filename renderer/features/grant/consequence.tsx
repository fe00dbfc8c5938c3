import './consequence.css';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Abilities, Trial } from '../../../server/contract/calls/pages.ts';
import { hasScope, readsMailAndWrites } from '../../../server/contract/grant.ts';
import { call } from '../../owner/calls.ts';
import { Callout } from '../../ui/callout.tsx';
import { Loaded } from '../../ui/states.tsx';
import { describeGrant } from './describe-grant.ts';

const WHEN_STOPPED: Record<string, string> = {
  server_paused: 'while Brainstem is paused',
  connection_paused: 'while this connection is paused',
  connection_ended: 'since this connection ended',
  url_changed: 'since the MCP URL changed',
};

interface Described {
  sentence: string;
  stopped: Abilities['stopped'];
  /** Its level says that it writes, and its folders or tools leave it no way to. */
  cannotWrite: boolean;
}

async function describe(name: string, trial: Trial): Promise<Described> {
  const [sources, abilities] = await Promise.all([call('sources.list'), call('pages.abilities', trial)]);
  const { writes, stopped } = abilities;
  const writesSomewhere = writes.folders.length > 0 || (writes.kind === 'inbox' && writes.dailyNote);
  return {
    sentence: describeGrant(name, trial.grant, abilities, sources),
    stopped,
    cannotWrite:
      hasScope(trial.grant, 'write') && trial.grant.sources.length > 0 && !writesSomewhere && !abilities.asks,
  };
}

/** What the grant lets an app do. The words and the count change together, so they never disagree. */
export function Consequence({ name, ...trial }: Trial & { name: string }): ReactNode {
  const described = useQuery({
    queryKey: ['pages.abilities', trial, name],
    queryFn: () => describe(name, trial),
    placeholderData: keepPreviousData,
  });
  return (
    <>
      <div className="consequence">
        <Loaded query={described} waiting="Counting pages…">
          {({ sentence, stopped }) => (
            <output>
              {stopped && `Every call is refused ${WHEN_STOPPED[stopped.error] ?? 'for now'}. Otherwise, `}
              {sentence}
            </output>
          )}
        </Loaded>
      </div>
      {described.data?.cannotWrite && (
        <Callout tone="warn" title="Every write would be refused">
          It needs a tool that writes, and a folder that it may both read and change. An app that only adds
          needs the inbox among its folders.
        </Callout>
      )}
      {readsMailAndWrites(trial.grant) && (
        <Callout tone="warn" title="It would both read your mail and write to your pages">
          Anyone can send you mail, and a message could trick the app into changing your notes. “Read only” is
          safer.
        </Callout>
      )}
    </>
  );
}
