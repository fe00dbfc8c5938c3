import { isPageId } from '../queries/page-id.ts';
import type { BrainView } from '../view/view.ts';
import type { Origin } from '../changes/client-writes.ts';
import { factNotFound } from '../changes/fact-identity.ts';

export interface Forgotten {
  id: string;
  /** False when it had been forgotten before, or had run out. */
  expired: boolean;
  reason: string | null;
}

/** Strikes a fact out. The row stays, so that the owner can see what was believed, and until when. */
export async function forget(
  view: BrainView,
  id: string,
  reason: string | undefined,
  origin: Origin,
): Promise<Forgotten> {
  const [pageId = '', key = ''] = id.split('#');
  if (!isPageId(pageId)) throw factNotFound();
  const retiring = { slug: pageId, key, reason: reason?.trim() || 'no reason given' };
  const { changed } = await view.write('retireFact', retiring, origin);
  return { id, expired: changed, reason: reason ?? null };
}
