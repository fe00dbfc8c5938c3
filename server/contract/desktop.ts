import type { Failure } from './errors.ts';

/** The window's screens. The route is the URL's fragment, such as `#/connections` or `#/page/REF`. */
export type Screen =
  | 'home'
  | 'setup'
  | 'connect'
  | 'consent'
  | 'connections'
  | 'activity'
  | 'changes'
  | 'sources'
  | 'check'
  | 'settings';
export type Route = `/${Screen}` | `/${'page' | 'connections'}/${string}`;

/** What only a native app can do. The preload puts it at `window.desktop`; a browser has none. */
export interface Desktop {
  credential(): Promise<string>;
  pickFolder(): Promise<string | null>;
  /** Opens a page in the owner's editor. */
  openPage(file: string): Promise<void>;
  /** Opens an allow-listed https link in the owner's browser. */
  openLink(url: string): Promise<void>;
  /** Opens any web link of a note, once the owner has seen its address and agreed. */
  openNoteLink(url: string): Promise<void>;
  launchesAtLogin(): Promise<boolean>;
  setLaunchAtLogin(on: boolean): Promise<boolean>;
  /** Puts `brainstem` on PATH and says where. */
  installCommand(): Promise<{ ok: boolean; message: string }>;
}

/** What the tray app prints, one JSON line each, for the `brainstem` command that started it. */
export type TrayReport =
  /** Electron can run here. */
  | { event: 'starting' }
  | { event: 'ready'; mcpUrl: string; localUrl: string; adminUrl: string }
  | { event: 'already_running' }
  | ({ event: 'failed' } & Failure);
