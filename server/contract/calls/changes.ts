import { z } from 'zod';
import { takes } from '../call.ts';
import type { PageKey } from './activity.ts';

export interface Change {
  id: string;
  at: number;
  connectionId: string;
  clientName: string;
  tool: string;
  kind: 'create' | 'edit' | 'move' | 'delete' | 'restore';
  source: string;
  slug: string;
  /** Where a moved page went. */
  to: string | null;
  /** How many files it changed. */
  files: number;
  /** What it did, where one slug does not say. */
  summary: string | null;
  /** Pages that it would have touched if the client could see them. */
  unseen: PageKey[];
  undoneAt: number | null;
  /** Pages whose links a move left alone, because the client may not write them. */
  staleLinks: string[];
}

export interface FileDiff {
  path: string;
  movedFrom?: string;
  /** Each line starts with `+`, `-` or a space, as in a unified diff. */
  hunks: { oldStart: number; newStart: number; lines: string[] }[];
  cutShort: boolean;
}

export interface UndoReport {
  undone: string[];
  refused: { id: string; slug: string; summary: string | null; message: string }[];
}

const OfChange = z.object({ id: z.string() });

export const changeCalls = {
  /** Newest first; `before` is the id of the last change already seen. */
  'changes.list': takes(
    z.object({
      connectionId: z.string().optional(),
      before: z.string().optional(),
      limit: z.int().min(1).max(1000).default(100),
    }),
  ).gives<Change[]>(),
  'changes.diff': takes(OfChange).gives<FileDiff[]>(),
  'changes.undo': takes(OfChange).gives<Change>(),
  /** Undoes this change and every later one by the same connection. */
  'changes.undoSince': takes(OfChange).gives<UndoReport>(),
  'changes.fixLinks': takes(OfChange).gives<Change>(),
  /** Ids of the connections that met the write limit. */
  'changes.paused': takes(z.void()).gives<string[]>(),
  'changes.allowMore': takes(z.object({ connectionId: z.string() })).gives(),
} as const;
