import type { ReactNode } from 'react';
import type { Source } from '../../../server/contract/calls/sources.ts';
import { count } from '../../format.ts';
import { act, useCall } from '../../owner/calls.ts';
import { Checkbox } from '../../ui/choices.tsx';
import { Loaded } from '../../ui/states.tsx';
import { useSaved } from '../../ui/use-saved.ts';

interface Props {
  source: Source;
  /** A new source is asked only about the formats that it has files of. */
  offered: 'all' | 'found';
}

/** Ticks the formats that a source shares besides Markdown, PDFs and images. Each tick is saved at once. */
export function FurtherFormats({ source, offered }: Props): ReactNode {
  const { id, name: sourceName } = source;
  const [shared, save] = useSaved(source.formats, (formats) => act('sources.update', { id, formats }));
  const counted = useCall('sources.formats', { id });
  const listed = counted.data?.filter(({ files }) => offered === 'all' || files > 0);
  if (listed?.length === 0) return null;
  return (
    <div className="stack" role="group" aria-label={`Further formats that ${sourceName} shares`}>
      <p className="muted small">
        Apps can read Markdown, PDFs and images. They see these further formats only if you tick them, and
        cannot change their text.
      </p>
      <Loaded query={{ ...counted, data: listed }}>
        {(formats) =>
          formats.map(({ name, label, files }) => (
            <Checkbox
              key={name}
              label={`Share ${label} (.${name})`}
              aside={<span className="muted small">{count(files, 'file')}</span>}
              checked={shared.includes(name)}
              onChange={(on) => save(on ? [...shared, name] : shared.filter((each) => each !== name))}
            />
          ))
        }
      </Loaded>
    </div>
  );
}
