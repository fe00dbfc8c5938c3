import { z } from 'zod';
import { takes } from '../call.ts';
import type { Change } from './changes.ts';

/** What the owner can allow along with accepting: all ticking of tasks, all edits in one folder, or more writes now. */
export const Allow = z.enum(['tasks', 'folder', 'more']);
export type Allow = z.infer<typeof Allow>;

/** A change that waits for the owner. `changes.diff` takes its id too. */
export interface Proposal extends Omit<Change, 'undoneAt' | 'staleLinks'> {
  status: 'pending' | 'accepted' | 'rejected' | 'expired';
  /** What kept the client from making the change itself. */
  reason: 'inbox' | 'folders' | 'limit';
  expiresAt: number;
  /** The change that accepting made. Null also when the pages were as proposed already. */
  changeId: string | null;
  /** The one folder that holds all that it creates or edits. Null at the top of a source, and for other changes. */
  folder: string | null;
  allowable: Allow[];
}

const OfProposal = z.object({ id: z.string() });

export const proposalCalls = {
  /** Newest first. Without `all`, only those that wait. */
  'proposals.list': takes(
    z.object({ connectionId: z.string().optional(), all: z.boolean().default(false) }),
  ).gives<Proposal[]>(),
  'proposals.accept': takes(OfProposal.extend({ allow: Allow.optional() })).gives<Proposal>(),
  'proposals.reject': takes(OfProposal).gives<Proposal>(),
} as const;
