import './log-table.css';
import { keepPreviousData } from '@tanstack/react-query';
import { useVirtualizer } from '@tanstack/react-virtual';
import { ArrowUp } from 'lucide-react';
import { type KeyboardEvent, memo, type ReactNode, useEffect, useRef } from 'react';
import type { ActivityRow, FirstPages } from '../../../server/contract/calls/activity.ts';
import { count, duration, isToday, logTime } from '../../format.ts';
import { useCall } from '../../owner/calls.ts';
import { Dot } from '../../ui/badge.tsx';
import { Button } from '../../ui/button.tsx';
import type { LogStore } from './log-store.ts';
import { outcomeOf, whatWasAsked, whoAsked } from './words.ts';

const ROW_PX = 28;
const LOAD_AHEAD_ROWS = 300;
const KEY_STEPS: Record<string, number> = {
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: 10,
  PageUp: -10,
  Home: -Infinity,
  End: Infinity,
};

const rowId = ({ id }: ActivityRow): string => `request-${id}`;

function namesOf({ pages, total }: FirstPages): string {
  const names = pages.map(({ slug }) => slug).join(', ');
  return total > pages.length ? `${total.toLocaleString()} pages: ${names}, …` : names;
}

const Cells = memo(function Cells({
  row,
  pages,
}: {
  row: ActivityRow;
  pages: string | undefined;
}): ReactNode {
  const { word, tone } = outcomeOf(row);
  const results = row.count === undefined ? word : count(row.count, 'result');
  return (
    <>
      <span role="gridcell" className="muted">
        {logTime(row.at)}
      </span>
      <span role="gridcell">{whoAsked(row)}</span>
      <span role="gridcell">{row.tool ? <code>{row.tool}</code> : whatWasAsked(row)}</span>
      <span role="gridcell">
        <Dot tone={tone} />
        {row.error ?? (row.outcome === 'ok' ? results : word)}
      </span>
      <span role="gridcell" title={pages}>
        {pages}
      </span>
      <span role="gridcell" className="muted">
        {row.durationMs !== undefined && duration(row.durationMs)}
      </span>
    </>
  );
});

interface Props {
  rows: ActivityRow[];
  waiting: number;
  store: LogStore;
  selected: ActivityRow | undefined;
  onSelect: (row: ActivityRow | undefined) => void;
}

export function LogTable({ rows, waiting, store, selected, onSelect }: Props): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  // oxlint-disable-next-line react/incompatible-library -- the build does not use React Compiler
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_PX,
    overscan: 8,
    paddingStart: ROW_PX,
    scrollPaddingStart: ROW_PX,
  });
  const items = list.getVirtualItems();
  const ids = items.flatMap(({ index }) => rows[index]?.id ?? []);
  const firstPages = useCall(
    'activity.firstPages',
    { ids },
    { placeholderData: keepPreviousData, gcTime: 0 },
  ).data;
  const nearEnd = (items.at(-1)?.index ?? 0) > rows.length - LOAD_AHEAD_ROWS;
  const held = (list.scrollOffset ?? 0) > 0 || selected !== undefined;
  useEffect(() => store.hold(held), [store, held]);
  useEffect(() => {
    if (nearEnd) void store.loadOlder();
  }, [store, nearEnd, rows.length]);

  // The details open below, and take the place of the rows that were there.
  useEffect(() => {
    if (selected) document.getElementById(rowId(selected))?.scrollIntoView({ block: 'nearest' });
  }, [selected]);

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Escape') onSelect(undefined);
    const step = KEY_STEPS[event.key];
    if (step === undefined) return;
    event.preventDefault();
    const index = Math.max(
      0,
      Math.min(rows.length - 1, rows.findIndex(({ id }) => id === selected?.id) + step),
    );
    onSelect(rows[index]);
    list.scrollToIndex(index);
  }

  function showNewest(): void {
    onSelect(undefined);
    list.scrollToOffset(0);
  }

  const selectedIsDrawn = selected && items.some(({ index }) => rows[index]?.id === selected.id);
  return (
    <div className="log" data-dated={!isToday(rows.at(-1)?.at ?? 0)}>
      <div
        ref={scroller}
        role="grid"
        aria-label="Requests"
        aria-rowcount={rows.length + 1}
        aria-activedescendant={selectedIsDrawn ? rowId(selected) : undefined}
        tabIndex={0}
        onKeyDown={onKeyDown}
      >
        <div role="rowgroup" style={{ height: list.getTotalSize() }}>
          <div role="row" aria-rowindex={1} className="log-head">
            {['Time', 'App', 'Request', 'Result', 'Pages', 'Took'].map((name) => (
              <span key={name} role="columnheader">
                {name}
              </span>
            ))}
          </div>
          {items.map(({ index, start }) => {
            const row = rows[index];
            const pages = row && firstPages?.[row.id];
            return (
              row && (
                <div
                  key={row.id}
                  id={rowId(row)}
                  role="row"
                  aria-rowindex={index + 2}
                  aria-selected={row.id === selected?.id}
                  style={{ top: start }}
                  onClick={() => onSelect(row)}
                >
                  <Cells row={row} pages={pages && namesOf(pages)} />
                </div>
              )
            );
          })}
        </div>
      </div>
      {waiting > 0 && (
        <Button look="primary" icon={ArrowUp} onClick={showNewest}>
          {count(waiting, 'new request')}
        </Button>
      )}
    </div>
  );
}
