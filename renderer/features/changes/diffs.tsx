import './diffs.css';
import { diffWordsWithSpace } from 'diff';
import { Fragment, type ReactNode } from 'react';
import type { FileDiff } from '../../../server/contract/calls/changes.ts';
import { useCall } from '../../owner/calls.ts';
import { ShowMore } from '../../ui/show-more.tsx';
import { Loaded } from '../../ui/states.tsx';

const LINES_AT_FIRST = 2000;
/** Lines that differ in more words than this are not compared. */
const MOST_CHANGED_WORDS = 40;

/** For each line, its other version, where some lines were replaced by as many. */
function counterpartsIn(lines: string[]): (string | undefined)[] {
  const others = lines.map((): string | undefined => undefined);
  const signs = lines.map((line) => line[0] ?? ' ').join('');
  for (const { index, 1: removed = '', 2: added = '' } of signs.matchAll(/(-+)(\+*)/g)) {
    if (removed.length !== added.length) continue;
    for (let old = index; old < index + removed.length; old++)
      [others[old], others[old + removed.length]] = [lines[old + removed.length], lines[old]];
  }
  return others;
}

/** A line without its sign, with a mark on the words that its other version lacks. */
function wordsOf(text: string, other: string | undefined): ReactNode {
  const parts =
    other && diffWordsWithSpace(other.slice(1), text.slice(1), { maxEditLength: MOST_CHANGED_WORDS });
  if (!parts) return text.slice(1);
  return parts.map(
    ({ value, added, removed }, position) =>
      !removed && (added ? <mark key={position}>{value}</mark> : value),
  );
}

function Line({ text, other }: { text: string; other: string | undefined }): ReactNode {
  if (text.startsWith('+')) return <ins>{wordsOf(text, other)}</ins>;
  if (text.startsWith('-')) return <del>{wordsOf(text, other)}</del>;
  return <span>{text.slice(1)}</span>;
}

function Diff({ diff: { path, movedFrom, hunks, cutShort } }: { diff: FileDiff }): ReactNode {
  const rows = hunks.flatMap(({ newStart, lines }) => {
    const others = counterpartsIn(lines);
    return lines.map((text, at) => ({
      text,
      other: others[at],
      startsAt: at === 0 ? Math.max(newStart, 1) : undefined,
    }));
  });
  return (
    <figure className="diff">
      <figcaption className="muted small">
        {movedFrom && (
          <>
            <bdi>{movedFrom}</bdi> →{' '}
          </>
        )}
        <bdi>{path}</bdi>
        {hunks.length === 0 && !cutShort && ' · the text is the same'}
      </figcaption>
      {rows.length > 0 && (
        <ShowMore items={rows} step={LINES_AT_FIRST}>
          {(shown) => (
            <pre tabIndex={0}>
              {shown.map(({ text, other, startsAt }, position) => (
                <Fragment key={position}>
                  {startsAt && <small className="muted">Line {startsAt}</small>}
                  <Line text={text} other={other} />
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
