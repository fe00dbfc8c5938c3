import type { ReactNode } from 'react';
import type { Change } from '../../../server/contract/calls/changes.ts';
import { count, joined } from '../../format.ts';
import { Callout } from '../../ui/callout.tsx';
import { ShowMore } from '../../ui/show-more.tsx';
import { PageName } from '../sources/page-name.tsx';

type About = Pick<Change, 'source' | 'slug' | 'to' | 'summary' | 'files' | 'unseen' | 'clientName'>;

export const MOST_NAMED = 5;

export function someOf(slugs: string[]): string {
  if (slugs.length <= MOST_NAMED) return joined(slugs);
  return joined([...slugs.slice(0, MOST_NAMED), `${(slugs.length - MOST_NAMED).toLocaleString()} more`]);
}

/** What a change or a proposal is about, for the title of its row. */
export function Subject({ verb, about }: { verb: string; about: About }): ReactNode {
  const { source, slug, to, summary, files } = about;
  if (summary !== null)
    return (
      <>
        {summary} <span className="muted">({count(files, 'file')})</span>
      </>
    );
  return (
    <>
      <span className="muted">{verb}</span>{' '}
      <bdi>
        <PageName source={source} slug={slug} />
      </bdi>
      {to && (
        <>
          {' '}
          → <bdi>{to}</bdi>
        </>
      )}
    </>
  );
}

export function Unseen({ about: { unseen, clientName } }: { about: About }): ReactNode {
  if (unseen.length === 0) return null;
  return (
    <Callout
      tone="warn"
      title={`This leaves out ${count(unseen.length, 'page')} that ${clientName} cannot see`}
    >
      <ShowMore items={unseen} step={MOST_NAMED}>
        {(shown) =>
          shown.map((page) => (
            <div key={`${page.source}/${page.slug}`}>
              <PageName {...page} />
            </div>
          ))
        }
      </ShowMore>
    </Callout>
  );
}
