import { z } from 'zod';
import { takes } from '../call.ts';
import type { Depth } from '../depths.ts';

export const Outcome = z.enum(['ok', 'refused', 'failed', 'cancelled']);
export type Outcome = z.infer<typeof Outcome>;

export type EventName =
  | 'discovery'
  | 'registration'
  | 'authorization'
  | 'consent'
  | 'sign_in'
  | 'token'
  | 'refresh'
  | 'revocation'
  | 'rescope'
  | 'pause'
  | 'resume'
  | 'extend'
  | 'request'
  | 'tools_listed'
  | 'tool_called';

/** One entry in the record of use. It never holds arguments, page text, tokens, codes or secrets. */
export interface UseEvent {
  event: EventName;
  outcome: Outcome;
  clientId?: string | undefined;
  clientName?: string | undefined;
  connectionId?: string | undefined;
  tool?: string | undefined;
  /** A stable code; `explain` gives its meaning and remedy. */
  error?: string | undefined;
  durationMs?: number | undefined;
  count?: number | undefined;
  /** Fixed facts, such as `retry`, a host, or which check failed. */
  facts?: Record<string, string | number | boolean> | undefined;
}

export interface PageKey {
  source: string;
  slug: string;
}

export interface GivenPage extends PageKey {
  depth: Depth;
}

/** `depth` is the most that was given in the span that was asked for. `firstAt` and `times` go back to the start. */
export interface SeenPage extends GivenPage {
  firstAt: number;
  lastAt: number;
  times: number;
}

export interface SeenFile extends SeenPage {
  /** False for an image, and for a page that is gone. Neither is in its folder's count of pages. */
  isCounted: boolean;
}

export interface SeenConnection {
  connectionId: string;
  clientId: string;
  clientName: string;
  lastAt: number;
}

/** The first of a call's pages, and how many there were. */
export interface FirstPages {
  pages: PageKey[];
  total: number;
}

export interface ActivityRow extends UseEvent {
  id: number;
  at: number;
}

export const ActivityFilter = z.object({
  connectionId: z.string().optional(),
  tool: z.string().optional(),
  problemsOnly: z.boolean().optional(),
});
export type ActivityFilter = z.infer<typeof ActivityFilter>;

const SeenQuery = z.object({ id: z.string(), since: z.number().default(0) });

export const activityCalls = {
  /** Newest first; `before` is the id of the last row already seen. */
  'activity.list': takes(
    ActivityFilter.extend({ before: z.int().optional(), limit: z.int().min(1).max(2000).default(200) }),
  ).gives<ActivityRow[]>(),
  /** The pages that one call read or changed. */
  'activity.pages': takes(z.object({ id: z.int() })).gives<PageKey[]>(),
  /** For each of these calls, by its id. A row has no names of its own, since rows are exported and logged. */
  'activity.firstPages': takes(z.object({ ids: z.array(z.int()).max(500) })).gives<
    Record<number, FirstPages>
  >(),
  /** Calls over the last `spanMs`, in equal buckets, oldest first. */
  'activity.chart': takes(
    ActivityFilter.extend({ spanMs: z.int().positive(), buckets: z.int().min(1).max(200) }),
  ).gives<{ at: number; calls: number; problems: number }[]>(),
  /** Every page that a client or a connection got, by source and slug. It may be one that is gone. */
  'seen.pages': takes(SeenQuery).gives<SeenPage[]>(),
  /** The same, compared with what the sources hold now. */
  'seen.files': takes(SeenQuery).gives<SeenFile[]>(),
  /** Every connection that was ever used, the latest first. */
  'seen.connections': takes(z.void()).gives<SeenConnection[]>(),
  /** Adds a page's file to what its source never shares. */
  'seen.hide': takes(z.object({ source: z.string(), slug: z.string() })).gives(),
} as const;
