import './cited-page.css';
import { ArrowLeft, SquarePen } from 'lucide-react';
import { lazy, type ReactNode, Suspense } from 'react';
import type { CitedPage as Cited } from '../../../server/contract/calls/pages.ts';
import { desktop } from '../../desktop.ts';
import { useCall } from '../../owner/calls.ts';
import { ActionButton, Button } from '../../ui/button.tsx';
import { CopyButton } from '../../ui/copy.tsx';
import { Screen } from '../../ui/layout.tsx';
import { ShowMore } from '../../ui/show-more.tsx';
import { Loaded, Loading } from '../../ui/states.tsx';
import { PageName } from '../sources/page-name.tsx';
import { LocalImage } from './note-links.tsx';

const Note = lazy(async () => ({ default: (await import('./note.tsx')).Note }));

/** Laying out a page of many megabytes at once would freeze the window. */
const MOST_RENDERED_CHARS = 500_000;
const PARTS = /.{1,100000}/gsu;

function OpenInEditor({ file }: { file: string }): ReactNode {
  if (!desktop)
    return (
      <CopyButton what="path" text={() => file}>
        Copy path
      </CopyButton>
    );
  return (
    <ActionButton icon={SquarePen} action={() => desktop?.openPage(file)}>
      Open in your editor
    </ActionButton>
  );
}

function Content({
  page,
  reference,
  anchor,
}: {
  page: Cited;
  reference: string;
  anchor: string | undefined;
}): ReactNode {
  const { form, text, properties, slug } = page;
  if (form === 'image') return <LocalImage reference={reference} alt={slug} />;
  if (text === '' && Object.keys(properties).length === 0)
    return <p className="muted">There is no text to show. The file is empty, or apps cannot read it.</p>;
  if (form === 'markdown' && text.length <= MOST_RENDERED_CHARS)
    return (
      <Suspense fallback={<Loading />}>
        <Note reference={reference} properties={properties} text={text} anchor={anchor} />
      </Suspense>
    );
  return (
    <ShowMore items={text.match(PARTS) ?? []} step={1}>
      {(parts) => parts.join('')}
    </ShowMore>
  );
}

/** The page behind a citation. `place` is its ref, or `REF#HEADING`. */
export function CitedPage({ place }: { place: string }): ReactNode {
  const [reference = '', anchor] = place.split(/#(.*)/s);
  const page = useCall('pages.cited', { ref: reference }, { gcTime: 0, refetchOnWindowFocus: true });
  const { data } = page;
  return (
    <Screen
      fill
      title={data?.title ?? 'Cited page'}
      subtitle={data && <PageName source={data.source} slug={data.slug} />}
      actions={
        <>
          {history.length > 1 && (
            <Button look="quiet" icon={ArrowLeft} aria-label="Back" onClick={() => history.back()} />
          )}
          {data && data.form !== 'image' && <OpenInEditor file={data.file} />}
        </>
      }
    >
      <Loaded query={page}>
        {(found) => (
          <article key={reference} className="page-text" aria-label="The page’s text" tabIndex={0}>
            <Content page={found} reference={reference} anchor={anchor} />
          </article>
        )}
      </Loaded>
    </Screen>
  );
}
