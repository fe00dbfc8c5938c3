import './diffs.css';
import { Fragment, type ReactNode } from 'react';
import type { FileDiff } from '../../../server/contract/calls/changes.ts';
import { useCall } from '../../owner/calls.ts';
import { ShowMore } from '../../ui/show-more.tsx';
import { Loaded } from '../../ui/states.tsx';

const LINES_AT_FIRST = 2000;

function Line({ text }: { text: string }): ReactNode {
  if (text.startsWith('+')) return <ins>{text.slice(1)}</ins>;
  if (text.startsWith('-')) return <del>{text.slice(1)}</del>;
  return <span>{text.slice(1)}</span>;
}

function Diff({ diff: { path, movedFrom, hunks, cutShort } }: { diff: FileDiff }): ReactNode {
  const rows = hunks.flatMap(({ newStart, lines }) =>
    lines.map((text, at) => ({ text, startsAt: at === 0 ? Math.max(newStart, 1) : undefined })),
  );
  return (
    <figure className="diff">
      <figcaption className="muted small">
        {movedFrom && `${movedFrom} → `}
        {path}
        {hunks.length === 0 && !cutShort && ' · the text is the same'}
      </figcaption>
      {rows.length > 0 && (
        <ShowMore items={rows} step={LINES_AT_FIRST}>
          {(shown) => (
            <pre tabIndex={0}>
              {shown.map(({ text, startsAt }, position) => (
                <Fragment key={position}>
                  {startsAt && <small className="muted">Line {startsAt}</small>}
                  <Line text={text} />
                </Fragment>
              ))}
            </pre>
          )}
        </ShowMore>
      )}
      {cutShort && (
        <p className="muted small">This change is too large to show whole. Undo covers all of it.</p>
      )}
    </figure>
  );
}

export function Diffs({ id }: { id: string }): ReactNode {
  return (
    <Loaded query={useCall('changes.diff', { id })}>
      {(diffs) => (
        <ShowMore items={diffs} step={5}>
          {(shown) => shown.map((diff, position) => <Diff key={position} diff={diff} />)}
        </ShowMore>
      )}
    </Loaded>
  );
}
