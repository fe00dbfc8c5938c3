import type { Caller } from '../../access/caller.ts';
import { AppError } from '../../contract/errors.ts';
import type { Context } from '../../state/context.ts';
import type { Slice } from '../catalog/page-filter.ts';
import type { ClientWrite, Origin } from '../changes/client-writes.ts';
import type { Target } from '../changes/plan/job.ts';
import type { Versions } from '../changes/plan/versions.ts';
import type { WriteInput, WriteName, WriteOutput } from '../changes/plan/writes.ts';
import { inboxSource, mayWrite, type Rights, rightsOf } from '../changes/rights.ts';
import { answerIn, type Shown } from '../gate/shown.ts';
import type { Sources } from '../sources/sources.ts';
import { untilIndexed } from './until-indexed.ts';
import type { Proposal } from '../../contract/calls/proposals.ts';
import type { Place } from '../catalog/config.ts';
import type { Proposals } from '../changes/proposals.ts';

export interface WriteView {
  write<Name extends WriteName>(
    name: Name,
    input: WriteInput<Name>,
    origin: Origin,
  ): Promise<WriteOutput<Name>>;
  /** Comes before a write that must know every page, such as a move. Throws `still_indexing`. */
  awaitIndex(): Promise<void>;
  versions(target: Target, slice: Slice): Promise<Versions>;
  /** This connection's latest proposals, newest first. */
  proposals(limit: number): Proposal[];
  mayWrite(file: Place): boolean;
  /** The source that new pages go to, and its inbox. */
  inbox(source?: string): { source: string; folder: string };
}

export interface WriteDeps {
  context: Context;
  sources: Sources;
  write: ClientWrite;
  proposals: Proposals;
}

export function writeView(deps: WriteDeps, caller: Caller, onShown: (page: Shown) => void): WriteView {
  const { context, sources } = deps;
  const rights = (): Rights => rightsOf(caller.grant, context.store.state);

  return {
    write: (name, input, origin) => deps.write({ ...origin, caller, name, input, onShown }) as Promise<never>,
    async awaitIndex() {
      if (await untilIndexed(sources)) return;
      throw new AppError(
        'still_indexing',
        'Brainstem is still reading the notes, so this write could miss some pages.',
        'Retry in a minute.',
      );
    },
    async versions(target, slice) {
      const actor = { ...rights(), now: context.now() };
      const ask = sources.index.fenced(actor.read, (worker, read) =>
        worker.versions({ ...actor, read }, { ...target, ...slice }),
      );
      return answerIn(await ask);
    },
    proposals: (limit) => deps.proposals.latest(caller.connectionId, limit),
    mayWrite: (file) => mayWrite(rights(), file),
    inbox(named) {
      const { id, inboxFolder } = inboxSource(rights(), named);
      return { source: id, folder: inboxFolder };
    },
  };
}
