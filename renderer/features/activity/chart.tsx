import './chart.css';
import { keepPreviousData } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { ActivityFilter } from '../../../server/contract/calls/activity.ts';
import { DAY_MS, HOUR_MS } from '../../../server/contract/limits.ts';
import type { CallOutput } from '../../../server/contract/owner-calls.ts';
import { count, dateTime } from '../../format.ts';
import { useCall } from '../../owner/calls.ts';
import { Radios } from '../../ui/choices.tsx';
import { Loaded } from '../../ui/states.tsx';

const BUCKETS = 60;
const SPANS = [
  { value: 'hour', label: 'Hour', ms: HOUR_MS, words: 'the last hour' },
  { value: 'day', label: 'Day', ms: DAY_MS, words: 'the last 24 hours' },
  { value: 'month', label: 'Month', ms: 30 * DAY_MS, words: 'the last 30 days' },
] as const;

type Buckets = CallOutput<'activity.chart'>;

function Bars({ buckets }: { buckets: Buckets }): ReactNode {
  const most = Math.max(1, ...buckets.map(({ calls }) => calls));
  return (
    <div className="chart-bars" aria-hidden="true">
      {buckets.map(({ at, calls, problems }, position) => (
        <div
          key={position}
          title={`${dateTime(at)}: ${count(calls, 'call')}, ${count(problems, 'problem')}`}
          data-empty={calls === 0}
          style={{ height: `${(100 * calls) / most}%` }}
        >
          <div style={{ height: `${(100 * problems) / Math.max(1, calls)}%` }} />
        </div>
      ))}
    </div>
  );
}

function summarize(buckets: Buckets, period: string): string {
  const total = (key: 'calls' | 'problems'): number => buckets.reduce((sum, bucket) => sum + bucket[key], 0);
  const problems = total('problems');
  return `${count(total('calls'), 'call')} in ${period}${problems > 0 ? `, ${count(problems, 'problem')}` : ''}`;
}

export function ActivityChart({ filter }: { filter: ActivityFilter }): ReactNode {
  const [chosen, choose] = useState<string>('day');
  const span = SPANS.find(({ value }) => value === chosen) ?? SPANS[1];
  const chart = useCall(
    'activity.chart',
    { ...filter, spanMs: span.ms, buckets: BUCKETS },
    { placeholderData: keepPreviousData },
  );
  return (
    <div className="chart stack tight">
      <Loaded query={chart}>
        {(buckets) => (
          <>
            <div className="inline small">
              <p className="grow muted">{summarize(buckets, span.words)}</p>
              <Radios
                label="Period"
                look="segments"
                options={SPANS.map(({ value, label }) => ({ value, label }))}
                value={chosen}
                onChange={choose}
              />
            </div>
            <Bars buckets={buckets} />
          </>
        )}
      </Loaded>
    </div>
  );
}
