import { useSyncExternalStore } from 'react';
import type { Screen } from '../server/contract/desktop.ts';

type Place = Screen | 'page' | 'seen';

/** The link to a screen, or to one thing on it, such as a connection. */
export function href(screen: Place, id?: string): string {
  return `#/${screen}${id === undefined ? '' : `/${encodeURIComponent(id)}`}`;
}

export function go(screen: Place, id?: string): void {
  location.hash = href(screen, id);
  // The browser's own event comes later, and a tab that was clicked would spring back until then.
  dispatchEvent(new HashChangeEvent('hashchange'));
}

export function parseRoute(fragment: string): { screen: string; id: string | undefined } {
  const [, name, id] = fragment.split('/');
  const screen = name || 'home';
  try {
    return { screen, id: id ? decodeURIComponent(id) : undefined };
  } catch {
    // A link that was cut short names nothing, and its screen says so.
    return { screen, id };
  }
}

function onFragmentChange(notify: () => void): () => void {
  addEventListener('hashchange', notify);
  return () => removeEventListener('hashchange', notify);
}

export function useFragment(): string {
  return useSyncExternalStore(onFragmentChange, () => location.hash);
}
