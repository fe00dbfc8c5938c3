import type { Fence } from '../../access/fence.ts';
import type { PageKey } from '../../contract/calls/activity.ts';
import type { Receipt } from './change-log.ts';
import type { History } from './history.ts';
import type { FileKey } from './page-refs.ts';
import type { Allowance } from './write-limit.ts';
import type { Queries } from '../queries/table.ts';
import type { IndexCalls } from '../index/calls.ts';
import type { Rights } from './rights.ts';

export interface Found extends FileKey, PageKey {
  quarantined: boolean;
}

type Fenced<Names extends keyof Queries> = {
  [Name in Names]: (fence: Fence, ...args: Parameters<Queries[Name]>) => ReturnType<Queries[Name]>;
};

/** What the writer's worker asks of the main thread. */
export interface Host
  extends Fenced<'reaches' | 'named' | 'list'>, Pick<IndexCalls, 'linksTouching' | 'resolve' | 'refresh'> {
  find(fence: Fence, slugOrId: string, source?: string): Promise<Found[]>;
  moved(source: string, from: string, to: string): Promise<void>;
  paused(connectionId: string, clientName: string): Promise<void>;
  changed(): Promise<void>;
}

export interface Workspace extends Omit<History, 'db'> {
  host: Host;
}

/** Who is writing, and when. */
export interface Actor extends Rights {
  connectionId: string;
  clientName: string;
  allowance: Allowance;
  now: number;
}

/** One call by a client, while it holds the write lock. */
export interface Job extends Workspace {
  actor: Actor;
  tool: string;
  request: Omit<Receipt, 'answer'> | undefined;
}

export interface Target {
  slug: string;
  source?: string | undefined;
}

export interface Written<Result = undefined> extends FileKey, PageKey {
  revision: string;
  /** False when the page already was as asked. */
  changed: boolean;
  result: Result;
}
