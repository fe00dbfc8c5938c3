import type { CacheDb } from '../catalog/cache-db.ts';
import type { CatalogParts } from '../catalog/parts.ts';
import type { IndexHost, SyncParts } from '../sync/parts.ts';
import { openClientText } from './client-text.ts';
import { createHolders } from './holders.ts';
import { createMasks, type Masks } from './masks.ts';
import { openOriginals } from './originals.ts';
import type { Evidence } from './parts.ts';
import { createScreening, type GateScreening } from './screening.ts';
import { openTies } from './ties.ts';
import { openNews } from './withheld.ts';

export interface Gate extends Evidence {
  masks: Masks;
  screening: GateScreening;
}

/** `memory` outlives `index.db`, as the knowledge of what was once hidden must. */
export function openGate(
  parts: CatalogParts & Pick<SyncParts, 'scanners'>,
  memory: CacheDb,
  host: Pick<IndexHost, 'withheldFound'>,
): Gate {
  const clientText = openClientText(memory);
  const evidence: Evidence = {
    ...parts,
    clientText,
    holders: createHolders(parts, clientText),
    originals: openOriginals(memory),
    ties: openTies(memory),
  };
  const masks = createMasks(evidence);
  const news = openNews(evidence, memory, (files) => host.withheldFound(files));
  return { ...evidence, masks, screening: createScreening({ evidence, masks, memory, news }) };
}
