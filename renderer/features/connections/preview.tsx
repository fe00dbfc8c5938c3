import './preview.css';
import { keepPreviousData } from '@tanstack/react-query';
import { EyeOff, Search } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Trial } from '../../../server/contract/calls/pages.ts';
import { useCall } from '../../owner/calls.ts';
import { Callout } from '../../ui/callout.tsx';
import { DialogButton } from '../../ui/dialog.tsx';
import { TextField } from '../../ui/fields.tsx';
import { Row } from '../../ui/layout.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { PageName } from '../sources/page-name.tsx';

function TrialSearch({ trial }: { trial: Trial }): ReactNode {
  const [query, setQuery] = useState('');
  const asked = query.trim() !== '';
  const hits = useCall(
    'pages.preview',
    { ...trial, query },
    { enabled: asked, placeholderData: keepPreviousData },
  );
  return (
    <div className="preview stack">
      <TextField
        label="Search"
        type="search"
        value={query}
        onChange={({ target }) => setQuery(target.value)}
        hint="This finds exactly what the app’s own search would. Try something that should be hidden."
      />
      {asked && (
        <Loaded query={hits}>
          {(found) =>
            found.length === 0 ? (
              <Empty icon={EyeOff} title="It finds nothing">
                No page that it can see matches.
              </Empty>
            ) : (
              <ul className="card" aria-label="Results" tabIndex={0}>
                {found.map(({ source, slug, title, snippet }) => (
                  <li key={`${source}/${slug}`}>
                    <Row title={title} detail={<PageName source={source} slug={slug} />} />
                    <p>{snippet}</p>
                  </li>
                ))}
              </ul>
            )
          }
        </Loaded>
      )}
    </div>
  );
}

function Preview({ trial }: { trial: Trial }): ReactNode {
  return (
    <Loaded query={useCall('pages.abilities', trial)}>
      {({ stopped, tools }) => {
        if (stopped)
          return (
            <Callout tone="warn" title="Its searches are refused">
              {stopped.message} {stopped.remedy}
            </Callout>
          );
        if (tools.includes('search')) return <TrialSearch trial={trial} />;
        return (
          <Callout tone="warn" title="Its searches are refused">
            It does not have the search tool. Any other tool that it has can still read what its rights allow.
          </Callout>
        );
      }}
    </Loaded>
  );
}

export function PreviewButton({
  name,
  unsaved,
  ...trial
}: Trial & { name: string; unsaved: boolean }): ReactNode {
  return (
    <DialogButton icon={Search} label="Preview as this client" title={`Preview as ${name}`}>
      {() => (
        <div className="stack">
          {unsaved && (
            <Callout tone="warn" title="This shows rights that are not saved yet">
              Until you save them, {name} keeps the rights that it has.
            </Callout>
          )}
          <Preview trial={trial} />
        </div>
      )}
    </DialogButton>
  );
}
