import type { Caller } from '../../access/caller.ts';
import { type Fence, readFence, writeFence } from '../../access/fence.ts';
import type { PageKey } from '../../contract/calls/activity.ts';
import { AppError } from '../../contract/errors.ts';
import type { Context } from '../../state/context.ts';
import type { State } from '../../state/schema.ts';
import type { FileKey } from '../changes/page-refs.ts';
import type { Versions } from '../changes/versions.ts';
import type { Slice } from '../catalog/page-filter.ts';
import type { Sources } from '../sources/sources.ts';
import type { Actor, Target, Written } from '../changes/job.ts';
import type { Moved, MoveInput } from '../changes/move-page.ts';
import { inboxSource, mayWrite } from '../changes/rights.ts';
import { untilIndexed } from './until-indexed.ts';
import type { Origin, WriteInput, WriteName, WriteOutput } from '../changes/writer-calls.ts';
import type { Writer } from '../changes/writer.ts';

export interface WriteView {
  write<Name extends Exclude<WriteName, 'move'>>(
    name: Name,
    input: WriteInput<Name>,
    origin: Origin,
  ): Promise<WriteOutput<Name>>;
  move(input: Omit<MoveInput, 'audiences'>, origin: Origin): Promise<Written<Moved>>;
  versions(target: Target, slice: Slice): Promise<Versions>;
  mayWrite(file: FileKey): boolean;
  /** The source that new pages go to, and its inbox. */
  inbox(source?: string): { source: string; folder: string };
}

export interface WriteDeps {
  context: Context;
  sources: Sources;
  writer: Writer;
}

function actorOf({ store, now }: Context, { grant, connectionId, clientName }: Caller): Actor {
  const { sources, settings } = store.state;
  return {
    connectionId,
    clientName,
    now: now(),
    read: readFence(grant, sources),
    write: writeFence(grant, sources),
    inboxOnly: grant.inboxOnly,
    activeContent: grant.activeContent,
    sources: sources.filter(({ id }) => grant.sources.includes(id)),
    allowance: {
      writeLimitPages: settings.writeLimitPages,
      writeLimitMegabytes: settings.writeLimitMegabytes,
    },
  };
}

function audiencesOf({ clients, connections, sources }: State): Fence[] {
  const unconnected = clients.filter(({ id }) => !connections.some(({ clientId }) => clientId === id));
  return [...connections, ...unconnected].map(({ grant }) => readFence(grant, sources));
}

export function writeView(deps: WriteDeps, caller: Caller, touch: (pages: PageKey[]) => void): WriteView {
  const { context, sources, writer } = deps;
  const actor = (): Actor => actorOf(context, caller);

  async function send<Output>(
    name: WriteName,
    input: object,
    { tool, requestId, request }: Origin,
  ): Promise<Output> {
    const origin = requestId ? { tool, requestId, request } : { tool };
    const answer = await writer.use((calls) => calls.write(actor(), origin, name, input));
    touch([answer]);
    return answer as Output;
  }

  return {
    write: send,
    async move(input, origin) {
      // A move needs every link, and waiting for them under the write lock would hold up all other writes.
      if (!(await untilIndexed(sources))) {
        throw new AppError(
          'still_indexing',
          'Brainstem is still reading the notes, so links could not follow a move.',
          'Retry in a minute.',
        );
      }
      const moved = await send<Written<Moved>>(
        'move',
        { ...input, audiences: audiencesOf(context.store.state) },
        origin,
      );
      touch(moved.result.linksUpdated.map((slug) => ({ source: moved.source, slug })));
      return moved;
    },
    versions: (target, slice) => writer.use((calls) => calls.versions(actor(), { ...target, ...slice })),
    mayWrite: (file) => mayWrite(actor(), file),
    inbox(named) {
      const { id, inboxFolder } = inboxSource(actor(), named);
      return { source: id, folder: inboxFolder };
    },
  };
}
