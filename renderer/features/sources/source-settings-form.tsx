import { keepPreviousData } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Places, Source } from '../../../server/contract/calls/sources.ts';
import { act, useCall } from '../../owner/calls.ts';
import { Callout } from '../../ui/callout.tsx';
import { DraftDisclosure, useEditing } from '../../ui/draft-form.tsx';
import { describeFailure } from '../../ui/failure.ts';
import { TextField } from '../../ui/fields.tsx';
import type { Typed } from '../../ui/form.tsx';
import { Facts } from '../../ui/layout.tsx';

const placesIn = (typed: Typed): Places => ({
  inboxFolder: typed('inboxFolder'),
  dailyFolder: typed('dailyFolder'),
  dailyFormat: typed('dailyFormat'),
  templateFolder: typed('templateFolder') || null,
});

/** Where new pages would go with what is typed now. */
function Preview({ source }: { source: Source }): ReactNode {
  const edits = useEditing()?.edits ?? {};
  const places = placesIn((name) => edits[name]?.trim() ?? source[name as keyof Places] ?? '');
  const { data, error } = useCall(
    'sources.preview',
    { id: source.id, ...places },
    { placeholderData: keepPreviousData },
  );
  const faults = error ? [describeFailure(error).message] : (data?.faults ?? []);
  if (faults.length > 0) return faults.map((fault) => <Callout key={fault} tone="warn" title={fault} />);
  return (
    data && (
      <Facts
        of={{
          'New pages go in': data.inboxFolder === '' ? 'The top folder' : <code>{data.inboxFolder}/</code>,
          'Today’s note is': <code>{data.dailyNote}</code>,
        }}
      />
    )
  );
}

export function SourceSettingsForm({ source }: { source: Source }): ReactNode {
  const { id, name, folder } = source;
  return (
    <DraftDisclosure
      title="Inbox and daily notes"
      summary={source.inboxFolder}
      draft={{ key: `places ${folder}`, title: `Inbox and daily notes of ${name}` }}
      onSubmit={(typed) => act('sources.update', { id, ...placesIn(typed) })}
    >
      <div className="field-pair">
        <TextField
          label="Inbox folder"
          name="inboxFolder"
          required
          defaultValue={source.inboxFolder}
          hint="Where apps put new pages."
        />
        <TextField
          label="Templates folder"
          name="templateFolder"
          defaultValue={source.templateFolder ?? ''}
          hint="Its pages rank last in search."
        />
        <TextField
          label="Daily notes folder"
          name="dailyFolder"
          defaultValue={source.dailyFolder}
          hint="Empty means the top folder."
        />
        <TextField
          label="Daily note name"
          name="dailyFormat"
          required
          defaultValue={source.dailyFormat}
          hint="A date pattern, as in Obsidian: YYYY-MM-DD."
        />
      </div>
      <Preview source={source} />
    </DraftDisclosure>
  );
}
