import type { PageKey } from '../../../contract/calls/activity.ts';
import type { Sight } from '../../gate/sight.ts';
import type { IndexParts } from '../../queries/parts.ts';
import type { Place } from '../../catalog/config.ts';
import type { History } from '../history/history.ts';
import type { Rights } from '../rights.ts';
import type { Plan } from '../step.ts';
import type { WorkerOnDemand } from '../worker-on-demand.ts';
import type { Saves } from './saves.ts';
import type { TextWork } from './text-work.ts';

/** What planning draws on. It changes nothing, so it can be done again at any time. */
export interface Workspace {
  parts: IndexParts;
  history: History;
  saves: Saves;
  longText: WorkerOnDemand<TextWork>;
}

/** A client's rights, and when it writes. */
export interface Actor extends Rights {
  now: number;
}

/** The planning of one call by a client. */
export interface Job extends Workspace {
  sight: Sight;
  actor: Actor;
}

/** What a write's function gives: its plan, and the answer for the client once that is committed. */
export interface Planned<Answer = Written> extends Plan {
  answer: Answer;
  /** Marks an edit that an inbox writer may make. Its texts are checked too. */
  appends?: boolean;
}

export interface Target {
  slug: string;
  source?: string | undefined;
  /** Whether the write can keep to the heading or block that a link names. Otherwise such a link is refused. */
  takesAnchor?: (anchor: string) => boolean;
}

export interface Written<Result = undefined> extends Place, PageKey {
  revision: string;
  /** False when the page already was as asked. */
  changed: boolean;
  result: Result;
}
