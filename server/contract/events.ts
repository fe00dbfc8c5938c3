import type { ActivityRow } from './calls/activity.ts';

/** What may have changed, so that a screen knows what to ask for again. */
export type Topic =
  | 'accounts'
  | 'changes'
  | 'connections'
  | 'consent'
  | 'exposure'
  | 'proposals'
  | 'settings'
  | 'sources';

/** Something the owner should hear of, even with the window closed. */
export interface Notice {
  kind:
    | 'connected'
    | 'token_reused'
    | 'ending_soon'
    | 'writes_paused'
    | 'proposal'
    | 'source'
    | 'exposure'
    | 'storage'
    | 'account';
  title: string;
  body: string;
  connectionId?: string;
  /** For a notice that is about no connection: what it lasts as long as. */
  cause?: 'tunnel_down' | 'url_change' | 'folder_problem' | 'file_problem' | 'withheld';
}

export type OwnerEvent =
  | { type: 'changed'; topic: Topic }
  /** Oldest first. */
  | { type: 'activity'; rows: ActivityRow[] }
  | { type: 'notice'; notice: Notice }
  /** Sent only for a request that may open the window by itself. */
  | { type: 'consent_wanted' };

export type Emit = (event: OwnerEvent) => void;
