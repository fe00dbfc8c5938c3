import type { CatalogParts } from '../catalog/parts.ts';
import type { SyncParts } from '../sync/parts.ts';
import type { ClientText } from './client-text.ts';
import type { Holders } from './holders.ts';
import type { Masks } from './masks.ts';
import type { Originals } from './originals.ts';
import type { Ties } from './ties.ts';

/** What the gate judges a file by. */
export interface Evidence extends CatalogParts, Pick<SyncParts, 'scanners'> {
  originals: Originals;
  clientText: ClientText;
  holders: Holders;
  ties: Ties;
}

export interface GateParts extends SyncParts, Evidence {
  masks: Masks;
}
