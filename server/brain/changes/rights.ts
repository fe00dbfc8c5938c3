import { posix } from 'node:path';
import {
  admits,
  editFence,
  type Fence,
  foldPath,
  liesIn,
  readFence,
  writeFence,
} from '../../access/fence.ts';
import { AppError } from '../../contract/errors.ts';
import { asks, type Grant } from '../../contract/grant.ts';
import type { State } from '../../state/schema.ts';
import type { StoredSource } from '../../state/sources.ts';
import type { Place } from '../catalog/config.ts';
import { dailyNotePath } from '../daily-note.ts';

/** Where a grant may write. Plain data, so that it can go to the worker. */
export interface Rights {
  read: Fence;
  write: Fence;
  inboxOnly: boolean;
  activeContent: boolean;
  /** A write beyond `write`, the inbox limit or the write limit waits for the owner, and is not refused. */
  ask: boolean;
  /** What a client that asks may do without asking: update tasks, and create and edit within this fence. */
  ticksTasks: boolean;
  edit: Fence;
  /** Those of the grant. */
  sources: StoredSource[];
  /** What each connection, and each client that may yet connect, can read. A move must show them nothing new. */
  audiences: Fence[];
}

function isInInbox({ inboxFolder }: StoredSource, path: string): boolean {
  // An inbox at the top of the source must not open every folder below it.
  return inboxFolder === '' ? !path.includes('/') : liesIn(inboxFolder, path);
}

/** An inbox writer's daily note counts only when `now` is given. */
export function mayWrite(rights: Rights, { source, path }: Place, now?: number): boolean {
  const settings = rights.sources.find(({ id }) => id === source);
  if (!settings || !admits(rights.read, source, path) || !admits(rights.write, source, path)) return false;
  if (!rights.inboxOnly || isInInbox(settings, path)) return true;
  return now !== undefined && foldPath(path) === foldPath(dailyNotePath(settings, now));
}

/** The source for a new page: the one named, else `default`, else the first, of those where `fits` holds. */
export function sourceFor(
  { sources }: Rights,
  named: string | undefined,
  fits: (source: StoredSource) => boolean,
): StoredSource {
  const choices = sources
    .filter(({ id }) => id === (named ?? id))
    .sort((a, b) => Number(b.id === 'default') - Number(a.id === 'default'));
  const source = choices.find(fits) ?? choices[0];
  if (source) return source;
  throw new AppError(
    'permission_denied',
    'This connection has no such source.',
    `Its sources are: ${sources.map(({ id }) => id).join(', ') || 'none'}.`,
  );
}

export function inboxSource(rights: Rights, named?: string): StoredSource {
  return sourceFor(rights, named, ({ id, inboxFolder }) =>
    mayWrite(rights, { source: id, path: posix.join(inboxFolder, 'any.md') }),
  );
}

/** Whether daily notes are open is told by the day of no real page, so that it says nothing of today's. */
const ANY_DAY = 0;

/** Names only places where a write would be allowed, and never says why another is not one. */
function whereInstead(rights: Rights, source: StoredSource): string {
  const { id, inboxFolder } = source;
  const isOpen = (folder: string): boolean =>
    mayWrite(rights, { source: id, path: posix.join(folder, 'any.md') });
  const limits = [...rights.write, ...rights.read].flatMap((each) => (each.source === id ? each.allow : []));
  const folders = [...new Set(limits)].filter((folder) => !folder.startsWith('.') && isOpen(folder));
  const choices = folders.map((folder) => `"${folder.toLowerCase()}/"`).join(', ');
  if (rights.inboxOnly && isOpen(inboxFolder)) {
    const inbox = inboxFolder === '' ? 'with no folder' : `in "${inboxFolder}/"`;
    return `Use capture with a new title, or a slug ${inbox}. This connection may only add to the inbox and today's daily note.`;
  }
  if (folders.includes('')) return 'Choose another slug.';
  if (choices) return `Choose another slug in ${choices}.`;
  if (mayWrite(rights, { source: id, path: dailyNotePath(source, ANY_DAY) }, ANY_DAY))
    return `Use capture with to "daily" and source_id "${id}", which adds to today's daily note.`;
  const others = rights.sources.length > 1 ? 'Choose another source, or tell' : 'Tell';
  return `${others} the user that this connection has no place to write here by itself.`;
}

/** The one answer for a place outside the grant, a hidden folder and the slug of a private page. */
export function mayNotWrite(rights: Rights, sourceId: string | undefined): AppError {
  const source = rights.sources.find(({ id }) => id === sourceId);
  return new AppError(
    'permission_denied',
    'This connection may not write at this slug.',
    source ? whereInstead(rights, source) : 'Choose another source.',
  );
}

export function mayOnlyAdd(): AppError {
  return new AppError(
    'permission_denied',
    'This connection may add text, but not change what is there.',
    'Use capture, or edit_page with append alone.',
  );
}

const audiences = new WeakMap<State, Fence[]>();

function audiencesOf(state: State): Fence[] {
  const { clients, connections, sources } = state;
  const connected = new Set(connections.map(({ clientId }) => clientId));
  const fences = [...connections, ...clients.filter(({ id }) => !connected.has(id))].map(({ grant }) =>
    readFence(grant, sources),
  );
  return [...new Map(fences.map((fence) => [JSON.stringify(fence), fence])).values()];
}

export function rightsOf(grant: Grant, state: State): Rights {
  if (!audiences.has(state)) audiences.set(state, audiencesOf(state));
  return {
    read: readFence(grant, state.sources),
    write: writeFence(grant, state.sources),
    inboxOnly: grant.inboxOnly,
    activeContent: grant.activeContent,
    ask: asks(grant),
    ticksTasks: grant.ticksTasks,
    edit: editFence(grant, state.sources),
    sources: state.sources.filter(({ id }) => grant.sources.includes(id)),
    audiences: audiences.get(state) ?? [],
  };
}
