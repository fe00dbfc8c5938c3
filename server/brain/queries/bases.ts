import type { Sight } from '../gate/sight.ts';
import type { IndexParts } from './parts.ts';
import type { BaseView, Reading } from './select/run-bases.ts';

/** The rows of each view of a base, or of the bases that a page embeds, as this caller may see them. */
export async function bases(parts: IndexParts, sight: Sight, reading: Reading): Promise<BaseView[]> {
  const { runBases } = await import('./select/run-bases.ts');
  return runBases(parts, sight, reading);
}
