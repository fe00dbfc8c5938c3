import type { Change } from '../../contract/calls/changes.ts';
import { slugOf } from '../formats/slug.ts';
import type { Plan, Step } from './step.ts';

/** How the owner's lists name a change or a proposal, from the paths of its first step. */
export function headlineOf(
  kind: Plan['kind'],
  { from, to }: Pick<Step, 'from' | 'to'>,
): Pick<Change, 'kind' | 'slug' | 'to'> {
  return {
    kind: kind as Change['kind'],
    slug: slugOf((kind === 'create' || kind === 'restore' ? to : from) ?? ''),
    to: kind === 'move' ? slugOf(to ?? '') : null,
  };
}
