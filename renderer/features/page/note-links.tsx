import { ImageOff } from 'lucide-react';
import { createContext, type MouseEvent, type ReactNode, use } from 'react';
import { desktop } from '../../desktop.ts';
import { useCall } from '../../owner/calls.ts';
import { href } from '../../route.ts';
import { toastFailure } from '../../ui/toast-store.ts';

/** The ref of each file that the note links to, by the link's target. */
export const LinkedRefs = createContext(new Map<string, string>());

const HAS_HOST_OR_SCHEME = /^\s*(?:[a-z][a-z\d+.-]*:|[/\\]{2})/i;

/** Undefined for an address outside the notes. Both parts stay percent-encoded, and an empty target is the note itself. */
export function localTarget(address: string): { target: string; anchor: string } | undefined {
  if (HAS_HOST_OR_SCHEME.test(address)) return undefined;
  const [target = '', anchor = ''] = address.split(/#(.*)/s);
  return { target, anchor };
}

function useRefAt(address: string): string | undefined {
  const refs = use(LinkedRefs);
  const local = localTarget(address);
  return local && refs.get(local.target);
}

export function NoteLink({
  address,
  children,
}: {
  address: string | undefined;
  children: ReactNode;
}): ReactNode {
  const ref = useRefAt(address ?? '');
  if (address === undefined) return children;
  const anchor = localTarget(address)?.anchor.toWellFormed();
  if (ref) return <a href={href('page', anchor ? `${ref}#${anchor}` : ref)}>{children}</a>;

  const url = URL.parse(address);
  if (!url || !['https:', 'http:'].includes(url.protocol))
    return (
      <span className="muted" title="This link leads to no page here.">
        {children}
      </span>
    );
  const openNatively = (event: MouseEvent): void => {
    if (!desktop) return;
    event.preventDefault();
    desktop.openNoteLink(url.href).catch(toastFailure);
  };
  return (
    <a href={url.href} title={url.href} target="_blank" rel="noreferrer" onClick={openNatively}>
      {children}
    </a>
  );
}

function Absent({ children }: { children: string }): ReactNode {
  return (
    <span className="absent-image muted small">
      <ImageOff />
      {children}
    </span>
  );
}

/** In an `img`, even an SVG runs no script and loads nothing. */
export function LocalImage({ reference, alt }: { reference: string; alt: string }): ReactNode {
  const { data, error } = useCall('cited.image', { ref: reference }, { gcTime: 0 });
  if (error) return <Absent>{`${alt} cannot be shown`}</Absent>;
  return data && <img src={data} alt={alt} />;
}

export function NoteImage({ address, alt }: { address: string; alt: string }): ReactNode {
  const ref = useRefAt(address);
  if (ref && address !== '') return <LocalImage reference={ref} alt={alt} />;
  const host = URL.parse(address)?.host;
  return <Absent>{host ? `An image from ${host} was not loaded` : alt || 'An image'}</Absent>;
}
