import './request-detail.css';
import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ActivityRow } from '../../../server/contract/calls/activity.ts';
import { explain } from '../../../server/contract/explain.ts';
import { dateTime } from '../../format.ts';
import { useCall } from '../../owner/calls.ts';
import { Badge } from '../../ui/badge.tsx';
import { Button } from '../../ui/button.tsx';
import { Callout } from '../../ui/callout.tsx';
import { Facts, Row } from '../../ui/layout.tsx';
import { Prose } from '../../ui/prose.tsx';
import { Loaded } from '../../ui/states.tsx';
import { PageName } from '../sources/page-name.tsx';
import { outcomeOf, whatWasAsked, whoAsked } from './words.ts';

function PagesTouched({ id }: { id: number }): ReactNode {
  return (
    <Loaded query={useCall('activity.pages', { id })}>
      {(pages) =>
        pages.length === 0 ? (
          'None'
        ) : (
          <ul>
            {pages.map(({ source, slug }) => (
              <li key={`${source}/${slug}`}>
                <PageName source={source} slug={slug} />
              </li>
            ))}
          </ul>
        )
      }
    </Loaded>
  );
}

export function RequestDetail({ row, onClose }: { row: ActivityRow; onClose: () => void }): ReactNode {
  const { word, tone } = outcomeOf(row);
  const explanation = row.error && explain(row.error);
  const facts = Object.entries(row.facts ?? {}).map(([name, value]) => [
    name,
    <code key={name}>{String(value)}</code>,
  ]);
  return (
    <section className="request-detail stack tight" aria-label="Request details" tabIndex={0}>
      <Row title={`${whoAsked(row)} · ${whatWasAsked(row)}`} detail={dateTime(row.at)}>
        <Badge tone={tone}>{word}</Badge>
        <Button look="quiet" icon={X} aria-label="Close details" onClick={onClose} />
      </Row>
      {explanation && (
        <Callout tone={tone} title={<Prose text={explanation.message} />}>
          <Prose text={explanation.remedy} />
        </Callout>
      )}
      <Facts
        of={{
          Error: row.error && <code>{row.error}</code>,
          ...Object.fromEntries(facts),
          Pages: row.event === 'tool_called' ? <PagesTouched id={row.id} /> : null,
        }}
      />
    </section>
  );
}
